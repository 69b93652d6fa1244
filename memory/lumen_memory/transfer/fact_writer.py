"""Stores facts from a table, each with an entry of the log as its source."""

from datetime import UTC, datetime
from functools import cached_property

from lumen_common.text import digest, folded
from lumen_memory.store import (
    FACT_SOURCES,
    MASK,
    Entry,
    Fact,
    Store,
    add_entry,
    add_fact,
    current_facts,
    entry_id,
    get_entry,
    get_fact,
    history,
    next_id,
    plain_claim,
    without_codes,
)
from lumen_memory.transfer.generations import first_generation, is_taken, standing
from lumen_memory.transfer.holdings import Holdings
from lumen_memory.transfer.items import FactRow, Report

_NO_TIME = datetime.fromtimestamp(0, UTC)  # a row is the same row whatever its date


def _gist(fact: Fact | FactRow) -> str:
    return "\n".join(" ".join(folded(p).split()) for p in (fact.subject, fact.relation, fact.value))


class FactWriter:
    def __init__(self, store: Store, report: Report, holdings: Holdings, dry_run: bool) -> None:
        self._store, self._report, self._holdings, self._dry_run = store, report, holdings, dry_run
        self._alike: dict[str, dict[str, int]] = {}  # the rows that differ only in their codes

    @cached_property
    def _known(self) -> set[str]:
        return set(map(_gist, current_facts(self._store)))

    def write(self, row: FactRow) -> bool:
        """Whether the fact is new. Call it in a transaction."""
        store, gist = self._store, _gist(row)
        place = standing(store, self._source_id(gist))
        shown = get_fact(store, row.fact) if row.fact else None
        if (earlier := get_entry(store, place.id)) and earlier.batch != self._holdings.batch:
            self._holdings.hold(place.id)
        if gist in self._known or (shown and _gist(shown) == gist):
            self._report.known += 1
            return False
        if place.forgotten or place.spans or (not shown and self._was_forgotten(row)):
            self._report.forgotten += 1
            return False
        if earlier:  # imported before, and superseded since
            self._report.known += 1
            return False
        self._known.add(gist)
        self._report.replaced += bool(shown)
        if self._dry_run:
            return True
        text, at = f"{row.subject} {row.relation} {row.value}", row.at or store.clock.now()
        source = Entry(
            place.id, None, FACT_SOURCES, "note", "user", text, at, batch=self._holdings.batch
        )
        add_entry(store, source)
        same_kind = shown and (shown.subject, shown.relation) == (row.subject, row.relation)
        topic = shown.topic if shown and same_kind else ""
        add_fact(
            store,
            plain_claim(row.subject, row.relation, row.value, topic),
            source,
            how="imported",
            after=history(store, shown)[-1] if shown else None,
            identity=digest(f"fact {place.id}"),
        )
        return True

    def _source_id(self, gist: str) -> str:
        about, _, value = gist.rpartition("\n")
        older, text = entry_id("user", gist, _NO_TIME), f"{about}\n{without_codes(value)}"
        if text == gist or is_taken(self._store, older):  # as earlier releases made it
            return older
        alike = self._alike.setdefault(text, {})
        identity = entry_id("user", text, _NO_TIME, None, alike.setdefault(gist, len(alike)))
        while (source := get_entry(self._store, standing(self._store, identity).id)) and not (
            MASK in source.text or folded(source.text).split() == gist.split()
        ):
            identity = next_id(identity)
        return identity

    def _was_forgotten(self, row: FactRow) -> bool:
        """Whether the row is from an export, of a fact that was forgotten since."""
        if not row.fact or not self._store.value(
            "select 1 from tombstones where target = ?", [row.fact]
        ):
            return False
        if not row.turn:
            return True
        # An undo buries the facts of its turns too, but those may come back.
        turn = standing(self._store, first_generation(row.turn))
        return turn.forgotten or bool(turn.spans) or turn.id == row.turn
