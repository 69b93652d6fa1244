"""Cuts what can be searched into passages that the embedding model can take in whole."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from lumen_common.text import HAN, sentences
from lumen_memory.store import MASK, Store, is_current, select_facts, unmasked

PASSAGE_SIZE = 480  # in letters, a hanzi counting as three: about 110 tokens
_HEADING_OR_FENCE = re.compile(r"^(?:(?P<level>#{1,6})[ \t](?P<heading>.+)|(?:```|~~~).*)$", re.M)
_HANZI = re.compile(f"[{HAN}]")
_HEADING_LENGTH = 80

Span = tuple[int, int]


@dataclass(frozen=True)
class Source:
    """A row that search covers."""

    kind: str
    ref: str
    source_id: str
    text: str  # as stored, with its masks
    at: datetime
    role: str | None = None
    speaker: str | None = None
    conversation: str | None = None
    follows: str | None = None  # the turn before this one, or that this fact comes from
    held: str | None = None
    title: str = ""  # a document's: its words count for each of its passages

    @cached_property
    def sections(self) -> list[tuple[Span, str]]:
        """Each with its heading. Only a document has more than one."""
        return (
            list(_sections(self.text)) if self.kind == "document" else [((0, len(self.text)), "")]
        )


def load_source(store: Store, kind: str, ref: str) -> Source | None:
    """None if it is gone, erased, superseded or not for searching."""
    if kind == "fact":
        for fact in select_facts(store, "facts.id = ? and current", [ref]):
            told = (fact.statement, fact.said_at, "user")
            return Source(kind, ref, ref, *told, follows=fact.entry, held=fact.held)
        return None
    if kind == "document" and not is_current(store, ref):
        return None
    table = {"turn": "entries", "card": "cards", "document": "documents"}[kind]
    rows = store.query(f"select * from {table} where id = ?", [ref])
    if not rows or not (row := rows[0])["text"].strip(MASK).strip():
        return None
    if kind == "card":
        conversation = ref.partition(":")[2] if row["level"] == "conversation" else None
        at = datetime.fromisoformat(row["first_at"])
        return Source(kind, ref, ref, row["text"], at, conversation=conversation)
    at = datetime.fromisoformat(row["at"])
    if kind == "document":
        return Source(kind, ref, row["name"], row["text"], at, title=row["title"][:_HEADING_LENGTH])
    if row["kind"] != "turn":
        return None
    said = (row["role"], row["speaker"], row["conversation"], _turn_before(store, row))
    return Source(kind, ref, row["source_id"] or ref, row["text"], at, *said)


def _turn_before(store: Store, entry: sqlite3.Row) -> str | None:
    parent: str | None = entry["parent"]
    for _ in range(8):  # past the tool results and summaries between two turns
        rows = store.query("select kind, parent from entries where id = ?", [parent])
        if not rows or rows[0]["kind"] == "turn":
            return parent
        parent = rows[0]["parent"]
    return None


def cut(source: Source) -> Iterator[tuple[Span, str]]:
    """Each passage's span and text. A document's passages start with their heading."""
    for (start, stop), heading in source.sections:
        for first, last in _pack(source.text[start:stop]):
            span = start + first, start + last
            if body := unmasked(source.text[slice(*span)]).strip():
                yield span, f"{heading}\n{body}".lstrip()


def passage_text(source: Source, span: Span) -> str:
    """What `cut` gave for that span."""
    body = unmasked(source.text[slice(*span)]).strip()
    heading = next((h for (_, stop), h in source.sections if stop >= span[1]), "")
    return f"{heading}\n{body}".lstrip()


def _sections(text: str) -> Iterator[tuple[Span, str]]:
    """Each heading comes after those that it stands under: "Kettle: Descaling"."""
    start, line, in_code = 0, 0, False
    above: dict[int, str] = {}

    def section(stop: int) -> tuple[Span, str]:
        path = ": ".join(above.values())[-_HEADING_LENGTH:]
        return (start, stop), path

    for match in _HEADING_OR_FENCE.finditer(text):
        if not match["heading"]:
            in_code = not in_code
        elif not in_code:
            level = len(match["level"])
            if text[start : match.start()].strip():
                yield section(match.start())
            elif above and level <= max(above):  # a heading with nothing under it is its own text
                yield (line, start), ""
            above = {higher: words for higher, words in above.items() if higher < level}
            above[level] = unmasked(match["heading"]).strip(" \t#\r")[:_HEADING_LENGTH]
            line, start = match.span()
    yield section(len(text)) if text[start:].strip() else ((line, start), "")


def _size(text: str) -> int:
    return len(text) + 2 * len(_HANZI.findall(text))


def _pack(text: str) -> Iterator[Span]:
    """Runs of whole sentences."""
    if _size(text) <= PASSAGE_SIZE:
        yield 0, len(text)
        return
    start = stop = size = 0
    for first, last in _pieces(text):
        more = _size(text[first:last]) + 1
        if size and size + more > PASSAGE_SIZE:
            yield start, stop
            size = 0
        start, stop, size = start if size else first, last, size + more
    if size:
        yield start, stop


def _pieces(text: str) -> Iterator[Span]:
    """Sentences, the overlong ones broken at a space or a comma if they have one."""
    for start, stop in sentences(text):
        while _size(piece := text[start : min(stop, start + PASSAGE_SIZE + 1)]) > PASSAGE_SIZE:
            length = min(PASSAGE_SIZE, len(piece) * PASSAGE_SIZE // _size(piece))
            gap = max(piece.rfind(mark, length // 2, length) for mark in " ，、")
            length = gap + 1 if gap > 0 else length
            yield start, start + length
            start += length
        yield start, stop
