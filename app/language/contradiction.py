"""This module runs a DeBERTa-v3 classifier's forward pass in numpy, which spares users a gigabyte of torch.

The architecture is that of He et al., "DeBERTa: Decoding-enhanced BERT with Disentangled Attention" (2021).
"""

import json
import math
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

from muniment.models.review.vectors import Inference

Array: TypeAlias = NDArray[np.float32]

_WORDS = "deberta.embeddings.word_embeddings.weight"


class Reader:
    """A reader says whether one statement entails or contradicts another. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._labels = [config["label2id"][label] for label in Inference._fields]
        # Within half the buckets every distance has a bucket of its own, so none needs the logarithmic ones.
        self._reach: int = config["position_buckets"] // 2
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

        # The vocabulary is two thirds of the file, and stays on the disk.
        self._file = cast(Any, safe_open(folder / "model.safetensors", framework="numpy"))
        names = set(self._file.keys()) - {_WORDS}
        self._weights: dict[str, Array] = {name: self._file.get_tensor(name) for name in names}
        self._layers = [f"deberta.encoder.layer.{number}" for number in range(config["num_hidden_layers"])]
        positions = self._norm(self._weights["deberta.encoder.rel_embeddings.weight"], "deberta.encoder")
        near = positions[self._reach : 3 * self._reach]
        self._positions = {
            layer: (self._project(near, layer, "query"), self._project(near, layer, "key")) for layer in self._layers
        }

    def infer(self, premise: str, hypothesis: str) -> Inference:
        words = self._file.get_slice(_WORDS)
        ids = self._tokenizer.encode((premise, hypothesis), padding=None, truncation=Truncation(self._reach)).ids
        states = self._norm(np.concatenate([words[each : each + 1] for each in ids]), "deberta.embeddings")
        for layer in self._layers:
            attended = self._dense(self._attend(states, layer), f"{layer}.attention.output.dense")
            states = self._norm(states + attended, f"{layer}.attention.output")
            widened = _gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._norm(states + self._dense(widened, f"{layer}.output.dense"), f"{layer}.output")
        chances = _softmax(self._dense(_gelu(self._dense(states[0], "pooler.dense")), "classifier"))
        return Inference(*(float(chances[label]) for label in self._labels))

    def _attend(self, states: Array, layer: str) -> Array:
        """Each score adds content to content, content to position, and position to content."""
        query, key, value = (self._project(states, layer, part) for part in ("query", "key", "value"))
        length = len(states)
        window = slice(self._reach - length + 1, self._reach + length)
        position_query, position_key = (each[:, window].mT for each in self._positions[layer])
        row, column = np.ogrid[:length, :length]
        distance = row - column + length - 1
        scores = query @ key.mT + (query @ position_key)[:, row, distance] + (key @ position_query)[:, column, distance]
        mixed: Array = _softmax(scores / math.sqrt(3 * query.shape[-1])) @ value
        return mixed.swapaxes(0, 1).reshape(states.shape)

    def _project(self, states: Array, layer: str, part: str) -> Array:
        """Return the projected states, indexed by head and then by token."""
        projected = self._dense(states, f"{layer}.attention.self.{part}_proj")
        return projected.reshape(len(projected), self._heads, -1).swapaxes(0, 1)

    def _dense(self, states: Array, name: str) -> Array:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, states: Array, name: str) -> Array:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Array = centred / np.sqrt(np.square(centred).mean(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Array) -> Array:
    """Compute GELU in its tanh form, because numpy has no error function."""
    bent: Array = np.tanh(math.sqrt(2 / math.pi) * values * (1 + 0.044715 * values * values))
    return values * (1 + bent) / 2


def _softmax(scores: Array) -> Array:
    raised: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Array = raised / raised.sum(axis=-1, keepdims=True)
    return shares
