import math
from pathlib import Path

import numpy as np
import pytest

from muniment.app.language import loading
from muniment.app.language.model_store import ModelStore
from tests.support.models import INSTALLED, TINY, WORDS, needs_libraries, needs_models, tiny_reader

pytestmark = needs_libraries


def by_the_paper(weights, ids):
    """One score at a time, in double precision, with the exact GELU."""

    def dense(values, name):
        return values @ weights[f"{name}.weight"].T.astype(float) + weights[f"{name}.bias"]

    def norm(values, name):
        standard = (values - values.mean(-1, keepdims=True)) / values.std(-1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def softmax(scores):
        return np.exp(scores) / np.exp(scores).sum()

    gelu = np.vectorize(lambda value: value * (1 + math.erf(value / math.sqrt(2))) / 2)
    states = norm(weights["deberta.embeddings.word_embeddings.weight"][ids], "deberta.embeddings")
    places = norm(weights["deberta.encoder.rel_embeddings.weight"], "deberta.encoder")
    for layer in (f"deberta.encoder.layer.{number}" for number in range(TINY["num_hidden_layers"])):
        query, key, value = (dense(states, f"{layer}.attention.self.{part}_proj") for part in ("query", "key", "value"))
        place_query, place_key = (dense(places, f"{layer}.attention.self.{part}_proj") for part in ("query", "key"))
        mixed = np.zeros_like(query)
        for head in (slice(0, 4), slice(4, 8)):
            for i in range(len(ids)):
                apart = [(j, i - j + TINY["position_buckets"]) for j in range(len(ids))]
                scores = [
                    query[i, head] @ (key[j, head] + place_key[at, head]) + key[j, head] @ place_query[at, head]
                    for j, at in apart
                ]
                mixed[i, head] = softmax(np.array(scores) / math.sqrt(3 * 4)) @ value[:, head]
        states = norm(states + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        widened = gelu(dense(states, f"{layer}.intermediate.dense"))
        states = norm(states + dense(widened, f"{layer}.output.dense"), f"{layer}.output")
    return softmax(dense(gelu(dense(states[0], "pooler.dense")), "classifier"))


@pytest.mark.parametrize("pair", [("red car", "blue bill"), ("car red", "blue bill"), ("doctor " * 9, "red monday")])
def test_the_forward_pass_agrees_with_the_formulas_taken_one_score_at_a_time(tmp_path, pair):
    _, weights = tiny_reader(tmp_path)
    expected = by_the_paper(weights, [WORDS.index(word) for word in " ".join(pair).split()])
    assert loading.reader(ModelStore(tmp_path)).infer(*pair) == pytest.approx(expected[1:], rel=2e-3)


def test_text_longer_than_the_models_reach_is_cut(tmp_path):
    tiny_reader(tmp_path)
    reader = loading.reader(ModelStore(tmp_path))
    assert reader.infer("red " * 500, "car " * 500) == reader.infer("red " * 8, "car " * 8)


@needs_models
def test_the_real_model_tells_contradiction_from_entailment():
    reader = loading.reader(ModelStore(Path(INSTALLED)))
    assert reader.infer("The shop is open.", "The shop is shut.").contradiction > 0.9
    assert reader.infer("A man is eating pizza.", "A man eats something.").entailment > 0.9
