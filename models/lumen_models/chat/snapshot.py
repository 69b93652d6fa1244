"""A model's cache in a file: a checksum, a line that says what it is of, and llama.cpp's bytes."""

import json
import logging
import os
import zlib
from contextlib import suppress
from pathlib import Path

import llama_cpp as lib

MAX_BYTES = 100_000_000  # a few seconds of an SD card's time
_CHECKSUM_BYTES = 4
_SAMPLE_BYTES = 1 << 16
_log = logging.getLogger(__name__)


def describe_maker(weights: Path, layout: str) -> str:
    """All that must be the same for a cache to be of use. Hashing the weights would take longer
    than the cache saves."""
    with weights.open("rb") as file:
        status = os.fstat(file.fileno())
        file.seek(status.st_size // 2)
        sample = zlib.crc32(file.read(_SAMPLE_BYTES))
    library = f"{lib.__version__} {lib.llama_version().decode()}"
    return f"{library} {status.st_size} {status.st_mtime_ns} {sample} {layout}"


def read_snapshot(path: Path, maker: str) -> tuple[list[int], bytes] | None:
    """The tokens and their state, if the file is whole and was made by `maker`."""
    try:
        with path.open("rb") as file:
            checksum, heading = file.read(_CHECKSUM_BYTES), file.readline(MAX_BYTES)
            state = file.read(MAX_BYTES)
        if checksum != _checksum(heading, state):
            return None
        about = json.loads(heading)
    except (OSError, ValueError):
        return None
    return (about["tokens"], state) if about["maker"] == maker else None


def write_snapshot(path: Path, maker: str, tokens: list[int], state: bytes) -> None:
    """Failing costs only a slower start. It needs no fsync, since it has a checksum."""
    heading = json.dumps({"maker": maker, "tokens": tokens}).encode() + b"\n"
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines([_checksum(heading, state), heading, state])
        partial.replace(path)
    except OSError as error:
        _log.debug("can't save %s: %s", path, error)
        with suppress(OSError):
            partial.unlink()


def _checksum(heading: bytes, state: bytes) -> bytes:
    return zlib.crc32(state, zlib.crc32(heading)).to_bytes(_CHECKSUM_BYTES)
