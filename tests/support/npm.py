"""Tests that compare with a real JavaScript peer install it once, into pytest's cache."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

_REAL_HOME = str(Path.home())
"""npm finds its registry in the user's own settings. This is read before any test moves HOME."""


def npm_install(request, package):
    """Return the folder that holds the package's `node_modules`, or skip the test if it cannot be had."""
    if not (shutil.which("node") and (npm := shutil.which("npm"))):
        pytest.skip("node and npm are not installed")
    folder = request.config.cache.mkdir(re.sub(r"\W", "-", package))
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0"]
            install = [npm, "install", "--prefix", str(folder), *quietly, package]
            try:
                subprocess.run(
                    install, env=os.environ | {"HOME": _REAL_HOME}, capture_output=True, timeout=90, check=True
                )
            except subprocess.SubprocessError as error:
                pytest.skip(f"npm could not install {package}: {error}")
            (folder / "installed").touch()
    return folder
