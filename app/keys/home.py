"""The folder that holds a workspace."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def default(cls) -> "Home":
        chosen = os.environ.get("MUNIMENT_HOME")
        return cls(Path(chosen).expanduser().absolute() if chosen else user_data_path("muniment", appauthor=False))

    @property
    def marker(self) -> Path:
        """Says where the device's keys are. It is written last, so a workspace exists whole or not at all."""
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

    def has_workspace(self) -> bool:
        return self.marker.exists()
