"""This module names the folder that holds a workspace, and the files in it."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def default(cls) -> "Home":
        chosen = os.environ.get("MUNIMENT_HOME")
        return cls.at(chosen) if chosen else cls.usual()

    @classmethod
    def usual(cls) -> "Home":
        if sys.platform == "darwin":  # There platformdirs heeds XDG_DATA_HOME, which a shell has and the Dock has not.
            return cls.at("~/Library/Application Support/muniment")
        return cls(user_data_path("muniment", appauthor=False))

    @classmethod
    def at(cls, folder: Path | str) -> "Home":
        """Take a folder as a person or a configuration names it."""
        return cls(Path(folder).expanduser().absolute())

    @property
    def marker(self) -> Path:
        """This file says where the keys are. It is written last, so a workspace exists whole or not at all."""
        return self.path / "workspace.json"

    @property
    def database(self) -> Path:
        return self.path / "memory.db"

    @property
    def vault(self) -> Path:
        return self.path / "reviewer.vault"

    @property
    def key_file(self) -> Path:
        return self.path / "device.key"

    @property
    def unfinished(self) -> Path:
        """This file exists while a workspace is being made, and becomes its marker."""
        return self.path / "workspace.unfinished"

    @property
    def heads_file(self) -> Path:
        return self.path / "heads.json"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def file_backups(self) -> Path:
        """Here are plain copies of instruction files, from before an export or a slimming changed them."""
        return self.path / "file-backups"

    @property
    def replaced(self) -> Path:
        """A restore puts here the workspace that it replaces."""
        return self.path / "replaced"

    def parts(self) -> list[Path]:
        """Return the files that make up the workspace, in the order in which to put them in place."""
        logs = [self.database.with_name(self.database.name + suffix) for suffix in ("-wal", "-shm")]
        return [self.database, *logs, self.vault, self.key_file, self.heads_file, self.marker]

    def is_occupied(self) -> bool:
        """A database that has lost its marker is still somebody's memory, unless it was never finished."""
        return self.has_workspace() or (self.database.exists() and not self.unfinished.exists())

    def has_workspace(self) -> bool:
        return self.marker.exists()
