"""A knowledge graph is kept as sentences, one for each observation and each relation, that read back exactly.

Everything that the graph holds is in the sentence, so a reviewer who has read the sentence has seen all that is served.
A name or text that would be misread is written as a JSON string.
"""

import json
import re
from typing import NamedTuple, TypeAlias

GRAPH_TAG = "knowledge-graph"

_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_PLAIN = r'[^\s"()\[\]](?:[^\r\n"()\[\]]*[^\s"()\[\]])?'
_LABEL = f"({_QUOTED}|{_PLAIN})"
_OBSERVATION = re.compile(rf"{_LABEL} \({_LABEL}\)(?:: (.+))?", re.DOTALL)
_RELATION = re.compile(rf"{_LABEL} -\[{_LABEL}\]-> {_LABEL}")


class Observation(NamedTuple):
    entity: str
    entity_type: str
    text: str | None = None
    """With no text, it says only that the entity exists."""

    @property
    def sentence(self) -> str:
        subject = f"{_label(self.entity)} ({_label(self.entity_type)})"
        if self.text is None:
            return subject
        survives = self.text and self.text == self.text.strip() and "\r" not in self.text
        return f"{subject}: {self.text if survives and not re.fullmatch(_QUOTED, self.text) else _quoted(self.text)}"


class Connection(NamedTuple):
    source: str
    relation_type: str
    target: str

    @property
    def sentence(self) -> str:
        return f"{_label(self.source)} -[{_label(self.relation_type)}]-> {_label(self.target)}"


Statement: TypeAlias = Observation | Connection


def read_sentence(sentence: str) -> Statement | None:
    """Return what a sentence says of the graph, or None if it is in neither form."""
    if found := _OBSERVATION.fullmatch(sentence):
        return Observation(_unquoted(found[1]), _unquoted(found[2]), found[3] and _unquoted(found[3]))
    if found := _RELATION.fullmatch(sentence):
        return Connection(*map(_unquoted, found.groups()))
    return None


def _label(name: str) -> str:
    return name if re.fullmatch(_PLAIN, name) else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _unquoted(text: str) -> str:
    return str(json.loads(text)) if text.startswith('"') and re.fullmatch(_QUOTED, text) else text
