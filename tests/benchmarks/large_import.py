"""Peak memory and CPU time of `muniment import` on invented exports of growing size. It needs Linux.

python tests/benchmarks/large_import.py [--megabytes 50 200] [--formats chatgpt claude_code native]

It adopts the native records. Records wait in memory, compressed, until they are written, so a file of many more and
shorter records needs more. These figures are from two busy cores of an AMD EPYC:

    Export        Size, MB   Records   CPU, s   Peak memory, MB
    ChatGPT             50     2,414     11.3               156
    ChatGPT            200     9,656     39.9               162
    Claude Code         50     2,195     11.5               119
    Claude Code        200     8,777     33.3               159
    Native              50    47,230     84.4               245
    Native             200   188,728    333.5               287
"""

import argparse
import json
import os
import random
import string
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

MUNIMENT = str(Path(sys.executable).with_name("muniment"))
RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices(string.ascii_lowercase, k=RANDOM.randint(2, 9))) for _ in range(5_000)] + ["café", "🌱"]


def prose(sentences):
    return " ".join(" ".join(RANDOM.choices(WORDS, k=12)).capitalize() + "." for _ in range(sentences))


def turns():
    """Ten exchanges, of which one holds a decision."""
    for turn in range(10):
        yield "user", prose(3) + (f" We decided to use {prose(1)}" if turn == 4 else "")
        yield "assistant", prose(20)


def chatgpt(number):
    mapping = {
        str(at): {
            "parent": str(at - 1) if at else None,
            "message": {"author": {"role": role}, "create_time": 1.7e9 + at, "content": {"parts": [text]}},
        }
        for at, (role, text) in enumerate(turns())
    }
    return [{"title": f"Chat {number}", "current_node": "19", "mapping": mapping}]


def claude_code(number):
    for at, (role, text) in enumerate(turns(), number * 20):
        line = {"type": role, "uuid": f"{at:036}", "parentUuid": f"{at - 1:036}", "sessionId": "invented"}
        yield {**line, "timestamp": "2026-05-03T00:00:00Z", "message": {"role": role, "content": text}}


def native(number):
    provenance = {"source": f"note {number}", "evidence": prose(10)}
    return [{"object_id": f"note-{number}", "content": prose(2), "scope": "shop", "provenance": provenance}]


FORMATS = {"chatgpt": chatgpt, "claude_code": claude_code, "native": native}


def write(path, kind, size):
    """ChatGPT's export is one array on one line."""
    array = kind == "chatgpt"
    with path.open("wb") as file:
        for number in count():
            for value in FORMATS[kind](number):
                file.write(
                    (b"," if number else b"[") * array
                    + json.dumps(value, ensure_ascii=False).encode()
                    + b"\n" * (not array)
                )
            if file.tell() >= size:
                file.write(b"]" * array)
                return


def measure(folder, kind, megabytes):
    source, passphrase = folder / "export.json", folder / "passphrase"
    write(source, kind, megabytes * 10**6)
    passphrase.write_text("an invented passphrase")
    environment = {**os.environ, "HOME": str(folder), "MUNIMENT_HOME": str(folder / "home")}
    unlock = ["--passphrase-file", passphrase]
    founding = [MUNIMENT, "init", "--reviewer", "dana", "--no-keyring", *unlock]
    subprocess.run(founding, env=environment, check=True, capture_output=True)
    adopt = ["--adopt", *unlock] if kind == "native" else []
    with subprocess.Popen(
        [MUNIMENT, "import", source, "--json", *adopt], env=environment, stdout=subprocess.PIPE
    ) as run:
        report = json.load(run.stdout)
        usage = os.wait4(run.pid, 0)[2]
    assert not report["skipped"], report
    return report["added"], usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 10**6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    print("format        MB   records   CPU s   peak MB   CPU per MB, against the first size")
    for kind in options.formats:
        first = None
        for megabytes in options.megabytes:
            with tempfile.TemporaryDirectory() as folder:
                records, seconds, peak = measure(Path(folder), kind, megabytes)
            first = first or seconds / megabytes
            ratio = seconds / megabytes / first
            print(f"{kind:<12}{megabytes:>4}{records:>10,}{seconds:>8.1f}{peak:>10.0f}{ratio:>7.2f}", flush=True)


if __name__ == "__main__":
    main()
