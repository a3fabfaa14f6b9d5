"""These functions find the folders and files in which clients keep their configuration."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from platformdirs import user_config_path

from muniment.models.errors import Refused


def movable(variable: str, usual: str = "") -> Path:
    """Return the path that an environment variable names, or else the usual one below the home folder."""
    return Path(os.environ.get(variable) or Path.home() / usual)


def native_folder(application: str) -> Path:
    """Return the folder of an application that follows each system's own convention."""
    if sys.platform == "darwin":  # There platformdirs heeds XDG_CONFIG_HOME, and these applications do not.
        return Path.home() / "Library" / "Application Support" / application
    return user_config_path(application, appauthor=False, roaming=True)


def unix_folder(application: str, *, on_windows: str) -> Path:
    """Return the folder of an application that uses `~/.config` on macOS as well as on Linux."""
    if sys.platform == "darwin":
        return Path.home() / ".config" / application
    return native_folder(on_windows if sys.platform == "win32" else application)


def opencode_file() -> Path:
    """OpenCode uses `~/.config` on every system, and reads either of two names there."""
    plain = movable("XDG_CONFIG_HOME", ".config") / "opencode" / "opencode.json"
    commented = plain.with_suffix(".jsonc")
    return commented if commented.exists() and not plain.exists() else plain


def cline_file() -> Path:
    data = Path(os.environ.get("CLINE_DATA_DIR") or movable("CLINE_DIR", ".cline") / "data")
    return Path(os.environ.get("CLINE_MCP_SETTINGS_PATH") or data / "settings" / "cline_mcp_settings.json")


def claude_desktop_file() -> Path:
    """The packaged Windows app reads its own copy of the roaming folder."""
    local = os.environ.get("LOCALAPPDATA")
    packaged = sorted(Path(local).glob("Packages/Claude_*/LocalCache/Roaming/Claude")) if local else []
    if len(packaged) > 1:
        raise Refused(
            f"Claude Desktop is installed more than once: {', '.join(map(str, packaged))}.",
            "Remove the copy that you do not use, or add `muniment mcp --agent claude-desktop` to its file by hand.",
        )
    return (packaged[0] if packaged else native_folder("Claude")) / "claude_desktop_config.json"


def path_of_uri(uri: str) -> Path:
    """Return the path that a `file:` URI names. VS Code escapes the colon of a Windows drive."""
    return Path(url2pathname(urlsplit(uri).path.replace("%3A", ":")))
