"""Each model is loaded once in a process, and only when its files and libraries are there."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from muniment.app.language.model_store import CONTRADICTION, EMBEDDING, ModelStore
from muniment.models.errors import Unavailable

if TYPE_CHECKING:
    from muniment.app.language.contradiction import Reader
    from muniment.app.language.embedding import Embedder

T = TypeVar("T")


def embedder(store: ModelStore) -> "Embedder | None":
    return _load(_embedder, store.folder(EMBEDDING)) if store.can_run(EMBEDDING) else None


def reader(store: ModelStore) -> "Reader":
    return _load(_reader, store.folder(CONTRADICTION))


def _load(build: Callable[[Path], T], folder: Path) -> T:
    try:
        return build(folder)
    except Exception as error:  # The three libraries that read these files share no narrower class of error.
        raise Unavailable(f"The model in {folder} cannot be loaded.", "Run `muniment models install`.") from error


@lru_cache(maxsize=1)
def _embedder(folder: Path) -> "Embedder":
    from muniment.app.language.embedding import Embedder

    return Embedder(folder)


@lru_cache(maxsize=1)
def _reader(folder: Path) -> "Reader":
    from muniment.app.language.contradiction import Reader

    return Reader(folder)
