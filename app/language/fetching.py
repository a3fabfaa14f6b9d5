"""This module fetches the models' files. A file takes its name only once it is whole and its hash is right."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from muniment.app.language.model_store import Model, ModelFile, ModelStore
from muniment.models.errors import BadInput, Damaged, Unavailable
from muniment.models.progress import Progress

_CHUNK = 1 << 20


def fetch_models(store: ModelStore, models: Sequence[Model], source: Path | None, progress: Progress) -> None:
    """Fetch the files from Hugging Face, unless `source` names a folder. Files that are already right are kept."""
    done, total = 0, sum(model.size for model in models)
    for model, file in ((each, file) for each in models for file in each.files):
        target = store.folder(model) / file.name
        if not _is(target, file):
            chunks = _read(_find(source, model, file)) if source else _download(model, file)
            for written in _write(target, file, chunks):
                progress(model.name, done + written, total)
        done += file.size
        progress(model.name, done, total)


def _write(target: Path, file: ModelFile, chunks: Iterator[bytes]) -> Iterator[int]:
    """Write one file, and yield how many bytes have been written so far."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(target.name + ".partial")
    try:
        with partial.open("wb") as out:
            for chunk in chunks:
                out.write(chunk)
                if out.tell() > file.size:
                    break
                yield out.tell()
        if not _is(partial, file):
            raise Damaged(f"What arrived as {file.name} is not the published file.", "Try again.")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _download(model: Model, file: ModelFile) -> Iterator[bytes]:
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.errors import HTTPError  # type: ignore[attr-defined]

    url = hf_hub_url(model.repository, file.name, revision=model.revision)
    try:
        with get_session().stream("GET", url, follow_redirects=True, timeout=300) as response:
            yield from response.raise_for_status().iter_bytes(_CHUNK)
    except (HTTPError, ConnectionError) as error:
        why = str(error).partition("\n")[0]
        raise Unavailable(
            f"{model.repository} could not be downloaded ({why}).",
            "Check the connection, or copy the models here and run `muniment models install --from FOLDER`.",
        ) from error


def _find(source: Path, model: Model, file: ModelFile) -> Path:
    """Find a file by its content, so that another model store, a clone or the hub's cache will all do."""
    for path in source.rglob(Path(file.name).name):
        if _is(path, file):
            return path
    raise BadInput(f"{source} holds no {file.name} of {model.repository}.", "Choose a folder that holds both models.")


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            yield chunk


def _is(path: Path, file: ModelFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest() == file.sha256
