"""This module finds an S3 mirror's credentials, region and certificates where the AWS tools keep them.

Nothing here asks a cloud's metadata address unless the user named one, because nobody chose that connection.
"""

import os
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import botocore.session
from botocore.exceptions import BotoCoreError, ClientError

from muniment.models.errors import Unavailable

# The S3 client reads these itself. Unless all the variables of one are set, it would go on to the metadata address.
_CLIENT_SOURCES = (
    ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"),
    ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",),
    ("AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
    ("AWS_METADATA_ENDPOINT",),
)
_FILES = {"AWS_CONFIG_FILE": "~/.aws/config", "AWS_SHARED_CREDENTIALS_FILE": "~/.aws/credentials"}
_ASK_AGAIN_AFTER = timedelta(minutes=10)
_REMEDY = "Run `aws sso login`, or mend ~/.aws/config, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."


class Profile(NamedTuple):
    region: str | None
    endpoint: str
    certificates: bytes | None
    credential_provider: Any
    """It is None where the variables give the credentials."""


def profile() -> Profile:
    """Read the profile that the environment selects. It is kept until a variable or a file changes."""
    variables = tuple(sorted((name, value) for name, value in os.environ.items() if name.startswith("AWS_")))
    files = (Path(os.environ.get(name) or default).expanduser() for name, default in _FILES.items())
    try:
        found = _read(variables, tuple((file, file.stat().st_mtime_ns) for file in files if file.exists()))
        if found.credential_provider:
            found.credential_provider()  # An expired login is named here, where the client would hide the cause.
    except (BotoCoreError, ClientError, OSError, ValueError) as error:
        _read.cache_clear()  # The session would go on failing after a new login.
        raise Unavailable(f"The AWS profile cannot be used: {str(error).strip()[:300].rstrip('.')}.", _REMEDY) from None
    return found


@lru_cache(maxsize=1)
def _read(*_cache_key: object) -> Profile:
    """Keep one session, so that a login helper is not run again at every sync."""
    session = botocore.session.Session()
    session.set_config_variable("defaults_mode", "legacy")  # The mode `auto` asks the metadata address for a region.
    bundle = session.get_config_variable("ca_bundle")
    by_variables = any(all(map(os.environ.get, source)) for source in _CLIENT_SOURCES)
    endpoints = map(os.environ.get, ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"))
    return Profile(
        region=os.environ.get("AWS_REGION") or session.get_config_variable("region"),
        endpoint=next(filter(None, endpoints), None) or session.get_scoped_config().get("endpoint_url", ""),
        certificates=Path(bundle).expanduser().read_bytes() if bundle else None,
        credential_provider=None if by_variables else partial(_current, _credentials(session)),
    )


def _credentials(session: Any) -> Any:
    chain = session.get_component("credential_provider")
    for source in ("iam-role", "container-role"):
        chain.remove(source)
    if (found := session.get_credentials()) is None:
        raise Unavailable("There are no S3 credentials.", _REMEDY)
    return found


def _current(credentials: Any) -> dict[str, Any]:
    frozen = credentials.get_frozen_credentials()
    return {
        "access_key_id": frozen.access_key,
        "secret_access_key": frozen.secret_key,
        "token": frozen.token,
        "expires_at": datetime.now(UTC) + _ASK_AGAIN_AFTER,
    }
