"""This rule notices a proposal that reports how a task is going, which will be of no use to the next session."""

import re

from muniment.models.memories.claim import Claim
from muniment.models.record import Record
from muniment.models.vocabulary import Kind

_REPORTS = (
    r"(?i)\A\W*(?:(?:I|we)(?:['’]ve| have)? )?(?:just |successfully |also )?"
    r"(?:finished|completed|fixed|implemented|added|updated|refactored|committed|pushed|opened|ran|started|wrote|reviewed)"
    r" (?!(?:files|code|tests|changes|commits|branches)\b[^.]{0,30}\b(?:are|must|should|need)\b)"
    r"|\A\W*(?:(?:I(?:['’]m| am) )?(?:currently |still |now )?(?:working on|investigating|looking into|debugging)"
    r"|(?:next|then|now),? I(?:['’]ll| will)|(?:progress|status)(?: update)?:|done:|wip\b)"
    r"|\b(?:all (?:\d+ )?tests (?:are |now )*pass(?:ing|ed)?\W*\Z|in this session|so far\b|step \d+ of \d+)"
)
_LASTS = r"(?i)\b(?:because|must|never|always|should|otherwise|instead|from now on|caused by|root cause)\b"


def is_progress_note(said: Claim | Record) -> bool:
    author = said.provenance.author if isinstance(said, Record) else said.author
    if said.kind is not Kind.FACT or not author.startswith("agent:"):
        return False
    return bool(re.search(_REPORTS, said.content)) and not re.search(_LASTS, said.content)
