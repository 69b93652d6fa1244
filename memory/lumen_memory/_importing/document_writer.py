"""Stores documents. A changed file replaces the older one, and keeps its forgotten parts out."""

from collections import defaultdict
from functools import cached_property

from lumen_memory._documents import ID_PREFIX, digests_of, document_id, forgotten_in, get_document
from lumen_memory._importing.generations import first_generation, standing, withdraw
from lumen_memory._importing.items import Report, Text
from lumen_memory._log import MASK, Span
from lumen_memory._store import Store
from lumen_memory.forget.tombstones import bury, masked


class DocumentWriter:
    def __init__(self, store: Store, report: Report, batch: str, dry_run: bool) -> None:
        self._store, self._report, self._batch, self._dry_run = store, report, batch, dry_run
        self._previewed: set[str] = set()

    @cached_property
    def _by_digest(self) -> tuple[defaultdict[str, set[str]], defaultdict[str, set[str]]]:
        """Every document that there is or was, by the digest of its name and of its text."""
        by_name: defaultdict[str, set[str]] = defaultdict(set)
        by_text: defaultdict[str, set[str]] = defaultdict(set)
        for (identity,) in self._store.query(
            "select id from documents union select target from tombstones where target glob ?",
            [f"{ID_PREFIX}*"],
        ):
            name, text = digests_of(identity)
            by_name[name].add(first_generation(identity))
            by_text[text].add(first_generation(identity))
        return by_name, by_text

    def write(self, given: Text) -> bool:
        """Whether the document is new. Call it in a transaction."""
        store, report, identity = self._store, self._report, document_id(given.name, given.text)
        (name, text), (by_name, by_text) = digests_of(identity), self._by_digest
        versions = [standing(store, each) for each in by_name[name]]
        copies = [standing(store, each) for each in by_text[text]]
        if any(each.forgotten for each in versions + copies):
            report.forgotten += 1
            if not any(each.forgotten for each in copies):
                report.note(f"{given.name} was forgotten. To import this version, rename it.")
            return False
        own = standing(store, identity)
        older = [found for each in versions if (found := get_document(store, each.id))]
        rivals = older or [found for each in copies if (found := get_document(store, each.id))]
        if identity in self._previewed or any(digests_of(d.id)[1] == text for d in rivals):
            report.known += 1
            return False
        spans: set[Span] = {span for each in copies for span in each.spans}
        if not (older or spans) and any(each.spans for each in versions):
            report.skip(
                f"Part of an earlier {given.name} was forgotten, and that version is gone, so the "
                "part can't be found in this one. Take it out of the file, and rename the file."
            )
            return False
        for old in older:
            if MASK in old.text and (carried := forgotten_in(given.text, old.text)):
                spans |= carried
                report.note(
                    f"What stands in place of the forgotten parts of {given.name} stays out."
                )
        report.replaced += bool(older)
        if self._dry_run:
            self._previewed.add(identity)
            return True
        for old in older:
            withdraw(store, old.id)
        kept = masked(given.text, sorted(spans))
        title = given.title if given.title in kept or given.title not in given.text else given.name
        row = {"id": own.id, "name": given.name, "title": title, "text": kept, "batch": self._batch}
        store.put("documents", row | {"at": (given.at or store.clock.now()).isoformat()})
        if spans:
            bury(store, own.id, *sorted(spans))
        by_name[name].add(identity)
        by_text[text].add(identity)
        return True
