"""Input past each stated limit, and the most awkward input within them, under a cap on memory and on time."""

import json
import os
import sys
import zipfile
from functools import partial

import zstandard

from muniment.app.agents.resident.hook_client import run_hook
from muniment.app.importers import limits as imports
from muniment.app.packets.envelope import MAX_ENVELOPE_BYTES
from muniment.models.fields import MAX_CONTENT, MAX_EVIDENCE, MAX_LIST
from muniment.models.packets.returns import MAX_RETURN_BYTES
from tests.faults.mishaps import PACKET, lived_in
from tests.faults.processes import SPARE_MEMORY, cap, fork

SECONDS = 20
DEEP = 200_000


def _sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.write(b'{"content": "')
            file.truncate(size)

    return write


def _text(make):
    return lambda path: path.write_text(make())


def _zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(2):
            with archive.open(f"{number}.jsonl", "w") as member:
                for _ in range(imports.MAX_FILE_BYTES // 2**21 + 1):
                    member.write(b" " * 2**20)


def _zstd_bomb(path):
    path.write_bytes(zstandard.compress(b'{"content": "') + zstandard.compress(b"a" * 2**24) * 600)


def _many_files(path):
    path.mkdir()
    for number in range(imports.MAX_FILES + 1):
        (path / f"{number}.md").touch()


def _laughs():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12))
    return "---\nl0: &l0 [ha]\n" + "\n".join(levels) + "\ntags: *l11\ntitle: *l11\n---\nA rule.\n"


def _prompt(text):
    return json.dumps({"type": "user", "sessionId": "s", "uuid": "a", "message": {"role": "user", "content": text}})


def _past(packet_id):
    """By file name: the command, and how to write the file. Each must be refused."""

    def returned(**fields):
        return _text(lambda: json.dumps({"packet_id": packet_id, **fields}))

    return {
        "huge.jsonl": ("import", _sparse(imports.MAX_FILE_BYTES + 1)),
        "one-value.json": ("import", _text(lambda: json.dumps([{"content": "a" * imports.MAX_VALUE_CHARACTERS}]))),
        "one-line.jsonl": ("import", _text(lambda: json.dumps({"content": "a" * imports.MAX_VALUE_CHARACTERS}))),
        "one-cell.csv": ("import", _text(lambda: 'content,kind\n"' + "a" * 20_000_000)),
        "content.json": ("import", _text(lambda: json.dumps({"content": "a" * (MAX_CONTENT + 1)}))),
        "tags.json": ("import", _text(lambda: json.dumps({"content": "a", "tags": list(map(str, range(DEEP)))}))),
        "deep.json": ("import", _text(lambda: '{"content": ' + "[" * DEEP + "]" * DEEP + "}")),
        "deep.jsonl": ("import", _text(lambda: '{"content":' * DEEP + "1" + "}" * DEEP)),
        "faults.jsonl": ("import", _text(lambda: '{"content": ""}\n' * 1_000_000)),
        "long.md": ("import", _text(lambda: "- A rule.\n" * (imports.MAX_DOCUMENT_CHARACTERS // 9))),
        "bomb.jsonl.zst": ("import", _zstd_bomb),
        "large-return": ("return", _sparse(MAX_RETURN_BYTES + 1)),
        "deep-return": ("return", _text(lambda: '{"claims":' + "[" * DEEP + "]" * DEEP + "}")),
        "deep-trace": ("return", _text(lambda: '{"packet_id": "p-a", "trace":' + "[" * 600 + "]" * 600 + "}")),
        "many-claims": ("return", returned(claims=["A claim"] * (MAX_LIST + 1))),
        "long-trace": ("return", returned(trace="a" * (MAX_EVIDENCE + 1))),
        "fences": ("return", _text(lambda: "```a\n" + " " * 1_000_000 + "\n" * 1_000_000)),
        "large-envelope": ("replay", _sparse(MAX_ENVELOPE_BYTES + 1)),
        "deep-envelope": ("replay", _text(lambda: '{"signatures":' + "[" * DEEP)),
    }


_SLOW_TO_MAKE = {
    "bomb.zip": ("import", _zip_bomb),
    "many-files": ("import", _many_files),
    "many-records.jsonl": (
        "import",
        _text(lambda: "".join(f'{{"content": "{n}"}}\n' for n in range(imports.MAX_RECORDS + 1))),
    ),
}
_AWKWARD = {
    "quotes.md": lambda: ">" * DEEP + " A rule.",
    "lists.md": lambda: "".join("  " * depth + "- A rule.\n" for depth in range(1_000)),
    "brackets.md": lambda: "- " + "[" * DEEP + "\n\n" + "*a " * (DEEP // 3) + "\n\n" + "<!--" * (DEEP // 4),
    "spaces.md": lambda: "# a" + " " * DEEP + "b\n- a" + " " * DEEP + "b",
    "laughs.md": _laughs,
    "deep-matter.md": lambda: "---\na: " + "[" * 20_000 + "\n---\nA rule.",
    "secrets.json": lambda: json.dumps({"content": "token=" * 600, "evidence": "://a:" * (MAX_EVIDENCE // 5)}),
    "tags.jsonl": lambda: _prompt("<a>\n" * (DEEP // 4)),
    "filler.jsonl": lambda: _prompt("ok " * DEEP + "\n" + "no, " * DEEP + "\n" + "?" * DEEP + "a"),
    "blank.jsonl": lambda: _prompt("Always" + " " * DEEP + "test" + "\n" * DEEP + "it"),
}


def limits(folder, random, scale):
    muniment = lived_in(folder / "home", folder)
    past = _past(muniment(*PACKET)["id"]) | (_SLOW_TO_MAKE if scale >= 1 else {})
    awkward = {name: ("import", _text(make)) for name, make in _AWKWARD.items()}
    seconds, faults = {}, []
    for name, (command, write) in (past | awkward).items():
        write(folder / name)
        ended = fork(partial(_capped, muniment, command, folder / name))
        seconds[name] = ended.cpu_seconds
        if not (ended.failed_clearly() or (name in awkward and ended.status == 0)) or len(ended.err) > 300_000:
            faults.append(f"{name}: status {ended.status}: {ended.err[-600:]}")
    for name in ("huge.jsonl", "deep.json"):
        ended = fork(lambda name=name: _hook(folder / name))
        assert (ended.status, ended.acknowledged()) == (0, [{}]), ended.err
    assert not faults, "\n".join(faults)
    muniment("audit")
    slowest = sorted(seconds, key=seconds.get)[::-1][:3]
    yield (
        f"Limits: {len(past)} inputs past one and {len(awkward)} awkward ones, within {SPARE_MEMORY // 2**20} MiB; "
        f"most CPU: {', '.join(f'{name} {seconds[name]:.1f} s' for name in slowest)}"
    )


def _capped(muniment, command, path):
    cap(SECONDS)
    return muniment.run(command, path)


def _hook(path):
    cap(SECONDS)
    sys.stdin = os.fdopen(os.open(path, os.O_RDONLY))
    run_hook([])
