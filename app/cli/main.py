"""The `muniment` command."""

import io
import sys


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    from muniment.app.cli.root import run

    sys.exit(run(sys.argv[1:]))
