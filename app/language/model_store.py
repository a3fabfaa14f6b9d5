"""This module lists the models, and says where their files are kept. Importing it loads none of their libraries."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_LIBRARIES = ("huggingface_hub", "onnxruntime", "safetensors", "tokenizers")


class ModelFile(NamedTuple):
    name: str
    size: int
    sha256: str


class Model(NamedTuple):
    repository: str
    revision: str
    job: str
    files: tuple[ModelFile, ...]

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)


EMBEDDING = Model(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "finds what is near in meaning",
    (
        ModelFile("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        ModelFile("onnx/model.onnx", 90_387_606, "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"),
    ),
)
CONTRADICTION = Model(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "tells conflicts from duplicates",
    (
        ModelFile("config.json", 1_053, "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342"),
        ModelFile("tokenizer.json", 8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964"),
        ModelFile("model.safetensors", 283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9"),
    ),
)
MODELS = (EMBEDDING, CONTRADICTION)


@dataclass(frozen=True)
class ModelStore:
    path: Path

    @classmethod
    def of(cls, home: Path) -> "ModelStore":
        chosen = os.environ.get("MUNIMENT_MODELS")
        return cls(Path(chosen).expanduser().absolute() if chosen else home / "models")

    def folder(self, model: Model) -> Path:
        return self.path / model.name

    def holds(self, model: Model) -> bool:
        return all((self.folder(model) / file.name).is_file() for file in model.files)

    def can_run(self, model: Model) -> bool:
        return self.holds(model) and has_libraries()


def has_libraries() -> bool:
    """Say whether the `models` extra is installed."""
    return all(find_spec(name) for name in _LIBRARIES)
