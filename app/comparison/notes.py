"""A note is a memory as the comparison reads it, with what is known of where it stood."""

import re
from collections.abc import Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from muniment.app.comparison import lexicon
from muniment.app.comparison.statements import Statement, read, sentences
from muniment.app.packets.terms import terms
from muniment.models.memories.graph import Connection, Observation, read_sentence
from muniment.models.memories.headings import parted, place_in_file
from muniment.models.review.groups import Group

_CHANGE = re.compile(rf"(?i)\b(?:{'|'.join(lexicon.ANNOUNCING)})\b")
_FORBIDDING = re.compile(r"(?i)\b(?:never|do not|don['’]t|must not|avoid|forbidden|not allowed|instead of)\b")
_FORBIDDING_HEADING = re.compile(
    r"(?i)\W*(?:(?:what|things) (?:to )?)?(?:never|do not|don['’]?ts?|not to|avoid|forbidden)(?: do)?\W*"
)
_TEMPLATE_WORDS = re.compile(r"\bChosen option:")
"""Every decision record in the MADR layout has them, so they show nothing in common."""
_WORD = re.compile(r"[^\W\d_]+")
_LABEL = re.compile(r"[*_]*(?!(?i:important)\b)(`[^`\n]{1,60}`|[^`\n:.]{1,40}(?=:[*_]*\s))")
_ADDRESSED = re.compile(r"((?:File|Item) `[^\n]+):\n(```.*)", re.DOTALL)
_SMALL_WORDS = 200
"""An edit in place shares its small words too. Counting them raises any overlap by about this much."""
_ONE_WORD = 290
"""One word in common may be half of a very short text, and counts for no more than this."""
_FEWEST_WORDS = 4
"""A sentence with fewer words than this says too little to stand for a longer text."""


@dataclass(frozen=True)
class Text:
    """Everything that is read from a text is kept, since each is compared with several others."""

    content: str

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return read(self.content)

    @cached_property
    def words(self) -> frozenset[str]:
        return _telling_words(self.content)

    @cached_property
    def sequence(self) -> list[str]:
        return terms(self.content, keep_stop_words=True)

    @cached_property
    def parts(self) -> set[frozenset[str]]:
        """These are the words of the whole, and of each sentence that could be replaced by itself."""
        clauses = (_telling_words(clause) for each in sentences(self.content) for clause in each.split("; "))
        return {self.words, *(each for each in clauses if len(each) >= _FEWEST_WORDS)}

    @cached_property
    def label(self) -> frozenset[str]:
        """These words name its subject at the start, as in "Linter: ruff" and "`main` is the release branch"."""
        return _telling_words(match[1]) if (match := _LABEL.match(self.content)) else frozenset()

    @cached_property
    def opening(self) -> str:
        return next((each for each in self.sequence if each in self.words), "")

    @cached_property
    def serial(self) -> str:
        """This is the number of a text that opens as "RFC 12" or "Step 3" does."""
        match self.sequence:
            case [label, number, *_] if label in lexicon.LABELS and number.isdecimal():
                return number
        return ""

    @cached_property
    def announced_change(self) -> str:
        """These are the words, such as "no longer", with which it says that something has changed."""
        return match[0] if (match := _CHANGE.search(self.content)) else ""

    @cached_property
    def forbids(self) -> bool:
        return bool(_FORBIDDING.search(self.content))

    @cached_property
    def is_english(self) -> bool:
        words = _WORD.findall(self.content)
        return all(each.isascii() or each[0].isupper() for each in words) and lexicon.FOREIGN.isdisjoint(words)

    def overlap(self, other: "Text") -> int:
        """Return Dice's coefficient in thousandths, taking the whole of one text against the best part of the other."""
        pairs = [(self.words, part) for part in other.parts] + [(part, other.words) for part in self.parts]
        edited = _dice(set(self.sequence), set(other.sequence)) - _SMALL_WORDS if self.words & other.words else 0
        return max(edited, *(min(_dice(one, two), 1000 if len(one & two) > 1 else _ONE_WORD) for one, two in pairs))

    def is_labelled_apart_from(self, other: "Text") -> bool:
        """Say whether each opens by naming something else, as two entries of one list do."""
        return bool(self.label and other.label) and self.label.isdisjoint(other.label)

    def swaps_a_word_of(self, other: "Text") -> bool:
        """Say whether the texts are the same but for one phrase that stands in the place of another."""
        steps = SequenceMatcher(None, self.sequence, other.sequence).get_opcodes()
        return [kind for kind, *_ in steps if kind != "equal"] == ["replace"]


@dataclass(frozen=True)
class Note:
    content: str
    source: str = ""
    imported: bool = False
    """An importer gave its source. An agent's word for a source is not believed."""
    is_fact: bool = False
    in_graph: bool = False
    """It is tagged as a knowledge graph's sentence. Ordinary prose often has the same form."""
    group: Group = Group.IN_FORCE

    @cached_property
    def whole(self) -> Text:
        return Text(_TEMPLATE_WORDS.sub("", self.content))

    @cached_property
    def body(self) -> Text:
        """This is the text without the headings that an importer put before it."""
        text = self._entry[1] if self._entry else _without_headings(self.content, self.source)
        return self.whole if text == self.content else Text(_TEMPLATE_WORDS.sub("", text))

    @cached_property
    def _entry(self) -> tuple[str, str] | None:
        """If a drop-in wrote it, this is the entity, file or item that it belongs to, and what it says of that."""
        if addressed := _ADDRESSED.fullmatch(self.content):
            return addressed[1], addressed[2]
        match read_sentence(self.content) if self.in_graph else None:
            case Observation(entity, _, text):
                return entity, text or ""
            case Connection(source, relation, target):
                return source, f"{source} {relation.replace('_', ' ')} {target}."
        return None

    def belongs_elsewhere_than(self, other: "Note") -> bool:
        """Two entities, or two items of a store, may say alike or opposite things without bearing on each other."""
        return bool(self._entry and other._entry and self._entry[0] != other._entry[0])

    @cached_property
    def file(self) -> str:
        return place[0] if self.imported and (place := place_in_file(self.source)) else ""

    def shares_a_file_with(self, other: "Note") -> bool:
        return bool(self.file) and self.file == other.file

    def beside(self, other: "Note") -> Text:
        """Headings tell subjects apart within one file, and between facts such as "Alice: Lives in Paris"."""
        if self._entry and other._entry:
            return self.body
        return self.whole if self.shares_a_file_with(other) or (self.is_fact and other.is_fact) else self.body

    def overlap(self, other: "Note") -> int:
        """A proposal in an agent's words has no heading, so the other's heading is not held against it."""
        bare = self.body is self.whole or other.body is other.whole
        return max(self.beside(other).overlap(other.beside(self)), self.body.overlap(other.body) if bare else 0)


def _without_headings(content: str, source: str) -> str:
    """A line under a heading such as "Never" would say the opposite without it, so it keeps the denial."""
    headings, text = parted(content, source)
    if headings and _FORBIDDING_HEADING.fullmatch(headings[-1]) and not _FORBIDDING.search(text):
        return f"Never {text[0].lower() + text[1:] if text.split()[0].istitle() else text}"
    return text


def _dice(one: Set[str], other: Set[str]) -> int:
    return 2000 * len(one & other) // (len(one) + len(other) or 1)


def _telling_words(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - lexicon.COMMONPLACE
