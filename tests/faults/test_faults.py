"""A short, seeded run of tests/faults. It forks, so it has a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks, and reads /proc")

OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")


def run(*parts, scale, within=()):
    command = [*within, sys.executable, "-m", "tests.faults", f"--scale={scale}", *parts]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr


def test_kills_flips_a_wrong_clock_and_an_upgrade_lose_nothing_acknowledged():
    run("kills", "service", "long", "flips", "clock", "upgrade", scale=0.02)


def test_a_full_or_read_only_disk_fails_clearly_and_applies_nothing():
    if subprocess.run(" ".join((*OWN_MOUNTS, "true")), shell=True, capture_output=True).returncode:
        pytest.skip("this system gives a test no mount namespace of its own")
    run("disk", scale=0.02, within=OWN_MOUNTS)


def test_no_mutated_or_oversized_input_crashes_or_hangs_a_parser():
    run("fuzz", "limits", scale=0.02)
