"""Sentence embeddings through llama.cpp."""

import threading
from collections.abc import Sequence
from pathlib import Path

import llama_cpp as lib
import numpy as np
from numpy.typing import NDArray

from lumen_models._errors import ModelError
from lumen_models.runtime import Llama

MAX_TOKENS = 128  # all that MiniLM was trained on; longer texts are indexed in passages
_TEXTS_AT_ONCE = 16


class LlamaEmbedder:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self._lock = threading.Lock()
        self._llama = Llama(
            path,
            mapped=True,  # most of the file is the rows of words that are never seen
            embeddings=True,
            kv_unified=True,
            n_ctx=MAX_TOKENS,
            n_batch=MAX_TOKENS,
            n_ubatch=MAX_TOKENS,
            n_seq_max=_TEXTS_AT_ONCE,
            # For a model this small, threads cost more in waiting for each other than they gain.
            n_threads=1,
            n_threads_batch=1,
        )
        if lib.llama_pooling_type(self._llama.context) == lib.LLAMA_POOLING_TYPE_NONE:
            self.close()
            raise ModelError(f"{path} is no embedding model. See `lumen models`.")
        self._width = lib.llama_model_n_embd(self._llama.model)

    def close(self) -> None:
        self._llama.close()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows: list[NDArray[np.float32]] = []
        batch: list[list[int]] = []
        for text in texts:
            tokens = self._llama.tokenize(text[: MAX_TOKENS * 12], framed=True)
            tokens = tokens[:-1][: MAX_TOKENS - 1] + tokens[-1:]
            if len(batch) == _TEXTS_AT_ONCE or sum(map(len, batch)) + len(tokens) > MAX_TOKENS:
                rows += self._run(batch)
                batch = []
            batch.append(tokens)
        rows += self._run(batch) if batch else []
        vectors = np.array(rows, np.float32).reshape(len(rows), self._width)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return vectors

    def _run(self, batch: list[list[int]]) -> list[NDArray[np.float32]]:
        with self._lock:
            if self._llama.memory:
                lib.llama_memory_clear(self._llama.memory, False)
            self._llama.decode(batch, output=True)
            pooled = (
                lib.llama_get_embeddings_seq(self._llama.context, i) for i in range(len(batch))
            )
            return [np.array(row[: self._width], np.float32) for row in pooled]
