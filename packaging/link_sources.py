"""This build hook lets an editable install see the four source folders through links inside the package."""

import os
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LinkSources(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        root = Path(self.root)
        for name in ("app", "ui", "models", "resources"):
            link = root / "packaging/src/muniment" / name
            if link.exists():
                continue
            if os.name == "nt":  # A junction needs no privilege; a symbolic link does.
                subprocess.run(["cmd", "/c", "mklink", "/J", link, root / name], check=True)
            else:
                link.symlink_to(Path("../../..", name))
