"""Reads records straight from the pages of a damaged SQLite file.

SQLite gives up on a whole table when its root is hurt, and on the whole file when the first page
is. Python has no way into its recovery extension. The layout is that of sqlite.org/fileformat.html.
"""

import os
import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

PAGE = 4096  # SQLite's default, which Echo never changes
_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR = 13, 10, 2
_LOG_HEADER, _FRAME_HEADER = 32, 24
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_UNREADABLE = (IndexError, ValueError, struct.error)

Record = list[Any]


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def read_records(path: Path, wanted: Callable[[Record], bool]) -> Iterator[Record]:
    """Every wanted record that is still whole, in the file and its write-ahead log.

    A page holds one kind of record, so one that is not wanted ends the reading of its page.
    """
    with ExitStack() as files:
        places: dict[int, tuple[BinaryIO, int]] = {}
        if path.exists():
            file = files.enter_context(path.open("rb", buffering=0))
            places = {n + 1: (file, n * PAGE) for n in range(-(-path.stat().st_size // PAGE))}
        if log_of(path).exists():
            log = files.enter_context(log_of(path).open("rb", buffering=0))
            places = _with_log(places, log)

        def page(number: int) -> bytes:
            return _read(*places[number], PAGE) if number in places else b""

        for number in sorted(places):
            for record in _records(page(number), page):
                if not wanted(record):
                    break
                yield record


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    try:
        file.seek(offset)
        return file.read(size)
    except OSError:  # a bad block of the card
        return b""


def _with_log(
    places: dict[int, tuple[BinaryIO, int]], log: BinaryIO
) -> dict[int, tuple[BinaryIO, int]]:
    """Committed frames stand in for their pages. Those of an older log have another salt."""
    salt, pending, last_page = _read(log, 16, 8), {}, 0
    for offset in range(_LOG_HEADER, os.fstat(log.fileno()).st_size, _FRAME_HEADER + PAGE):
        header = _read(log, offset, _FRAME_HEADER)
        if header[8:16] == salt:
            pending[int.from_bytes(header[:4])] = log, offset + _FRAME_HEADER
            if pages_at_commit := int.from_bytes(header[4:8]):
                places |= pending
                pending, last_page = {}, pages_at_commit
    return {n: place for n, place in places.items() if not last_page or n <= last_page}


def _records(content: bytes, page: Callable[[int], bytes]) -> Iterator[Record]:
    if not content or content[0] not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR):
        return
    first = 12 if content[0] == _INDEX_INTERIOR else 8
    cells = min(int.from_bytes(content[3:5]), PAGE // 2)
    for pointer in range(first, first + 2 * cells, 2):
        try:
            yield _decoded(_payload(content, int.from_bytes(content[pointer : pointer + 2]), page))
        except _UNREADABLE:
            continue


def _varint(content: bytes, at: int) -> tuple[int, int]:
    """The number, and the offset after it."""
    number = 0
    for offset in range(at, at + 8):
        number = number << 7 | content[offset] & 0x7F
        if content[offset] < 0x80:
            return number, offset + 1
    return number << 8 | content[at + 8], at + 9


def _payload(content: bytes, at: int, page: Callable[[int], bytes]) -> bytes:
    size, at = _varint(content, at + 4 * (content[0] == _INDEX_INTERIOR))
    most, least = (PAGE - 12) * 64 // 255 - 23, (PAGE - 12) * 32 // 255 - 23
    if content[0] == _TABLE_LEAF:
        most, at = PAGE - 35, _varint(content, at)[1]  # past the rowid
    if size <= most:
        return content[at : at + size]
    here = least + (size - least) % (PAGE - 4)
    here = here if here <= most else least
    payload, link, seen = bytearray(content[at : at + here]), content[at + here :], set()
    while len(payload) < size:
        number = int.from_bytes(link[:4])
        if number in seen or not (link := page(number)):
            raise ValueError("The chain of overflow pages is broken.")
        seen.add(number)
        payload += link[4:]
    return bytes(payload[:size])


def _decoded(payload: bytes) -> Record:
    body, at = _varint(payload, 0)
    header_end, record = body, list[Any]()
    while at < header_end:
        kind, at = _varint(payload, at)
        size = (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else _INTEGER_BYTES.get(kind, 0)
        field, body = payload[body : body + size], body + size
        if kind >= 12:
            record.append(field.decode() if kind % 2 else field)
        elif kind == 7:
            record.append(struct.unpack(">d", field)[0])
        else:
            record.append(int.from_bytes(field, signed=True) if size else _CONSTANTS.get(kind))
    if not record or body != len(payload):
        raise ValueError("The record does not fill its cell.")
    return record
