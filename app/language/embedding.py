"""This module computes sentence embeddings with ONNX Runtime."""

import hashlib
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from muniment.models.review.vectors import SCALE, Vector

_MOST_TOKENS = 256


class Embedder:
    """An embedder turns a text into a vector. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        weights = folder / "onnx" / "model.onnx"
        with weights.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str) -> Vector:
        """Embed one text at a time, so that its vector cannot depend on what it was batched with."""
        encoded = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS))
        given = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        states = self._session.run(None, {name: np.array([given[name]], np.int64) for name in self._inputs})[0]
        mean = states[0].mean(axis=0)
        whole = np.clip(np.rint(mean * SCALE / np.linalg.norm(mean)), -127, 127)
        return bytes(whole.astype(np.int8).data)
