"""A file to import, on the disk or in a zip, read as a stream."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import dropwhile
from pathlib import PurePosixPath
from typing import IO

from lumen_common.errors import InputError
from lumen_common.text import SAMPLE_BYTES, encoding_of
from lumen_memory.store import MASK

MAX_LINE_CHARACTERS = 50_000_000
HEAD_CHARACTERS = 200_000
_BLOCK_BYTES = 1 << 16
_ASCII = re.compile(rb"[\x01-\x7f]*")
_LONG_ASCII = re.compile(rb"([\x01-\x7f]{4})[\x01-\x7f]+([\x01-\x7f]{4})")


@dataclass
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    size: int
    modified: datetime | None = None
    path: str | None = None  # where it can be found again

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def first_bytes(self) -> bytes:
        with self.open() as file:
            return file.read(SAMPLE_BYTES)

    @cached_property
    def encoding(self) -> str:
        return encoding_of(self._sample())

    def _sample(self) -> bytes:
        """A file may be too large to judge whole, and its ASCII reads the same in any encoding."""
        sample = bytearray()
        with self.open() as file:
            for block in dropwhile(_ASCII.fullmatch, iter(lambda: file.read(_BLOCK_BYTES), b"")):
                sample += _LONG_ASCII.sub(rb"\1\2", block)
                if len(sample) > SAMPLE_BYTES:
                    break
        return bytes(sample)

    @cached_property
    def head(self) -> str:
        text = self.first_bytes.decode(self.encoding, "ignore")[:HEAD_CHARACTERS]
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[IO[str]]:
        try:
            with io.TextIOWrapper(self.open(), self.encoding, newline=newline) as file:
                yield file
        except UnicodeError:
            raise InputError(
                f"It starts as {self.encoding} text, but does not go on so. Save it as UTF-8."
            ) from None

    def lines(self) -> Iterator[tuple[str, str]]:
        """The place and text of each line that is not blank."""
        with self.text() as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"Line {number} is over {len(line):,} characters long.")
                if line := line.lstrip("\ufeff").strip():
                    yield f"line {number}", line

    def refuse_over(self, megabytes: int, what: str) -> None:
        if self.size > megabytes * 1_000_000:
            raise InputError(f"It is over {megabytes} MB, the limit for {what}. Split it.")


def cleaned(text: str) -> str:
    """The same text however it was saved, and one that the store can hold."""
    text = re.sub(f"[\x00\ud800-\udfff{MASK}]", "\ufffd", text.replace("\ufeff", ""))
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", text)).strip()
