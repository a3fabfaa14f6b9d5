"""These rules say what counts as quoting a person's prompt, and which prompts look like corrections.

Only whole clauses can be quoted. An agent therefore cannot cut "don't" from the front of what was said, and the
digests of a prompt cannot be extended word by word to recover it.
"""

import re
from collections.abc import Iterator

from muniment.models.memories.claim import Claim, Wording
from muniment.models.record import Record

_FEWEST_WORDS = 4
_MOST_CLAUSES, _LONGEST_RUN = 60, 8
_LONGEST_PROMPT = 4000
_STEM = 4
"""Words that share this many first letters count as one, so that "deploys" is found in "deploy"."""

_PASTED = re.compile(r"(?ms)```.*?(?:```|\Z)|^\s*>.*?$|\A\s*<.*")
_BREAK = re.compile(r"(?i)[,;:.!?]+(?=\s|$)|[\n—–，。；！？]|\s-+\s|(?=\b(?:because|but|and|so)\s)")
_WORD = re.compile(r"[\u3040-\u9fff]|-{0,2}[^\W\u3040-\u9fff]+(?:['./-]\w+)*")
_OPENERS = frozenset({"and", "but", "so", "because", "please", "also", "ok", "okay", "actually"})
_QUOTED = re.compile(
    r"\"([^\"]+)\"|“([^”]+)”|(?<!\w)['‘](.+?)['’](?!\w)|(?:said|says|wrote|user):\s+(.+)", re.IGNORECASE
)
_DENIAL = re.compile(r"(?i)\b(?:no|not|never|avoid|stop|without|instead|rather|only|cannot|dont)\b|n['’]t\b")
_CORRECTS = re.compile(
    r"(?i)\A\W*(?:no(?:pe)?\s*[,.!:—-](?!\s*(?:thanks|thank you|that['’]s (?:all|it|fine)))|wrong\b)"
    r"|\A\W*actually,? (?:we|our|it['’]s)\b"
    r"|(?:\A|[.!,;:] +|\n|\bplease |\band )"
    r"(?:never(?! mind)|always|stop \w+ing|(?:don['’]?t|do not) (?:ever|use|commit|push))\b"
    r"|\b(?:from now on|going forward|in (?:the )?future,|next time\b|remember(?: that|:| to always))"
    r"|\bI(?:['’]ve| have| already| just)* (?:told|asked) you\b|\bhow many times (?:do|have) I\b"
    r"|\b(?:that|this)(?:['’]s| is) (?:wrong|not how)\b"
    r"|\bwe (?:never|always|no longer|don['’]?t use|do not use|decided|agreed|stopped|switched|moved|went back)\b"
    r"|\buse [^.?!\n]{1,40}?(?:,? not| instead of) \S"
    r"|\byou (?:should(?: not|n['’]t) have|keep \w+ing|were supposed)\b"
)


def looks_like_a_correction(prompt: str) -> bool:
    return bool(_CORRECTS.search(_typed(prompt)))


def phrases_in(prompt: str) -> set[str]:
    """Return every run of whole clauses that a proposal could quote, in the form that `phrase` gives."""
    clauses = _clauses(_typed(prompt))[:_MOST_CLAUSES]
    runs = (clauses[start : start + size + 1] for start in range(len(clauses)) for size in range(_LONGEST_RUN))
    return {found for run in runs if (found := _joined(run))}


def phrase(quote: str) -> str:
    """Drop the quote's case and punctuation. The result is empty if it is too short to credit anyone with."""
    return _joined(_clauses(quote))


def quotes_in(wording: Wording) -> Iterator[str]:
    """Yield what may be a person's words: the whole content, then whatever is quoted in support of it."""
    yield wording.content
    texts = (wording.content, wording.evidence, wording.source)
    quoted = ["".join(groups) for text in texts for groups in _QUOTED.findall(text)]
    yield from (each for each in (*quoted, wording.evidence) if _supports(each, wording.content))


def is_verbatim(said: Claim | Record) -> bool:
    """Say whether all that a packet would serve of it was heard from the person."""
    heard = said.provenance.heard if isinstance(said, Record) else said.heard
    added = said.short_form or said.use_guidance or said.applies_when
    return heard is not None and heard.words == said.content and not added


def _supports(quote: str, content: str) -> bool:
    """A true quote lends no credit to a claim about something else, or to one that drops its denial."""
    quoted, claimed = ({word[:_STEM] for word in _words(each) if len(word) > 2} for each in (quote, content))
    keeps_its_denial = bool(_DENIAL.search(content)) or not _DENIAL.search(quote.partition(",")[2] or quote)
    return keeps_its_denial and 3 * len(quoted & claimed) >= max(1, min(len(quoted), len(claimed)))


def _typed(prompt: str) -> str:
    """Leave out what was pasted, and messages that a client sends in the person's place."""
    return _PASTED.sub("\n", prompt[:_LONGEST_PROMPT])


def _clauses(text: str) -> list[list[str]]:
    clauses = [_words(each) for each in _BREAK.split(text)]
    for words in clauses:
        while words and words[0] in _OPENERS:
            del words[0]
    return [words for words in clauses if words]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("’", "'"))


def _joined(clauses: list[list[str]]) -> str:
    words = [word for clause in clauses for word in clause]
    return " ".join(words) if len(words) >= _FEWEST_WORDS else ""
