"""Mem0 behind the same line protocol as the others. It runs in an environment of its own.

Search is dense only, with the embedding model that Muniment uses. The bulk load stores random unit vectors: an
exhaustive search costs the same whatever they hold.
"""

import json
import os
import sys
import uuid

import numpy
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory

MODEL, DIMENSIONS = "Xenova/all-MiniLM-L6-v2", 384
USER = {"user_id": "speed"}


def open_memory() -> Memory:
    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS)
    vectors = {"path": os.environ["MEM0_DIR"] + "/vectors", "on_disk": True, "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL, "embedding_dims": DIMENSIONS}},
            "vector_store": {"provider": "qdrant", "config": vectors},
            "llm": {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}},
        }
    )
    memory.vector_store._bm25_encoder = False
    return memory


def load(memory: Memory, texts: list[str]) -> None:
    vectors = numpy.random.default_rng(0).normal(size=(len(texts), DIMENSIONS))
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    payloads = [{"data": text, **USER} for text in texts]
    memory.vector_store.insert(vectors.tolist(), payloads, [str(uuid.uuid4()) for _ in texts])


def main() -> None:
    memory = open_memory()
    tools = {
        "load": lambda texts: load(memory, texts),
        "add": lambda text: memory.add(text, infer=False, **USER),
        "search": lambda query: memory.search(query, filters=USER, top_k=10, threshold=0),
    }
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            call = request["params"]
            result = tools[call["name"]](**call["arguments"]) if "name" in call else None
            print(json.dumps({"id": request["id"], "result": {"content": result}}), flush=True)


if __name__ == "__main__":
    main()
