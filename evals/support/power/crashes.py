"""Replays a log of disk.c, and builds what a power cut could leave at any point of it.

Only what POSIX promises is safe: a file's content once the file is synced, and a name once its
folder is. A rename is whole or absent, and is safe once the folder that it leads to is synced.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

SECTOR = 512
_CHANCES = (0.0, 0.5, 0.5, 0.9, 1.0)  # that a change is kept; each cut draws its own

Files = dict[str, bytes | None]  # by path, and None for a folder


@dataclass(frozen=True)
class Step:
    kind: str
    inode: int
    place: int  # an offset, a size, or the folder that a name is in
    source: int  # the folder that a rename leaves
    content: bytes

    @property
    def mark(self) -> Any:
        return json.loads(self.content)


def read_log(path: Path) -> list[Step]:
    steps = []
    with path.open("rb") as log:
        while line := log.readline().split():
            inode, place, source, size = map(int, line[1:])
            steps.append(Step(line[0].decode(), inode, place, source, log.read(size)))
    return steps


@dataclass(eq=False)
class _File:
    synced: bytes = b""
    unsynced: list[Step] = field(default_factory=list)

    def content(self, random: Random, chance: float) -> bytes:
        if not self.unsynced:
            return self.synced
        content = bytearray(self.synced)
        for step in self.unsynced:
            kept = random.random() < chance
            if step.kind == "resize" and kept:
                content = content[: step.place].ljust(step.place, b"\0")
            elif step.kind == "write" and kept:
                _write(content, step.place, step.content)
            elif step.kind == "write" and chance and random.random() < 0.5:
                _tear(content, step, random)
        return bytes(content)


class _Folder:
    """Its names are in the disk's one table, since a rename changes two folders at once."""


_Node = _File | _Folder
_Names = dict[tuple[_Node, str], _Node | None]


def _write(content: bytearray, at: int, written: bytes) -> None:
    content.extend(bytes(max(0, at - len(content))))
    content[at : at + len(written)] = written


def _tear(content: bytearray, step: Step, random: Random) -> None:
    """The file grows to hold it, and each sector's share is then old, new or noise."""
    start, end = step.place, step.place + len(step.content)
    content.extend(bytes(max(0, end - len(content))))
    for sector in range(start - start % SECTOR, end, SECTOR):
        first, last = max(sector, start), min(sector + SECTOR, end)
        if (fate := random.random()) < 0.6:
            content[first:last] = step.content[first - start : last - start]
        elif fate < 0.75:
            content[first:last] = random.randbytes(last - first)


class Disk:
    """The first step of its log is a sync of the root."""

    def __init__(self, root: int) -> None:
        self._root = _Folder()
        self._nodes: dict[int, _Node] = {root: self._root}
        self._changes: list[_Names] = []
        self._unsynced: dict[int, _Node] = {}  # a change's number, and the folder that it awaits

    def take(self, step: Step) -> None:
        if step.kind in ("create", "mkdir"):
            self._nodes[step.inode] = _File() if step.kind == "create" else _Folder()
        node = self._nodes.get(step.inode)
        if step.kind in ("create", "mkdir", "unlink", "rename"):
            folder = self._nodes[step.place]
            old, _, name = step.content.decode().rpartition("/")
            change: _Names = {(self._nodes[step.source], old): None} if old else {}
            self._unsynced[len(self._changes)] = folder
            self._changes.append(change | {(folder, name): None if step.kind == "unlink" else node})
        elif step.kind == "sync":
            self._sync(self._nodes[step.inode])
        elif isinstance(node, _File):
            node.unsynced.append(step)

    def sync_all(self) -> None:
        for node in self._nodes.values():
            self._sync(node)

    def whole(self) -> Files:
        return self._files(Random(), 1.0, 1.0)

    def after_a_cut(self, random: Random) -> Files:
        return self._files(random, random.choice(_CHANCES), random.choice(_CHANCES))

    def _sync(self, node: _Node) -> None:
        if isinstance(node, _File):
            node.synced, node.unsynced = node.content(Random(0), 1.0), []
        else:
            self._unsynced = {n: at for n, at in self._unsynced.items() if at is not node}

    def _files(self, random: Random, of_names: float, of_writes: float) -> Files:
        names: _Names = {}
        for n, change in enumerate(self._changes):
            if n not in self._unsynced or random.random() < of_names:
                names |= change

        def under(folder: _Node, path: str) -> Iterator[tuple[str, bytes | None]]:
            for (parent, name), node in names.items():
                if parent is folder and isinstance(node, _File):
                    yield path + name, node.content(random, of_writes)
                elif parent is folder and node:
                    yield path + name, None
                    yield from under(node, f"{path}{name}/")

        return dict(under(self._root, ""))
