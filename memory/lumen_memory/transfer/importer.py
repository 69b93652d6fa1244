"""Runs one import: reads a file, a folder or a zip, and writes what is new."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from lumen_common.errors import EchoError, InputError
from lumen_common.text import shortened
from lumen_memory.calendars import Tally, import_calendar
from lumen_memory.forget import scrub
from lumen_memory.mirror import refresh_mirror
from lumen_memory.store import Store, in_bulk, new_id
from lumen_memory.transfer.archive import restore
from lumen_memory.transfer.batches import record_import
from lumen_memory.transfer.containers import (
    READ_ERRORS,
    Allowance,
    Member,
    file_source,
    folder_members,
    is_zip,
    zip_members,
)
from lumen_memory.transfer.document_writer import DocumentWriter
from lumen_memory.transfer.fact_writer import FactWriter
from lumen_memory.transfer.formats import read_source
from lumen_memory.transfer.holdings import Holdings
from lumen_memory.transfer.items import (
    ArchivedRow,
    Calendar,
    Chat,
    FactRow,
    Item,
    LeftOut,
    Remark,
    Report,
    Skipped,
    Text,
    Turn,
)
from lumen_memory.transfer.source import Source, cleaned
from lumen_memory.transfer.turn_writer import TurnWriter

# One transaction's worth: few enough that a running Echo never waits long for the lock.
_ITEMS_AT_ONCE = 2000
_CHARACTERS_AT_ONCE = 4_000_000
_MAX_NESTING = 3
_SAMPLES = 5


def import_file(
    store: Store,
    path: Path,
    *,
    name: str | None = None,
    dry_run: bool = False,
    temporary: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Report:
    """Imports a file, a folder or a zip. Call `update_index` afterwards.

    A file that can't be read is the report's `error`; only the memory's own failures raise.
    A `temporary` path, such as an upload's, does not say which file it is.
    """
    report = Report(cleaned(name or path.name))
    writer = _Writer(store, report, dry_run)
    for problem in [] if dry_run else refresh_mirror(store):  # a scrub drops pending edits
        report.warn(problem)
    done = 0
    for chunk in _chunks(_read(path, report, temporary)):
        writer.write(chunk)
        done += len(chunk)
        if progress:
            progress(done)
    report.close()
    if report.skipped and not (report.added.total() or report.known or report.forgotten):
        report.error = report.error or "Nothing in it could be imported."
    if not dry_run:
        scrub(store)
    return report


def _cause(error: Exception) -> str:
    if isinstance(error, EchoError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"It can't be read: {error.strerror}."
    return f"The zip is damaged or cut short ({error}). Download it again."


def _read(path: Path, report: Report, temporary: bool) -> Iterator[Item | None]:
    """None marks the start of a file."""
    try:
        if path.is_dir():
            yield from _read_members(folder_members(path, report.name), report, 1)
        else:
            yield from _read_file(file_source(path, report.name, temporary), report, 0)
    except (EchoError, *READ_ERRORS) as error:
        report.error = _cause(error)


def _read_file(
    source: Source, report: Report, depth: int, allowance: Allowance | None = None
) -> Iterator[Item | None]:
    if is_zip(source):
        if depth >= _MAX_NESTING:
            raise InputError("Its zips lie too deep in one another. Unpack it.")
        allowance = allowance or Allowance.of(source)
        yield from _read_members(zip_members(source, allowance), report, depth + 1, allowance)
        return
    form, items = read_source(source)
    if form and form not in report.formats:
        report.formats.append(form)
    yield None
    yield from items


def _read_members(
    members: Iterable[Member], report: Report, depth: int, allowance: Allowance | None = None
) -> Iterator[Item | None]:
    for member in members:
        if not isinstance(member, Source):
            yield member
            continue
        name = member.name.removeprefix(f"{report.name}/")
        try:
            for item in _read_file(member, report, depth, allowance):
                yield Skipped(f"{name}, {item.reason}") if isinstance(item, Skipped) else item
        except (EchoError, *READ_ERRORS) as error:
            yield Skipped(f"{name}: {_cause(error)}")


def _chunks(items: Iterable[Item | None]) -> Iterator[list[Item | None]]:
    chunk: list[Item | None] = []
    characters = 0
    for item in items:
        chunk.append(item)
        text = item.row.get("text") if isinstance(item, ArchivedRow) else getattr(item, "text", "")
        characters += len(text) if isinstance(text, str) else 0
        if len(chunk) == _ITEMS_AT_ONCE or characters > _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


class _Writer:
    def __init__(self, store: Store, report: Report, dry_run: bool) -> None:
        self._store, self._report, self._dry_run = store, report, dry_run
        self._batch = new_id()[:8]
        self._holdings = Holdings(self._batch)
        self._turns = TurnWriter(store, report, self._holdings, dry_run)
        self._documents = DocumentWriter(store, report, self._holdings, dry_run)
        self._facts = FactWriter(store, report, self._holdings, dry_run)

    def write(self, chunk: list[Item | None]) -> None:
        store, report = self._store, self._report
        archived = [item for item in chunk if isinstance(item, ArchivedRow)]
        restore(store, archived, report, self._dry_run)
        before = report.added.total()
        with nullcontext() if self._dry_run else in_bulk(store):
            for item in chunk:
                self._write(item)
            self._turns.flush()
            if report.added.total() > before and not report.batch and not self._dry_run:
                record_import(store, self._batch, report.name)
                report.batch = self._batch
            if report.batch:  # a file that adds nothing is no import, and holds nothing
                self._holdings.save(store)

    def _write(self, item: Item | None) -> None:
        match item:
            case None:
                self._turns.next_file()
            case Chat():
                self._turns.expect(item)
            case Turn() if self._turns.write(item):
                self._added("turn", f"{item.at:%Y-%m-%d} {item.speaker or item.role}: {item.text}")
            case Text() if self._documents.write(item):
                self._added("document", f"{item.name}: {item.title}")
            case FactRow() if self._facts.write(item):
                self._added("fact", f"{item.subject} · {item.relation} · {item.value}")
            case Calendar():
                self._write_calendar(item)
            case Skipped():
                self._report.skip(item.reason)
            case Remark():
                self._report.warn(item.text)
            case LeftOut():
                self._report.left_out[item.noun] += item.count

    def _added(self, noun: str, sample: str) -> None:
        self._report.added[noun] += 1
        if len(self._report.samples) < _SAMPLES:
            self._report.samples.append(shortened(sample[:1000], 100))

    def _write_calendar(self, calendar: Calendar) -> None:
        report, tally = self._report, Tally()
        try:
            added, problems = import_calendar(
                self._store, calendar.name, calendar.text, self._batch, self._dry_run, tally
            )
        except EchoError as error:
            if isinstance(error.__cause__, sqlite3.Error):
                raise  # the memory failed, and not the file
            report.skip(str(error))
            return
        report.added["event"] += added
        report.known += len(tally.known)
        report.replaced += tally.replaced
        report.forgotten += tally.forgotten
        report.skipped += tally.left_out
        for digest in tally.known:
            self._holdings.hold(digest)
        for problem in problems:
            report.warn(problem.removeprefix(f"{report.name}: "))
