"""Scopes are drawn as regions and topics as tiles, each with an area that follows its weight."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent

from muniment.app.actions.library.atlas.clusters import Cluster, Region
from muniment.models.vocabulary import Level
from muniment.ui.markdown import MemoryText, Style, Styled, joined
from muniment.ui.pages.atlas.board import Board, Tile
from muniment.ui.theme import Tone, colours, font
from muniment.ui.widgets.chips import Chip, paint_chips
from muniment.ui.widgets.typeset import Typeset
from muniment.ui.words import counted, scope_name, tr

CONFLICT, OPEN = "▲", "○"

_HEADING = 24
_LINE, _PREVIEW_WIDTH = 20, 100
_LEAST_REGION, _LEAST_TILE = 17_000, 7_000
"""These are in square pixels. Nothing is drawn smaller while there is room, so that it can be read."""
_BREADTH = 1.8
"""Tiles aim for this ratio of width to height, which suits a line of text."""


def squarified(weights: Sequence[float], within: QRectF, least_area: float = 0) -> Iterator[QRectF]:
    """Use Bruls, Huizing and van Wijk's layout, which fills strips along the shorter side while tiles get squarer."""
    floor = sum(weights) * least_area / max(within.width() * within.height(), 1)
    left, room = [max(weight, floor) for weight in weights], QRectF(within)
    while left:
        wide = room.width() >= _BREADTH * room.height()
        side, depth = (room.height(), room.width()) if wide else (room.width(), room.height())
        ideal = 1 / _BREADTH if wide else _BREADTH
        count = min(range(1, len(left) + 1), key=lambda n: _elongation(left[:n], side / ideal, depth / sum(left)))
        strip, thickness, offset = left[:count], depth * sum(left[:count]) / sum(left), 0.0
        for weight in strip:
            length = side * weight / sum(strip)
            if wide:
                yield QRectF(room.left(), room.top() + offset, thickness, length)
            else:
                yield QRectF(room.left() + offset, room.top(), length, thickness)
            offset += length
        room.adjust(thickness * wide, thickness * (not wide), 0, 0)
        left = left[count:]


def _elongation(strip: Sequence[float], side: float, depth_per_weight: float) -> float:
    thickness = max(sum(strip) * depth_per_weight, 1e-9)
    return max(abs(math.log(max(side * weight / sum(strip), 1e-9) / thickness)) for weight in strip)


def region_name(region: Region) -> str:
    return tr("other projects") if region.scope is None else scope_name(region.scope)


def topic_name(region: Region, cluster: Cluster) -> str:
    """A cluster with no topic is called by its size."""
    if len(region.clusters) == 1:
        return cluster.topic or counted("{n} memory", "{n} memories", len(cluster.points))
    return cluster.topic or counted("{n} other", "{n} others", len(cluster.points))


class Treemap(Board[tuple[Region, Cluster]]):
    def __init__(self) -> None:
        super().__init__(tr("Map of memory"))
        self._regions: Sequence[Region] = ()
        self._frames: list[QRectF] = []
        self.setMinimumSize(320, 220)

    def display(self, regions: Sequence[Region], index: int) -> None:
        self._regions = regions
        self._lay_out()
        self.select(index if index < len(self.tiles) else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12, QFont.Weight.DemiBold))
            painter.setPen(QColor(colours().muted))
            for region, box in zip(self._regions, self._frames, strict=True):
                _write(painter, region_name(region), QRectF(box.left() + 4, box.top(), box.width() - 8, _HEADING))
            for tile in self.tiles:
                painter.setClipRect(tile.box)
                _paint_tile(painter, tile.box, *tile.value)
            painter.setClipping(False)
            self.paint_selection(painter)

    def _lay_out(self) -> None:
        frames = squarified([region.weight for region in self._regions], QRectF(self.rect()), _LEAST_REGION)
        self._frames = [box.adjusted(3, 0, -3, -2) for box in frames]
        self.tiles = [
            Tile(box.adjusted(1.5, 1.5, -1.5, -1.5), (region, cluster), _spoken(region, cluster))
            for region, frame in zip(self._regions, self._frames, strict=True)
            for cluster, box in zip(
                region.clusters,
                squarified(_shares(region), frame.adjusted(0, _HEADING, 0, 0), _LEAST_TILE),
                strict=True,
            )
        ]


def _shares(region: Region) -> list[int]:
    """The rest of a region says least, so it is drawn no larger than the least of its topics."""
    topics = [cluster.weight for cluster in region.clusters if cluster.topic]
    return [cluster.weight if cluster.topic else min([cluster.weight, *topics]) for cluster in region.clusters]


def _marks(cluster: Cluster) -> tuple[int, int]:
    return sum(point.conflicted for point in cluster.points), sum(point.open for point in cluster.points)


def _spoken(region: Region, cluster: Cluster) -> str:
    conflicts, loops = _marks(cluster)
    parts = (
        f"{topic_name(region, cluster)} ({region_name(region)})",
        counted("{n} memory", "{n} memories", len(cluster.points)),
        counted("{n} in conflict", "{n} in conflict", conflicts) if conflicts else "",
        counted("{n} open", "{n} open", loops) if loops else "",
    )
    return ", ".join(filter(None, parts))


def _paint_tile(painter: QPainter, box: QRectF, region: Region, cluster: Cluster) -> None:
    theme = colours()
    high = sum(point.weight for point in cluster.points if point.stakes is Level.HIGH) / cluster.weight
    tint = QColor(theme.primary)
    tint.setAlphaF(0.3 * high)
    painter.setPen(Qt.PenStyle.NoPen)
    for brush in (theme.wash(Tone.PLAIN), tint):
        painter.setBrush(brush)
        painter.drawRoundedRect(box, 6, 6)
    inner = box.adjusted(8, 5, -6, -3)
    line = QRectF(inner.left(), inner.top(), inner.width(), _LINE)
    count = f"  {len(cluster.points):,}" if cluster.topic else ""
    name = joined([Styled(topic_name(region, cluster)).in_style(Style.STRONG), Styled(count).in_style(Style.MUTED)])
    title = Typeset(name, font(12), int(inner.width()), most_lines=2)
    painter.setPen(QColor(theme.text))
    title.paint(painter, inner.left(), inner.top() + 2)
    line.moveBottom(inner.top() + title.height + 5)
    conflicts, loops = _marks(cluster)
    chips = [Chip(f"{CONFLICT} {conflicts:,}", Tone.DANGER)] if conflicts else []
    chips += [Chip(f"{OPEN} {loops:,}", Tone.WARNING)] if loops else []
    if chips:
        paint_chips(painter, chips, inner.adjusted(0, title.height + 6, 0, 2).toRect())
        line.translate(0, _LINE + 4)
    painter.setFont(font(12))
    painter.setPen(theme.ink(Tone.PLAIN))
    for point in cluster.points if inner.width() >= _PREVIEW_WIDTH else ():
        line.translate(0, _LINE)
        if line.bottom() > inner.bottom():
            break
        _write(painter, " ".join(MemoryText(point.content, point.source).body.text.split()), line)


def _write(painter: QPainter, text: str, box: QRectF) -> None:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)
