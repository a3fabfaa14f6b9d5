"""This module makes a home folder that is deleted afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from muniment.app.keys.home import Home


@contextmanager
def temporary_home() -> Iterator[Home]:
    with TemporaryDirectory(prefix="muniment-sample-", ignore_cleanup_errors=True) as folder:
        yield Home(Path(folder))
