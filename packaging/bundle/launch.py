"""This is the bundle's entry point."""

import os
import sys

from muniment.app.cli.main import main

if sys.platform == "linux":
    # The loader has read this already. Left as it is, git and ssh would load the bundle's libraries for their own.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

main()
