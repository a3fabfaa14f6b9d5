"""The service takes over the part of its clients' environment that its own jobs need.

An agent's host may start the service with almost no environment, and the sync would then lack its credentials.
"""

import os
from collections.abc import Mapping
from pathlib import Path

_MODELS = "MUNIMENT_MODELS"
_NEEDED = ("AWS_", "SSH_AUTH_SOCK", "GIT_SSH", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_", _MODELS)


def share_environment(environment: Mapping[str, str], folder: Path, *, replace: bool) -> None:
    """Take over the variables that the jobs need. Without `replace`, take only those that the service lacks."""
    for name, value in environment.items():
        if value and name.upper().startswith(_NEEDED) and (replace or name not in os.environ):
            os.environ[name] = str(folder / Path(value).expanduser()) if name == _MODELS else value
