"""Running the `git` program."""

import os
import subprocess

# Set inside a git hook, these would aim our commands at another repository than the one that we name.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE")
# Without a terminal, git, ssh and Git Credential Manager would each open a dialog at every background sync.
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


def run_git(*arguments: str, feed: bytes = b"", timeout: float | None = None) -> bytes:
    """What it prints. Raises as `subprocess.run` does, and also if git fails.

    In a session of its own git cannot prompt, and an interrupt cannot leave a remote's branch locked.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    return subprocess.run(
        ["git", *arguments],
        input=feed,
        capture_output=True,
        check=True,
        env=environment | _NO_PROMPTS | {"LANGUAGE": "en"},
        timeout=timeout,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ).stdout
