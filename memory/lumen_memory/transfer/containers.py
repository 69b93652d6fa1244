"""Finds the files in a folder or a zip, and names those that are not read."""

import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO

from lumen_common.errors import InputError
from lumen_common.text import encoding_of
from lumen_memory.transfer.items import Remark, Skipped
from lumen_memory.transfer.source import Source, cleaned

# What reading a file can raise. A zip's member may be damaged, or packed in an unknown way.
READ_ERRORS = (
    OSError,
    EOFError,
    NotImplementedError,
    UnicodeDecodeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)
SUFFIXES = frozenset(".md .markdown .txt .pdf .json .jsonl .csv .tsv .ics .zip".split())
# As ChatGPT and Claude name their chats, and as OpenAI's Privacy Portal does.
_CHAT_EXPORT = re.compile(
    r"conversations(?:-\d+)?\.json|conversations-\d+\.zip|Conversations_.*chatgpt.*\.zip"
)
_PORTAL_FOLDER = "User Online Activity"
_NOT_CONTENT = ("node_modules", "__MACOSX")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_NAMES_LISTED = 10
_MAX_GROWTH, _SMALL_BYTES, _BYTES_A_MEMBER = 100, 20_000_000, 2000

Member = Source | Skipped | Remark


@dataclass
class Allowance:
    """The bytes that a zip may unpack to, with the zips inside it."""

    left: int

    @classmethod
    def of(cls, source: Source) -> "Allowance":
        return cls(_SMALL_BYTES + _MAX_GROWTH * source.size)

    def spend(self, size: int) -> None:
        self.left -= size + _BYTES_A_MEMBER
        if self.left < 0:
            raise InputError(f"It unpacks to over {_MAX_GROWTH} times its size. Unpack it first.")


def file_source(path: Path, name: str, temporary: bool = False) -> Source:
    stat = path.stat()
    modified = datetime.fromtimestamp(max(stat.st_mtime, 86_400)).astimezone()
    if not path.is_file():
        raise InputError("It is not a plain file. Save it to one first.")
    lasting = None if temporary else str(path.resolve())
    return Source(cleaned(name), lambda: path.open("rb"), stat.st_size, modified, lasting)


def is_zip(source: Source) -> bool:
    return source.first_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def folder_members(folder: Path, name: str) -> Iterator[Member]:
    found, others = {}, []
    unread: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unread.append):
        for path in (Path(parent, each) for each in (*folders, *files)):
            if path.is_file():
                found[path.relative_to(folder).as_posix()] = path
            elif path.is_symlink() or not (path.is_dir() and _is_content(path.name)):
                others.append(path.relative_to(folder).as_posix())
        folders[:] = filter(_is_content, folders)
    for error in unread:
        yield Skipped(f"{cleaned(str(error.filename))}: It can't be read: {error.strerror}.")
    chosen, remarks = _chosen(found, others)
    yield from (file_source(found[each], f"{name}/{each}") for each in sorted(chosen))
    yield from remarks


def zip_members(source: Source, allowance: Allowance) -> Iterator[Member]:
    with ExitStack() as stack:
        file = stack.enter_context(source.open())
        if isinstance(file, zipfile.ZipExtFile):  # which unpacks anew at each step back
            packed, file = file, stack.enter_context(SpooledTemporaryFile(_SMALL_BYTES))
            shutil.copyfileobj(packed, file)
        archive = stack.enter_context(zipfile.ZipFile(file))

        def opened(info: zipfile.ZipInfo) -> IO[bytes]:
            if info.flag_bits & _ENCRYPTED:
                raise InputError("It has a password. Unpack the zip, and import the folder.")
            return archive.open(info)

        infos = [info for info in archive.infolist() if not info.is_dir()]
        found = sorted(zip(_names_of(infos), infos, strict=True), key=lambda pair: pair[0])
        chosen, remarks = _chosen(name for name, _ in found)
        found = [(name, info) for name, info in found if name in chosen]
        for _, info in found:
            allowance.spend(info.file_size)
        for name, info in found:
            modified = None
            with suppress(ValueError):
                modified = datetime(*info.date_time).astimezone()
            yield Source(name, partial(opened, info), info.file_size, modified)
        yield from remarks


def _names_of(infos: list[zipfile.ZipInfo]) -> Iterator[str]:
    """Without the flag, a name is in the packer's own encoding, which `zipfile` took for CP437."""
    unmarked = (i for i in infos if not (i.filename.isascii() or i.flag_bits & _UTF8_NAME))
    written = {info: info.filename.encode("cp437", "replace") for info in unmarked}
    encoding = encoding_of(b"\n".join(written.values())) if written else ""
    for info in infos:
        name = written[info].decode(encoding) if info in written else info.filename
        yield cleaned(name).replace("\\", "/")


def _is_content(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_CONTENT


def _chosen(names: Iterable[str], others: Iterable[str] = ()) -> tuple[set[str], list[Remark]]:
    """The files to read, and remarks that name the rest."""
    paths = {name: PurePosixPath(name) for name in names}
    shown = {name: path for name, path in paths.items() if all(map(_is_content, path.parts))}
    # Beside a chat export lie account details, uploads, and the same chats again as HTML.
    chats = {name for name, path in shown.items() if _CHAT_EXPORT.fullmatch(path.name)}
    exports = {paths[name].parent for name in chats}
    exports |= {folder.parent for folder in exports if folder.name == _PORTAL_FOLDER}
    beside = {name for name, path in shown.items() if not exports.isdisjoint(path.parents)} - chats
    chosen = {name for name, path in shown.items() if path.suffix.lower() in SUFFIXES} - beside
    if not chosen:
        raise InputError(f"It holds no file that Echo reads: {', '.join(sorted(SUFFIXES))}.")
    causes = {
        "beside a chat export": beside,
        "hidden, linked, or of a kind that Echo does not read": {*paths, *others} - chosen - beside,
    }
    return chosen, [Remark(f"Left out, as {why}: {_listed(n)}.") for why, n in causes.items() if n]


def _listed(names: set[str]) -> str:
    ordered = sorted(map(cleaned, names))
    kinds = Counter(PurePosixPath(name).suffix or "other" for name in ordered[_NAMES_LISTED:])
    more = (f"{count:,} more {kind}" for kind, count in kinds.most_common())
    return ", ".join([*ordered[:_NAMES_LISTED], *more])
