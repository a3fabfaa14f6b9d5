"""This is the entry point of the `muniment` command."""

import gc
import io
import os
import sys


def main() -> None:
    # The conflict model's matrices are small, and on a busy machine numpy's helper threads spin: ten times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # Values rarely form cycles, and at the default 700 collecting is a tenth of an import.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        # Every session waits for this, and to some hosts a usage error's status means "block the prompt".
        from muniment.app.agents.resident.hook_client import run_hook

        gc.disable()  # It is over before collecting could pay, at the end as well as on the way.
        run_hook(arguments[1:])
        gc.freeze()
        return
    if arguments[:1] == ["mcp"]:
        from muniment.app.agents.resident.mcp_client import relay

        if (status := relay(arguments[1:])) is not None:
            sys.exit(status)
    from muniment.app.cli.root import report_bug, run

    if not sys.flags.dev_mode:
        sys.excepthook = report_bug
    sys.exit(run(arguments))


if __name__ == "__main__":
    main()
