"""The memory as files: a transcript, a full archive, Markdown and CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lumen_common.text import printable
from lumen_memory.browse import speaker_of
from lumen_memory.mirror import IdentityPage, InstructionsPage, ProfilePage, escaped, one_line
from lumen_memory.store import (
    MASK,
    Document,
    Store,
    all_turns,
    conversation_entries,
    current_documents,
    current_facts,
    entry_id,
    get_card,
    identity,
    unmasked,
    without_codes,
)
from lumen_memory.transfer.archive import archive_records
from lumen_memory.transfer.cells import as_cell
from lumen_memory.transfer.generations import first_generation


def transcript(store: Store) -> Iterator[str]:
    return map(_json_line, _turn_records(store))


def _turn_records(store: Store) -> Iterator[dict[str, Any]]:
    used: set[str] = set()
    for turn in all_turns(store):
        record: dict[str, Any] = {"role": turn.role, "text": turn.shown, "at": turn.at.isoformat()}
        if turn.speaker:
            record["speaker"] = turn.speaker
        record |= {"conversation": turn.conversation, "id": turn.id}
        if turn.source_id and turn.source_id not in used:  # two files may have used one id
            record["id"] = turn.source_id
            used.add(turn.source_id)
        original = first_generation(turn.id)
        if original != entry_id(turn.role, without_codes(turn.shown), turn.at, turn.speaker):
            record["entry"] = original
        if spans := [match.span() for match in re.finditer(f"{MASK}+", turn.text)]:
            record["forgotten"] = spans
        yield record


def _json_line(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    # JSON allows these as they are, but terminals obey them, or readers end a line at them.
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def archive(store: Store) -> Iterator[str]:
    return map(_json_line, archive_records(store))


def turns_csv(store: Store) -> Iterator[str]:
    columns = ("at", "role", "speaker", "text", "conversation", "id", "entry", "forgotten")
    return _csv(columns, _turn_records(store))


def facts_csv(store: Store) -> Iterator[str]:
    rows = (
        fact.as_json() | {"at": fact.said_at.isoformat(), "fact": fact.id}
        for fact in current_facts(store)
    )
    return _csv(("subject", "relation", "value", "at", "quote", "fact", "turn"), rows)


def _csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    yield "\ufeff" + ",".join(columns) + "\r\n"  # without the mark, Excel garbles Chinese
    for row in rows:
        values = (row.get(column, "") for column in columns)
        line = io.StringIO()
        # Quoted throughout, so that a spreadsheet that splits at semicolons finds no formula.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(
            as_cell(value if isinstance(value, str) else json.dumps(value)) for value in values
        )
        yield line.getvalue()


def markdown(store: Store) -> Iterator[str]:
    return map(printable, _markdown(store))


def _markdown(store: Store) -> Iterator[str]:
    yield "# Echo's memory\n"
    for page in (IdentityPage(store), InstructionsPage(store), ProfilePage(store)):
        if items := page.items():
            yield f"\n## {page.title}\n"
        for heading, group in groupby(items, lambda item: item.heading):
            yield f"\n#{heading}\n\n" if heading else "\n"
            yield from (f"{item.text}\n" for item in group)
    yield from _section("Conversations", _conversations_as_markdown(store))
    yield from _section("Documents", map(_document_as_markdown, current_documents(store)))


def _section(title: str, parts: Iterator[str]) -> Iterator[str]:
    if first := next(parts, None):
        yield f"\n## {title}\n{first}"
        yield from parts


def _conversations_as_markdown(store: Store) -> Iterator[str]:
    name = identity(store)["name"]
    for (conversation,) in store.query(
        "select conversation from entries where kind = 'turn' group by 1 order by min(epoch)"
    ):
        entries = conversation_entries(store, conversation)
        if not (turns := [entry for entry in entries if entry.kind == "turn" and not entry.erased]):
            continue
        yield f"\n### {turns[0].at:%Y-%m-%d %H:%M}\n"
        if (card := get_card(store, f"conversation:{conversation}")) and card.text:
            yield f"\nSummary: {one_line(card.text)}\n"
        for turn in turns:
            who = one_line(speaker_of(turn, name))
            yield f"\n**{who}** ({turn.at:%H:%M})\n\n{_quoted(turn.shown)}\n"


def _document_as_markdown(document: Document) -> str:
    source = f"{one_line(document.name)}, {document.at:%Y-%m-%d}"
    return f"\n### {one_line(document.title)}\n\n{source}\n\n{_quoted(unmasked(document.text))}\n"


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in escaped(text).splitlines())


FORMATS: dict[str, Callable[[Store], Iterator[str]]] = {
    "transcript": transcript,
    "archive": archive,
    "markdown": markdown,
    "csv": turns_csv,
    "facts-csv": facts_csv,
}
