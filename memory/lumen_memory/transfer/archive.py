"""The full archive: a header, every synced row with its stamp, and a last line that counts them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from lumen_common.errors import EchoError, InputError, NewerFormatError, setbacks
from lumen_memory.merge import (
    SKILLS,
    RowChecker,
    adopt_skill,
    merge_rows,
    open_journal,
    pack_skill,
    scan_skills,
)
from lumen_memory.store import FORMAT_VERSION, SYNCED, Store, is_buried
from lumen_memory.transfer.items import ArchivedRow, Item, Report, each_record
from lumen_memory.transfer.source import Source
from lumen_memory.transfer.transcript import json_object

ARCHIVE = "lumen_archive"
_SKILLS = "skills"
_NOUNS = {"entries": "log entry", "tombstones": "erasure"}


def archive_records(store: Store) -> Iterator[dict[str, Any]]:
    with setbacks() as failed:
        open_journal(store)
        left_out = scan_skills(store)
        skills = [row[0] for row in store.query(f"select id from {SKILLS} order by id")]
    if failed:  # an archive is needed most when the disk is failing
        left_out, skills = [f"The skills are left out. {failed[0]}"], []
    yield {ARCHIVE: FORMAT_VERSION} | ({"left_out": left_out} if left_out else {})
    count = 0
    for record in _rows(store, skills):
        count += 1
        yield record
    yield {"rows": count}


def _rows(store: Store, skills: list[str]) -> Iterator[dict[str, Any]]:
    # One moment of the memory, while Echo goes on writing.
    with Store(store.home, or_read_only=True) as snapshot:
        snapshot.query("begin")
        unlearned = {row[0] for row in snapshot.query("select entry from unlearned")}
        for table in SYNCED:
            for row in snapshot.stream(f"select * from {table} order by seq, origin, id"):
                waiting = table == "entries" and row["id"] in unlearned
                yield {"table": table, "row": dict(row)} | ({"unlearned": True} if waiting else {})
    for name in skills:
        if skill := pack_skill(store, name):
            yield {"table": _SKILLS, "row": skill}


def read_archive(source: Source) -> Iterator[Item]:
    lines, ended = source.lines(), False
    version = json_object(next(lines)[1])[ARCHIVE]
    if version not in range(1, FORMAT_VERSION + 1):
        raise NewerFormatError(
            f"The archive has format {version!r:.20}, and this Echo reads up to {FORMAT_VERSION}. "
            "Update Echo."
        )
    count = 0

    def read(line: str) -> Iterator[Item]:
        nonlocal count, ended
        count += 1
        record = json_object(line)
        if "rows" in record:
            ended = record["rows"] < count
        else:
            yield ArchivedRow(str(record["table"]), dict(record["row"]), "unlearned" not in record)

    yield from each_record(lines, read)
    if not ended:
        raise InputError("The archive is incomplete. What it holds was read; export it again.")


def restore(store: Store, rows: Sequence[ArchivedRow], report: Report, dry_run: bool) -> None:
    """Merges as a sync does: the later version wins, and what either side forgot stays erased."""
    for table, group in groupby(rows, lambda archived: archived.table):
        sound = []
        checker = RowChecker(store, table) if table in SYNCED else None
        for archived in group:
            try:
                if checker:
                    checker.checked(archived.row)
                    sound.append(archived)
                elif table == _SKILLS:
                    report.added["skill"] += _restore_skill(store, archived.row, dry_run)
                else:
                    report.skip(f"The memory has no table {table[:40]!r}.")
            except EchoError as error:
                report.skip(str(error))
        if sound:
            _restore_table(store, table, sound, report, dry_run)


def _restore_skill(store: Store, skill: dict[str, Any], dry_run: bool) -> bool:
    if dry_run:
        return bool(skill.get("files")) and not (store.home / _SKILLS / str(skill["id"])).exists()
    open_journal(store)
    scan_skills(store)
    return adopt_skill(store, skill) and bool(skill["files"])


def _restore_table(
    store: Store, table: str, rows: list[ArchivedRow], report: Report, dry_run: bool
) -> None:
    replaced = 0
    if dry_run:
        known = f"select 1 from {table} where id = ?"
        ids = (archived.row["id"] for archived in rows)
        added = sum(not (store.value(known, [each]) or is_buried(store, each)) for each in ids)
    else:
        merged = merge_rows(store, table, [archived.row for archived in rows])
        added, replaced = len(merged.added), len(merged.replaced)
        if table == "entries":  # their facts are in the archive too
            learned = {archived.row["id"] for archived in rows if archived.learned}
            for row in merged.added:
                if row["id"] in learned:
                    store.query("delete from unlearned where entry = ?", [row["id"]])
    report.added[_NOUNS.get(table, table.removesuffix("s"))] += added + replaced
    report.replaced += replaced
    report.known += len(rows) - added - replaced
