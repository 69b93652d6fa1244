"""Passages' vectors: a byte a dimension for scoring, and a bit a dimension for scanning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lumen_memory.search.embedder import Vectors
from lumen_memory.search.tables import KINDS
from lumen_memory.store import Store

BLOCK = 64  # passages whose sign bits share a row: about one page of the file


def embedder_number(store: Store, name: str, *, add: bool = False) -> int | None:
    """Stands for the embedder's name in the tables, where 0 is none."""
    names: list[str] = store.local("index_embedders", [])
    if name not in names:
        if not add:
            return None
        names.append(name)
        store.set_local("index_embedders", names)
    return names.index(name) + 1


def packed(vector: Vectors) -> bytes:
    scaled = vector * (127 / max(float(np.abs(vector).max()), 1e-9))
    return bytes(np.rint(scaled).astype(np.int8).tobytes())


def unpacked(blobs: Sequence[bytes]) -> Vectors:
    rows = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]
    return rows


def signs_of(vector: NDArray[np.int8] | Vectors) -> bytes:
    """Padded to whole 64-bit words."""
    return np.packbits(vector > 0).tobytes().ljust(-(-len(vector) // 64) * 8, b"\0")


def put_vectors(store: Store, embedder: int, vectors: Mapping[int, bytes]) -> None:
    """By passage number. Call it inside a transaction."""
    drop_vectors(store, list(vectors))
    changes: dict[int, tuple[int, bytes]] = {}
    for n, vector in vectors.items():
        if kind := store.value(
            "update passages set embedder = ? where n = ? returning kind", [embedder, n]
        ):
            store.query("insert into passage_vectors values (?, ?)", [n, vector])
            changes[n] = KINDS.index(kind) + 1, signs_of(np.frombuffer(vector, np.int8))
    write_signs(store, embedder, changes)


def drop_vectors(store: Store, numbers: Sequence[int]) -> None:
    gone: dict[int, dict[int, tuple[int, bytes]]] = {}
    for n in numbers:
        if old := store.value("delete from passage_vectors where n = ? returning vector", [n]):
            embedder = store.value("select embedder from passages where n = ?", [n])
            gone.setdefault(embedder, {})[n] = 0, signs_of(np.zeros(len(old), np.int8))
    for embedder, changes in gone.items():
        write_signs(store, embedder, changes)


def write_signs(store: Store, embedder: int, changes: Mapping[int, tuple[int, bytes]]) -> None:
    stamp = store.value("select max(stamp) from passage_signs where embedder = ?", [embedder]) or 0
    for block, numbers in groupby(sorted(changes), lambda n: n // BLOCK):
        width = len(next(iter(changes.values()))[1])
        rows = store.query(
            "select kinds, bits from passage_signs where embedder = ? and block = ?",
            [embedder, block],
        )
        kinds, bits = map(bytearray, rows[0] if rows else (bytes(BLOCK), bytes(BLOCK * width)))
        for n in numbers:
            slot = n % BLOCK
            kinds[slot], bits[slot * width : (slot + 1) * width] = changes[n]
        store.query(
            "insert or replace into passage_signs values (?, ?, ?, ?, ?)",
            [embedder, block, stamp + 1, kinds, bits],
        )


@dataclass(frozen=True)
class Distances:
    """In how many signs each passage differs from a query, by passage number."""

    kinds: NDArray[np.uint8]  # 0 where there is no vector
    differing: NDArray[np.uint16]

    def nearest(self, kind: str, count: int, within: NDArray[np.int64] | None = None) -> list[int]:
        """The newest among equals."""
        code = KINDS.index(kind) + 1
        if within is None:
            found = np.flatnonzero(self.kinds == code)
        else:
            found = within[within < len(self.kinds)]
            found = found[self.kinds[found] == code]
        differing = self.differing[found]
        reach = np.searchsorted(np.cumsum(np.bincount(differing)), count)
        close = found[differing <= reach][::-1]
        return list(close[np.argsort(self.differing[close], kind="stable")[:count]].tolist())


class SignScan:
    """The sign bits in memory: read at the first search, and after that only what changed."""

    def __init__(self) -> None:
        self._read_for: tuple[int, int] | None = None
        self._stamp = 0
        self._kinds = np.zeros(0, np.uint8)
        self._bits = np.zeros((0, 0), np.uint64)  # a row for each 64 dimensions

    def distances(self, store: Store, embedder: int, vector: Vectors) -> Distances:
        wanted = np.frombuffer(signs_of(vector), np.uint64)
        self._refresh(store, embedder, len(wanted))
        differing = np.zeros(len(self._kinds), np.uint16)
        for row, word in zip(self._bits, wanted, strict=True):
            differing += np.bitwise_count(row ^ word)
        return Distances(self._kinds, differing)

    def _refresh(self, store: Store, embedder: int, words: int) -> None:
        if self._read_for != (current := (embedder, store.local("index_builds"))):
            self._read_for, self._stamp = current, 0
            self._kinds, self._bits = np.zeros(0, np.uint8), np.zeros((words, 0), np.uint64)
        last = store.value("select max(block) from passage_signs where embedder = ?", [embedder])
        if last is not None and (missing := (last + 1) * BLOCK - len(self._kinds)) > 0:
            self._kinds = np.pad(self._kinds, (0, missing + 16 * BLOCK))
            self._bits = np.pad(self._bits, ((0, 0), (0, missing + 16 * BLOCK)))
        for block, stamp, kinds, bits in store.stream(
            "select block, stamp, kinds, bits from passage_signs where embedder = ? and stamp > ?",
            [embedder, self._stamp],
        ):
            if len(bits) != BLOCK * words * 8 or (block + 1) * BLOCK > len(self._kinds):
                continue  # another model under the same name, or written since `last` was read
            slots = slice(block * BLOCK, (block + 1) * BLOCK)
            self._kinds[slots] = np.frombuffer(kinds, np.uint8)
            self._bits[:, slots] = np.frombuffer(bits, np.uint64).reshape(BLOCK, words).T
            self._stamp = max(self._stamp, stamp)
