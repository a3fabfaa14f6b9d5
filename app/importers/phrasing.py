"""This module guesses a statement's kind and stakes from English cues, and from other languages' prohibitions."""

import re

from muniment.models.vocabulary import Kind, Level

_CODE = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*`")
_FENCED = re.compile(r"(?s)```.*?(?:```|\Z)")
_LEAD_WORDS = 4
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?])\s+|(?<=[。！？])|\n+")
_CLAUSE = r"(?:^|[.;:!,—(]\s+|\s-+\s|\b(?:and|but|so|please|you|we|agents?)\s+)[^\w\n]{0,4}"
# "No emojis" forbids, but "No manual setup is needed" and "No further steps required" only describe.
_DESCRIBES_AN_ABSENCE = (
    r"(?:need|longer|known|issues|problems|changes|one|matter)\b"
    r"|[^.;:!,—(\n]{0,80}?\b(?:is|are|was|were|has|have|exists?|needs?|needed|required|necessary|yet)\b"
    r"(?! (?:ever |to be )?(?:allowed|permitted|accepted|committed|to)\b)"
)

_FORBIDS = re.compile(
    rf"(?im){_CLAUSE}(?:never(?! mind)|(?:do not|don['’]?t)(?! (?:forget|hesitate|worry|know|have|need)\b))\b"
    r"|\b(?:must|should|shall|may) (?:not|never)\b(?! (?:be )?(?:need|require|necessary))|\b(?:mustn|shouldn)['’]t\b"
    r"|\b(?:forbidden|prohibited|banned|not (?:allowed|permitted|accepted)|under no circumstances)\b"
    r"|^\W*(?:don['’]?ts|(?:what|things) not to do)\b"
    rf"|(?:^|[.;:!]\s+)[^\w\n]{{0,4}}no (?!{_DESCRIBES_AN_ABSENCE})(?=\w)"
    r"|\b(?:niemals|verboten|jamais|interdit|nunca|prohibido|никогда|запрещено|нельзя)\b|不要|禁止|不得|しないで|してはいけ"
)
_EMPHATIC = re.compile(
    r"\b(?:NEVER|CRITICAL|FORBIDDEN|PROHIBITED|DANGER|NIEMALS|JAMAIS|NUNCA|MUST NOT)\b|[⛔🚫🚨]|绝对|严禁|絶対"
    r"|(?i:\b(?:(?:under no|under any) circumstances?|never,? ever|strictly (?:forbidden|prohibited)|non-negotiable"
    r"|no exceptions|at all costs|auf keinen fall)\b)"
)
_DANGEROUS = re.compile(
    r"(?i)\b(?:secrets?|credentials?|passwords?|(?:api|private|ssh|signing|access)[ _-](?:keys?|tokens?)|pii"
    r"|(?:personal|customer|patient) (?:data|information)|force[- ]push\w*|prod(?:uction)?(?! (?:code|build|path))"
    r"|(?:push|commit|merg)\w* (?:\w+ ){0,2}(?:to|on|into|onto) (?:the )?\W?(?:main|master|trunk)"
    r"|(?:delet|drop|truncat|wip|destroy|eras)\w* (?:\w+ ){0,3}(?:data|databases?|tables?|backups?|buckets?|volumes?)"
    r"|rewrit\w+ (?:\w+ )?history|irreversibl[ey]|data loss)\b"
    r"|\.env\b|push (?:-f|--force)\b|reset --hard|rm -rf|--no-verify"
)
_WARNS = re.compile(rf"(?im){_CLAUSE}(?:(?:things to )?avoid|beware|warning|caution|careful|watch out)\b")
_DECIDES = re.compile(r"(?i)\b(?:decided|agreed|decision:|we chose|we (?:will|['’]ll) use)\b")
_PREFERS = re.compile(r"(?i)\bprefer(?:s|red)?\b")
_DIRECTS = re.compile(
    rf"(?im)\b(?:must|should|always|required?|make sure)\b|{_CLAUSE}(?:use|run|keep|follow|add|write|commit|put|place"
    r"|store|ensure|check|update|read|implement|define|configure|handle|document|create|include|wrap|set|ask|catch|only"
    r"|monitor|return|pass|name|import|state|test|validate|apply|maintain|be|treat|call|install|remove|indent)\b(?!:)"
)


def prose(text: str) -> str:
    """Return the text with a plain word in place of each piece of code."""
    return _CODE.sub("code", text).replace("\xa0", " ")


def sentences(text: str) -> list[str]:
    return [sentence for each in _SENTENCE_END.split(text) if (sentence := each.strip())]


def forbids(text: str) -> bool:
    return bool(_FORBIDS.search(prose(text)))


def classify(text: str, otherwise: Kind = Kind.FACT) -> tuple[Kind, Level]:
    """Guess a statement's kind and stakes. A prohibition is a caution, whatever else its source calls it."""
    words = prose(text)
    if _FORBIDS.search(words):
        return Kind.CAUTION, Level.HIGH if _is_grave(text) else Level.MEDIUM
    if otherwise is not Kind.FACT:
        return otherwise, Level.MEDIUM
    cues = (_WARNS, Kind.CAUTION), (_DECIDES, Kind.DECISION), (_PREFERS, Kind.PREFERENCE), (_DIRECTS, Kind.INSTRUCTION)
    return next((kind for cue, kind in cues if cue.search(words)), Kind.FACT), Level.MEDIUM


def _is_grave(prohibition: str) -> bool:
    """Say whether its author stressed it, or it forbids something that is hard to undo.

    The danger must be in the sentence that forbids, or follow a lead such as "Never" that has a line to itself.
    """
    said = sentences(_FENCED.sub("", prohibition))
    forbidding = [
        f"{each} {after}" if each.endswith(":") or len(each.split()) <= _LEAD_WORDS else each
        for each, after in zip(said, [*said[1:], ""], strict=False)
        if forbids(each)
    ]
    return bool(_EMPHATIC.search(prose(prohibition))) or any(map(_DANGEROUS.search, forbidding))


def kind_named(word: object) -> Kind | None:
    """Other tools' categories are free text, and only some are kinds of ours."""
    try:
        return Kind(str(word))
    except ValueError:
        return None


def about(subject: str, text: str) -> str:
    """An observation needs its subject's name to make sense alone."""
    named = re.search(rf"(?<![A-Za-z0-9]){re.escape(subject)}(?![A-Za-z0-9])", text) if subject in text else None
    return text if named or not subject else f"{subject}: {text}"


def related(subject: str, relation: str, other: str) -> str:
    return f"{subject} {relation.replace('_', ' ').strip()} {other}."
