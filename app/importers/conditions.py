"""An instruction file's place and front matter say when its client loads it. Its statements apply only then."""

import re
from collections.abc import Mapping

from muniment.app.importers.sources import Source
from muniment.models.fields import MAX_NOTE
from muniment.models.memories.conditions import ALWAYS, AppliesWhen

_NESTED = re.compile(r"(.+/)(?<!\.claude/)(?<!\.gemini/)(?<!\.codex/)(?:CLAUDE|AGENTS|GEMINI)\.md")
_EVERY_FILE = frozenset({"*", "**", "**/*"})


def condition_of(source: Source, matter: Mapping[str, str]) -> AppliesWhen:
    """Return when the statements of this file apply, given the fields of its front matter."""
    if matter.get("always_apply", "").lower() == "true":
        return ALWAYS
    if globs := matter.get("globs") or matter.get("paths") or matter.get("apply_to"):
        named = AppliesWhen.parse({"paths": globs})
        if not _EVERY_FILE.isdisjoint(named.paths):
            return ALWAYS
        if named:
            return named
    if source.suffix == ".mdc":
        return AppliesWhen.parse({"topic": matter.get("description", "")[:MAX_NOTE]})
    if source.in_repository and (nested := _NESTED.fullmatch(source.label)):
        return AppliesWhen.parse({"paths": [f"{nested[1]}**"]})
    return ALWAYS
