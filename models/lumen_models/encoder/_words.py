"""An encoder's table of word vectors, which stays on disk: a turn needs a few of its 250,000 rows.

In the model's file it would take 102 MB of memory, since llama.cpp reads in all that it maps.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_BLOCK_WEIGHTS = 32
_BLOCK = np.dtype([("step", "<f2"), ("steps", "i1", _BLOCK_WEIGHTS)])  # llama.cpp's Q8_0


class WordTable:
    def __init__(self, path: Path, width: int) -> None:
        self._row_bytes = width // _BLOCK_WEIGHTS * _BLOCK.itemsize
        self._file = os.open(path, os.O_RDONLY)

    def vectors(self, ids: Sequence[int]) -> NDArray[np.float32]:
        size = self._row_bytes
        blocks = np.frombuffer(b"".join(os.pread(self._file, size, i * size) for i in ids), _BLOCK)
        weights: NDArray[np.float32] = blocks["steps"] * blocks["step"].astype(np.float32)[:, None]
        return weights.reshape(len(ids), -1)
