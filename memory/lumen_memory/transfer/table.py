"""CSV files of facts or of turns, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lumen_common.dates import as_local
from lumen_common.errors import InputError
from lumen_common.text import folded
from lumen_memory.store import USER
from lumen_memory.transfer.cells import from_cell
from lumen_memory.transfer.items import FactRow, Item, LeftOut, each_record
from lumen_memory.transfer.source import Source, cleaned
from lumen_memory.transfer.times import read_time
from lumen_memory.transfer.transcript import read_turn, unread_fields

MAX_CELL_CHARACTERS = 1_000_000
MAX_FACT_CHARACTERS = 1000
_TITLE_LINES = 30
_SYNONYMS = {
    "subject": "who entity 主语 主体 对象 谁",
    "relation": "predicate attribute property 关系 属性 谓语",
    "value": "object 值 宾语 内容",
    "at": "date time timestamp said_at created_at 日期 时间",
}
_COLUMNS = {name: column for column, names in _SYNONYMS.items() for name in names.split()}
_FACT_FIELDS = ("subject", "relation", "value", "at", "current", "fact", "turn", "quote")
_ONESELF = {USER, "the user", "me", "i", "you", "myself", "我", "你", "用户"}


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    columns: list[str]

    @property
    def of_facts(self) -> bool:
        return "relation" in self.columns


def find_header(head: str) -> Header | None:
    """Titles and empty rows may stand above it."""
    for number, line in enumerate(head.split("\n")[:_TITLE_LINES], 1):
        for delimiter in ",;\t":
            columns = _columns(next(csv.reader([line[:2000]], delimiter=delimiter), []))
            if {"relation", "value"} <= set(columns) or {"role", "text", "at"} <= set(columns):
                return Header(number, delimiter, columns)
    return None


def _columns(cells: list[str]) -> list[str]:
    names = [re.sub(r"\W+", "_", folded(cell)).strip("_") for cell in cells]
    return [name if _COLUMNS.get(name) in names else _COLUMNS.get(name, name) for name in names]


def read_table(source: Source, header: Header) -> Iterator[Item]:
    used = ("subject", "relation", "value", "role", "text", "at")
    if twice := [column for column in used if header.columns.count(column) > 1]:
        raise InputError(f"Two columns both give the {twice[0]!r}. Remove or rename one.")
    if (
        header.of_facts
        and "subject" not in header.columns
        and len(set(header.columns) - {"", "at"}) > 2
    ):
        raise InputError("No column says whom the facts are about. Name one `subject`.")
    named = max(place for place, column in enumerate(header.columns, 1) if column)

    def read(cells: list[str]) -> Iterator[Item]:
        if any(cell.strip() for cell in cells[named:]):
            raise ValueError(
                f"it has more cells than the header. Put quotes around one that holds "
                f"{header.delimiter!r}"
            )
        row = {c: from_cell(cell) for c, cell in zip(header.columns, cells, strict=False) if cell}
        return _read_fact(row, "subject" in header.columns) if header.of_facts else read_turn(row)

    above = source.head.split("\n")[: header.line - 1]
    yield LeftOut("title line", sum(bool(line.strip(f' "{header.delimiter}')) for line in above))
    yield from each_record(_rows(source, header), read)


def _rows(source: Source, header: Header) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    with source.text(newline="") as file:
        lines = islice(file, header.line, None)
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        while True:
            place = f"line {header.line + reader.line_num + 1}"
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                raise InputError(
                    f"From {place} on, its quotation marks don't pair up ({error}). Mend that "
                    "and import it again."
                ) from None
            if any(cell.strip() for cell in cells) and _columns(cells) != header.columns:
                yield place, cells


def _read_fact(row: dict[str, str], has_subjects: bool) -> Iterator[Item]:
    if row.get("current", "").strip().lower() in ("false", "no", "0"):
        raise ValueError("it is marked as no longer true")
    row = row if has_subjects else row | {"subject": USER}
    parts = []
    for column in ("subject", "relation", "value"):
        parts.append(" ".join(cleaned(row.get(column, "")).split()))
        if not parts[-1]:
            raise ValueError(f"it has no {column}")
        if len(parts[-1]) > MAX_FACT_CHARACTERS:
            raise ValueError(f"its {column} is over {MAX_FACT_CHARACTERS:,} characters")
    subject = USER if folded(parts[0]).rstrip(".。") in _ONESELF else parts[0]
    at = read_time(row["at"]) if row.get("at", "").strip() else None
    at = at if at is None or at.tzinfo else as_local(at)
    yield FactRow(subject, parts[1], parts[2], at, row.get("fact"), row.get("turn"))
    yield from unread_fields(row, _FACT_FIELDS)
