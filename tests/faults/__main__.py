"""Faults and fuzzing against real processes, on Linux. It stops at the first broken promise.

unshare --map-root-user --mount python -m tests.faults [--scale 1] [--seed 0] [PART...]
"""

import argparse
import random
import tempfile
from pathlib import Path

from tests.faults import fuzz, kills, limits, long_writes, mishaps, service_kills
from tests.faults.processes import isolate

PARTS = (
    kills.kills,
    service_kills.service,
    long_writes.long,
    mishaps.flips,
    mishaps.clock,
    mishaps.upgrade,
    mishaps.disk,
    fuzz.fuzz,
    limits.limits,
)


def main():
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of trials")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            isolate(Path(folder))
            for line in parts[name](Path(folder), random.Random(options.seed), options.scale):
                print(line, flush=True)


main()
