"""An instruction file's place and front matter say when its client loads it. Its statements apply only then."""

import glob
import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from muniment.app.importers.instruction_files import CLIENT_FOLDERS, is_loaded_by_a_client
from muniment.app.importers.sources import Source, is_instruction_file
from muniment.models.fields import MAX_NOTE
from muniment.models.memories.conditions import ALWAYS, AppliesWhen

_GLOB_FIELDS = ("globs", "paths", "apply_to", "file_match_pattern")
_MODE_FIELDS = ("always_apply", "trigger", "inclusion", "type")
"""Cursor, Windsurf, Kiro and Augment each say in a field of their own when a rule is loaded."""
_ALWAYS_MODES = frozenset({"true", "yes", "always", "always_on", "always_apply"})
_ON_REQUEST_MODES = frozenset({"false", "no", "manual", "auto", "model_decision", "agent_requested"})
_EVERY_FILE = frozenset({"*", "**", "**/*"})
_FIRST_RELEASE_GUIDANCE = re.compile(r"Applies to files (?:matching (.+)|under (.+/))\.")


def condition_of(source: Source, matter: Mapping[str, str]) -> AppliesWhen:
    """Return when the statements of this file apply, given the fields of its front matter."""
    folder = _folder_of(source)
    stated = _stated(source, matter)
    if stated.paths:
        return AppliesWhen.parse({"paths": [_below(folder, each) for each in stated.paths]})
    return stated or (AppliesWhen.parse({"paths": [f"{folder}**"]}) if folder else ALWAYS)


def waits_to_be_loaded(source: Source, matter: Mapping[str, str]) -> bool:
    """Say whether the front matter tells the client to load the file only for some files or tasks."""
    return bool(_stated(source, matter))


def condition_in_guidance(use_guidance: str) -> AppliesWhen | None:
    """The first release kept a file's condition as a sentence of use guidance. Read it back, if this is one."""
    if not (said := _FIRST_RELEASE_GUIDANCE.fullmatch(use_guidance)):
        return None
    return _of_globs(said[1] or [f"{glob.escape(said[2])}**"])


def _stated(source: Source, matter: Mapping[str, str]) -> AppliesWhen:
    modes = {matter.get(name, "").partition("#")[0].strip().lower() for name in _MODE_FIELDS}
    if not _ALWAYS_MODES.isdisjoint(modes):
        return ALWAYS
    globs = next(filter(None, (matter.get(name) for name in _GLOB_FIELDS)), "")
    if globs not in ("null", "~") and AppliesWhen.parse({"paths": globs}):
        return _of_globs(globs)
    description = matter.get("description", "")
    chosen_by_description = description and source.name.endswith((".mdc", ".instructions.md"))
    if chosen_by_description or (is_instruction_file(source.path) and not _ON_REQUEST_MODES.isdisjoint(modes)):
        by_name = f"@{source.name.partition('.')[0]}"  # Any further word would let unrelated prompts meet the topic.
        return AppliesWhen.parse({"topic": (description or by_name)[:MAX_NOTE]})
    return ALWAYS


def _of_globs(globs: str | list[str]) -> AppliesWhen:
    named = AppliesWhen.parse({"paths": globs})
    return named if _EVERY_FILE.isdisjoint(named.paths) else ALWAYS


def _folder_of(source: Source) -> str:
    """Return the folder that a nested instruction file governs, as a glob that ends in a slash.

    The files in `web/.claude` govern `web`. Those at the repository's root govern no folder in particular.
    """
    path = PurePosixPath(source.label)
    if not source.in_repository or not is_loaded_by_a_client(path):
        return ""
    folders = path.parent.parts
    if folders != (".github",) or path.name == "copilot-instructions.md":
        own = (at for at, name in enumerate(folders) if name in CLIENT_FOLDERS or name == "memory-bank")
        folders = folders[: next(own, None)]
    return "".join(f"{glob.escape(name)}/" for name in folders)


def _below(folder: str, pattern: str) -> str:
    """The globs of a nested rule start from its own folder, unless they already name that folder."""
    if not folder or pattern.startswith(folder):
        return pattern
    negation, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    return f"{negation}{folder}{rest.lstrip('/') if '/' in rest else f'**/{rest}'}"
