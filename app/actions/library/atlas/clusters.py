"""Points are grouped by scope, then by topic, into few enough clusters to read. Any cluster can be grouped again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from muniment.app.actions.library.atlas.survey import Point
from muniment.app.actions.library.atlas.topics import is_given, topic_name

_MOST_REGIONS = 9
_MOST_CLUSTERS = 30
_MOST_TOPICS = 16
_COMMONPLACE = 0.8
"""A word in more than this share of a region tells none of it apart."""


class Cluster(NamedTuple):
    topic: str
    """It is empty for the rest of its region."""
    points: list[Point]
    """Conflicts and open loops come first, and then the heaviest."""

    @property
    def weight(self) -> int:
        return sum(point.weight for point in self.points)


class Region(NamedTuple):
    scope: str | None
    """It includes the scopes below it. None gathers the scopes that are too small to show apart."""
    clusters: list[Cluster]

    @property
    def weight(self) -> int:
        return sum(cluster.weight for cluster in self.clusters)


def regions(points: Sequence[Point]) -> list[Region]:
    """The heaviest regions come first, as do the heaviest topics in each. The rest of a region comes last."""
    everywhere = Counter(topic for point in points for topic in point.topics)
    total = sum(point.weight for point in points)
    found = []
    for scope, members in _by_scope(points).items():
        room = round(_MOST_CLUSTERS * sum(point.weight for point in members) / total)
        found.append(Region(scope, _by_topic(members, everywhere, max(1, min(room - 1, _MOST_TOPICS)))))
    return sorted(found, key=lambda region: -region.weight)


def _by_scope(points: Sequence[Point]) -> dict[str | None, list[Point]]:
    """Scopes are cut to the greatest depth that leaves few enough, but never so far that all become one."""
    scopes = {point.scope for point in points}

    def cut(depth: int) -> dict[str, str]:
        return {scope: "/".join(scope.split("/")[:depth]) for scope in scopes}

    depth = max((scope.count("/") + 1 for scope in scopes), default=1)
    while len(set(cut(depth).values())) > _MOST_REGIONS and len(set(cut(depth - 1).values())) > 1:
        depth -= 1
    names, sizes = cut(depth), Counter[str]()
    for point in points:
        sizes[names[point.scope]] += point.weight
    apart = dict(sizes.most_common(_MOST_REGIONS if len(sizes) <= _MOST_REGIONS else _MOST_REGIONS - 1))
    grouped: dict[str | None, list[Point]] = defaultdict(list)
    for point in points:
        grouped[names[point.scope] if names[point.scope] in apart else None].append(point)
    return grouped


def _by_topic(points: list[Point], everywhere: Counter[str], most: int) -> list[Cluster]:
    """Again and again, take the topic that covers most of what is left and is most particular to this region.

    Headings and tags are taken before words. A phrase only names a topic.
    """
    here = Counter(topic for point in points for topic in point.topics)
    worth = {
        topic: count / everywhere[topic]
        for topic, count in here.items()
        if 1 < count <= _COMMONPLACE * len(points) and (is_given(topic) or " " not in topic)
    }
    left = points
    clusters: list[Cluster] = []
    while len(clusters) < most:
        topic = max(worth, key=lambda each: (here[each] > 1, is_given(each), here[each] * worth[each]), default=None)
        if topic is None or here[topic] < 2:
            break
        members = [point for point in left if topic in point.topics]
        left = [point for point in left if topic not in point.topics]
        here.subtract(each for point in members for each in point.topics)
        clusters.append(Cluster(topic_name(topic, [point.topics for point in members]), _pressing_first(members)))
    rest = [Cluster("", _pressing_first(left))] if left else []
    return sorted(clusters, key=lambda cluster: -cluster.weight) + rest


def _pressing_first(points: list[Point]) -> list[Point]:
    return sorted(points, key=lambda point: (not point.conflicted, not point.open, -point.weight))
