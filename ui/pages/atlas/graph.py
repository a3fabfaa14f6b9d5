"""A memory's lineage runs down the middle. What it points to is on the left, and what points to it on the right."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent

from muniment.app.actions.library.atlas.link_graph import LinkGraph
from muniment.models.memories.memory import Link
from muniment.models.record import Record
from muniment.models.vocabulary import Relation
from muniment.ui.memory.wording import link_to
from muniment.ui.pages.atlas.board import Board, Tile
from muniment.ui.theme import Tone, colours, font
from muniment.ui.widgets.describe import standing_chip, text_of
from muniment.ui.widgets.typeset import Typeset
from muniment.ui.words import tr

Node = tuple[Record, Link | None]
"""A node is a memory and the link that brought it here. A version in the lineage has no link."""

_HEIGHT, _GAP, _LANE = 78, 30, 64
_TONES = {Relation.CONTRADICTS: Tone.DANGER, Relation.SUPPORTS: Tone.GOOD, Relation.DEPENDS_ON: Tone.ACCENT}


class Graph(Board[Node]):
    def __init__(self) -> None:
        super().__init__(tr("Links and lineage"))
        self.shown: LinkGraph | None = None
        self._boxes: dict[str, QRectF] = {}
        """These are the boxes of the versions in the lineage."""

    def display(self, shown: LinkGraph) -> None:
        same = self.shown is not None and self.shown.centre == shown.centre
        self.shown = shown
        self._lay_out()
        self.select(self.index if same and self.index < len(self.tiles) else shown.lineage.index(shown.centre))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (shown := self.shown) is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for link in filter(self._within_lineage, shown.links):
                self._paint_succession(painter, link)
            for box, (record, edge), _ in self.tiles:
                if edge:
                    centre = self._boxes[shown.centre]
                    _paint_link(painter, edge, *((centre, box) if edge.source == shown.centre else (box, centre)))
                _paint_node(painter, box, record, edge, centre=record.id == shown.centre)
            self.paint_selection(painter)

    def _within_lineage(self, link: Link) -> bool:
        succeeds = link.relation is Relation.SUPERSEDES and link.confirmed
        return succeeds and link.source in self._boxes and link.target in self._boxes

    def _lay_out(self) -> None:
        if (shown := self.shown) is None:
            return
        self._boxes = dict.fromkeys(shown.lineage, QRectF())
        own = [link for link in shown.links if not self._within_lineage(link)]
        sides = (
            [link for link in own if link.source == shown.centre],
            [link for link in own if link.source != shown.centre],
        )
        centre, step = shown.lineage.index(shown.centre), _HEIGHT + _GAP
        # Each side is centred on the memory, and all is then moved down to fit.
        firsts = [centre - (len(links) - 1) / 2 for links in sides]
        top = min(0, *firsts)
        rows = max(len(shown.lineage), *(first + len(links) for first, links in zip(firsts, sides, strict=True))) - top
        self.setMinimumHeight(int(rows * step))
        width = (self.width() - 2 * _LANE - 4) / 3
        margin = (max(self.height(), self.minimumHeight()) - rows * step + _GAP) / 2

        def box(column: int, row: float) -> QRectF:
            return QRectF(2 + column * (width + _LANE), margin + (row - top) * step, width, _HEIGHT)

        self._boxes = {each: box(1, row) for row, each in enumerate(shown.lineage)}
        placed: list[tuple[QRectF, Node]] = [(at, (shown.records[each], None)) for each, at in self._boxes.items()]
        for column, first, links in zip((0, 2), firsts, sides, strict=True):
            placed += [
                (box(column, first + row), (shown.records[link.other(shown.centre)], link))
                for row, link in enumerate(links)
            ]
        self.tiles = [Tile(at, node, f"{_caption(*node)}: {text_of(node[0])}") for at, node in placed]

    def _paint_succession(self, painter: QPainter, link: Link) -> None:
        new, old = self._boxes[link.source], self._boxes[link.target]
        if 0 < new.top() - old.bottom() <= _GAP + 1:
            start, end = QPointF(new.center().x(), new.top()), QPointF(old.center().x(), old.bottom())
            _paint_arrow(painter, link, start, (start, start), end)
            painter.setFont(font(11))
            painter.drawText(QRectF(end.x() + 10, end.y(), 200, _GAP), Qt.AlignmentFlag.AlignVCenter, tr("replaces"))
        else:  # It passes other versions, so it goes around them.
            start, end = new.topRight() + QPointF(0, 14), old.bottomRight() - QPointF(0, 14)
            _paint_arrow(painter, link, start, (start + QPointF(30, 0), end + QPointF(30, 0)), end)


def _caption(record: Record, link: Link | None) -> str:
    return f"{link_to(link, record.id) if link else record.version} · {standing_chip(record).text}"


def _paint_link(painter: QPainter, link: Link, source: QRectF, target: QRectF) -> None:
    """Every link runs from right to left."""
    start, end = QPointF(source.left(), source.center().y()), QPointF(target.right(), target.center().y())
    _paint_arrow(painter, link, start, (start - QPointF(_LANE / 2, 0), end + QPointF(_LANE * 0.7, 0)), end)


def _paint_arrow(painter: QPainter, link: Link, start: QPointF, bends: tuple[QPointF, QPointF], end: QPointF) -> None:
    ink = colours().ink(_TONES.get(link.relation, Tone.PLAIN))
    path = QPainterPath(start)
    path.cubicTo(*bends, end)
    painter.strokePath(path, QPen(ink, 1.5, Qt.PenStyle.SolidLine if link.confirmed else Qt.PenStyle.DashLine))
    painter.setPen(QPen(ink, 1.5))
    for turn in (-28, 28):
        painter.drawLine(QLineF.fromPolar(8, QLineF(end, bends[1]).angle() + turn).translated(end))


def _paint_node(painter: QPainter, box: QRectF, record: Record, link: Link | None, *, centre: bool) -> None:
    theme = colours()
    painter.setPen(QColor(theme.outline))
    painter.setBrush(theme.wash(Tone.ACCENT) if centre else QColor(theme.sunken))
    painter.drawRoundedRect(box, 6, 6)
    inner = box.adjusted(10, 8, -10, -6)
    painter.setFont(font(11, QFont.Weight.DemiBold))
    painter.setPen(theme.ink(_TONES.get(link.relation, Tone.PLAIN) if link else Tone.PLAIN))
    painter.drawText(inner, Qt.AlignmentFlag.AlignTop, _caption(record, link))
    painter.setPen(QColor(theme.text if record.in_force or centre else theme.muted))
    Typeset(text_of(record).line, font(13), int(inner.width()), most_lines=2).paint(painter, inner.x(), inner.y() + 20)
