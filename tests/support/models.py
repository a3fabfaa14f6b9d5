"""Models for tests: tiny ones made on the spot in the real formats, and the real ones where they are installed."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from muniment.app.language.model_store import CONTRADICTION, EMBEDDING, MODELS, ModelStore, has_libraries

INSTALLED = os.environ.get("MUNIMENT_MODELS")
needs_libraries = pytest.mark.skipif(not has_libraries(), reason="the models extra is not installed")
needs_models = pytest.mark.skipif(
    not (INSTALLED and all(map(ModelStore(Path(INSTALLED)).can_run, MODELS))),
    reason="MUNIMENT_MODELS names no folder filled by `muniment models install`",
)

MEANINGS = ("car automobile vehicle", "invoice bill", "doctor physician", "red", "blue", "monday")
"""The tiny embedder knows these, and nothing else."""
WORDS = ["[UNK]", *" ".join(MEANINGS).split()]
TINY = {
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
    "position_buckets": 32,
    "layer_norm_eps": 1e-7,
    "label2id": {"neutral": 0, "contradiction": 1, "entailment": 2},
}


def tiny_embedder(store):
    """One ONNX node, which looks each word up in a table. Words that mean the same share a direction."""
    table = np.zeros((len(WORDS), len(MEANINGS) + 1), np.float32)
    table[0, -1] = 0.01
    for axis, alike in enumerate(MEANINGS):
        table[[WORDS.index(word) for word in alike.split()], axis] = 1
    table = table.repeat(16, axis=1)  # As in a real model, no one component carries much.

    def value(name, element):
        return _field(1, name) + _field(2, _field(1, _field(1, element)))

    node = _field(1, b"table") + _field(1, b"input_ids") + _field(2, b"states") + _field(4, b"Gather")
    shape = b"".join(_field(1, size) for size in table.shape)
    tensor = shape + _field(2, 1) + _field(8, b"table") + _field(9, table.tobytes())
    ends = _field(11, value(b"input_ids", 7)) + _field(12, value(b"states", 1))
    graph = _field(1, node) + _field(2, b"tiny") + _field(5, tensor) + ends
    folder = _with_tokenizer(ModelStore(store).folder(EMBEDDING))
    (folder / "onnx").mkdir(exist_ok=True)
    (folder / "onnx" / "model.onnx").write_bytes(_field(1, 8) + _field(7, graph) + _field(8, _field(2, 13)))
    return folder


def tiny_reader(store):
    """A DeBERTa of random weights, eight wide. Returns its folder and its weights."""
    from safetensors.numpy import save_file

    dense = {"pooler.dense": (8, 8), "classifier": (3, 8)}
    norms = ["deberta.embeddings", "deberta.encoder"]
    for layer in (f"deberta.encoder.layer.{number}" for number in range(TINY["num_hidden_layers"])):
        dense |= {f"{layer}.attention.self.{part}_proj": (8, 8) for part in ("query", "key", "value")}
        dense |= {f"{layer}.attention.output.dense": (8, 8)}
        dense |= {f"{layer}.intermediate.dense": (12, 8), f"{layer}.output.dense": (8, 12)}
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    shapes = {
        "deberta.embeddings.word_embeddings.weight": (len(WORDS), 8),
        "deberta.encoder.rel_embeddings.weight": (2 * TINY["position_buckets"], 8),
        **{f"{name}.weight": shape for name, shape in dense.items()},
        **{f"{name}.bias": shape[:1] for name, shape in dense.items()},
        **{f"{name}.LayerNorm.{part}": (8,) for name in norms for part in ("weight", "bias")},
    }
    chance = np.random.default_rng(0)
    weights = {
        name: chance.normal(name.endswith("LayerNorm.weight"), 0.4, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    folder = _with_tokenizer(ModelStore(store).folder(CONTRADICTION))
    (folder / "config.json").write_text(json.dumps(TINY))
    save_file(weights, folder / "model.safetensors")
    return folder, weights


def _with_tokenizer(folder):
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def _field(number, value):
    """In the wire format of protocol buffers."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
