"""Finds the files in a folder or a zip."""

import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from lumen_memory._errors import StoreError
from lumen_memory._importing.source import Source, cleaned
from lumen_memory._text_files import encoding_of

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
_CHAT_EXPORT = re.compile(r"conversations(?:-\d+)?\.json")
_NOT_CONTENT = ("node_modules", "__MACOSX")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def file_source(path: Path, name: str) -> Source:
    stat = path.stat()
    modified = datetime.fromtimestamp(max(stat.st_mtime, 86_400)).astimezone()
    if path.is_file():
        return Source(cleaned(name), lambda: path.open("rb"), stat.st_size, modified)
    raise StoreError("It is not a plain file. Save it to one first.")


def is_zip(source: Source) -> bool:
    return source.first_bytes.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def folder_members(folder: Path, name: str) -> list[Source]:
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_is_content, folders)
        for path in (Path(parent, file) for file in files):
            if path.is_file():
                found[f"{name}/{path.relative_to(folder).as_posix()}"] = path
    return [file_source(found[each], each) for each in _chosen(list(found), name)]


def zip_members(source: Source) -> Iterator[Source]:
    with source.open() as file, zipfile.ZipFile(file) as archive:
        found = {_name_of(info): info for info in archive.infolist() if not info.is_dir()}

        def opened(info: zipfile.ZipInfo) -> IO[bytes]:
            if info.flag_bits & _ENCRYPTED:
                raise StoreError("It has a password. Unpack the zip, and import the folder.")
            return archive.open(info)

        for name in _chosen(list(found), ""):
            info, modified = found[name], None
            with suppress(ValueError):
                modified = datetime(*info.date_time).astimezone()
            yield Source(name, partial(opened, info), info.file_size, modified)


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not (name.isascii() or info.flag_bits & _UTF8_NAME):
        with suppress(UnicodeError, StoreError):
            written = name.encode("cp437")  # as `zipfile` assumed; it is the packer's own
            name = written.decode(encoding_of(written))
    return cleaned(name).replace("\\", "/")


def _is_content(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_CONTENT


def _chosen(names: list[str], root: str) -> list[str]:
    paths = {name: PurePosixPath(name.removeprefix(root)) for name in sorted(names)}
    paths = {name: path for name, path in paths.items() if all(map(_is_content, path.parts))}
    # Beside a chat export lie account details, uploads, and the same chats again as HTML.
    chats = {name for name, path in paths.items() if _CHAT_EXPORT.fullmatch(path.name)}
    exports = {paths[name].parent for name in chats}
    chosen = [
        name
        for name, path in paths.items()
        if name in chats or (path.suffix.lower() in SUFFIXES and exports.isdisjoint(path.parents))
    ]
    if not chosen:
        raise StoreError(f"It holds no file that Echo reads: {', '.join(sorted(SUFFIXES))}.")
    return chosen
