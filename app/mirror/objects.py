"""These classes keep a mirror in an S3-compatible bucket or in a plain folder."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from muniment.models.errors import Unavailable

_AT_ONCE = 8
_SILENCE = timedelta(seconds=30)
"""A transfer fails when nothing arrives for this long, and not because it is slow."""
_SLOWEST_BYTES_A_SECOND = 10_000
_SMALL_FILE = 100_000
_CAUSES = (
    (
        r"InvalidCertificate\(\s*(\w+)",
        "its TLS certificate is not accepted ({})",
        "If your organisation issues its own certificates, set AWS_CA_BUNDLE, or ca_bundle in ~/.aws/config.",
    ),
    (
        r"(redirect without LOCATION|AuthorizationHeaderMalformed)",
        "the bucket is in another region ({})",
        "Add ?region=… to the address, or set the region in ~/.aws/config.",
    ),
)
"""Each row holds a pattern from deep in the client's error, what it means, and the remedy."""


class _Objects(ABC):
    remedy: str

    def __init__(self, url: str) -> None:
        self.url = url

    @property
    @abstractmethod
    def _store(self) -> LocalStore | S3Store: ...

    def index(self, folder: str) -> dict[str, str]:
        with self._reaching():
            found = self._store.list_with_delimiter(folder)["objects"]
        return {each["path"]: f"{each['e_tag']} {each['size']}" for each in found}

    def get(self, names: Sequence[str]) -> dict[str, bytes]:
        with self._reaching(), ThreadPoolExecutor(_AT_ONCE) as pool:
            found = zip(names, pool.map(self._get, names), strict=True)
            return {name: data for name, data in found if data is not None}

    def put(self, files: Mapping[str, bytes]) -> None:
        with self._reaching():
            for name, data in files.items():
                self._store_for(len(data)).put(name, data, use_multipart=False)

    def _store_for(self, size: int) -> LocalStore | S3Store:
        return self._store

    def _get(self, name: str) -> bytes | None:
        try:
            return bytes(self._store.get(name).bytes())
        except FileNotFoundError:
            return None

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            said, remedy = str(error).partition("\n\n")[0].replace("\n", " ")[:400], self.remedy
            for pattern, meaning, its_remedy in _CAUSES:
                if found := re.search(pattern, str(error)):
                    said, remedy = meaning.format(found[1]), its_remedy
            raise Unavailable(f"The mirror at {self.url} cannot be reached: {said}.", remedy) from None


class Folder(_Objects):
    remedy = "Check that the folder is mounted and writable. Work goes on here meanwhile."

    def create(self) -> None:
        with self._reaching():
            Path(self.url).mkdir(parents=True, exist_ok=True)

    @cached_property
    def _store(self) -> LocalStore:
        if not Path(self.url).is_dir():
            raise FileNotFoundError("there is no such folder")
        return LocalStore(self.url)


class Bucket(_Objects):
    """The address is `s3://BUCKET/PREFIX`, optionally with `?endpoint=…&region=…`. The AWS profile gives the rest."""

    remedy = "Check the network, the bucket's name and region, and your S3 credentials. Work goes on here meanwhile."

    def create(self) -> None:
        """Do nothing, since only its owner may make a bucket."""

    @cached_property
    def _store(self) -> S3Store:
        return self._connect(_SILENCE)

    def _store_for(self, size: int) -> S3Store:
        """Nothing arrives until an upload has ended, so a large one is allowed a longer silence."""
        upload = timedelta(seconds=size / _SLOWEST_BYTES_A_SECOND)
        return self._store if size <= _SMALL_FILE else self._connect(_SILENCE + upload)

    def _connect(self, silence: timedelta) -> S3Store:
        from muniment.app.mirror.aws import profile

        url, found = urlsplit(self.url), profile()
        config: Any = ({"region": found.region} if found.region else {}) | dict(parse_qsl(url.query))
        if endpoint := config.get("endpoint") or found.endpoint:
            config["aws_endpoint_url_s3"] = endpoint  # Its variable would otherwise outrank the address.
        options: Any = {"allow_http": endpoint.startswith("http://"), "read_timeout": silence, "timeout": "2h"}
        return S3Store(
            url.netloc,
            prefix=url.path.strip("/") or None,
            config=config,
            client_options=options | ({"root_certificate": found.certificates} if found.certificates else {}),
            retry_config={"max_retries": 3, "retry_timeout": _SILENCE},
            credential_provider=found.credential_provider,
        )
