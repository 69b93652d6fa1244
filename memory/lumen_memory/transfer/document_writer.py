"""Stores documents. A changed file is a new version, and another file is another document."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from lumen_common.text import digest
from lumen_memory.store import (
    ID_PREFIX,
    MASK,
    NAME,
    TITLE,
    Document,
    Span,
    Store,
    bury,
    digest_of,
    digests_of,
    is_current,
    masked,
    masked_document,
    versions_of,
)
from lumen_memory.transfer.generations import Standing, first_generation, standing
from lumen_memory.transfer.holdings import Holdings
from lumen_memory.transfer.items import Report, Text
from lumen_memory.transfer.revisions import forgotten_in, resembles

# A key of the store's local state: the digest of a file's path, to that of its document's name.
_FILE = "imported_file:"


class _Shelf(NamedTuple):
    """The versions of one document, the latest first."""

    key: str  # the digest of its name
    name: str
    versions: list[Document]


class DocumentWriter:
    def __init__(self, store: Store, report: Report, holdings: Holdings, dry_run: bool) -> None:
        self._store, self._report, self._holdings, self._dry_run = store, report, holdings, dry_run
        self._previewed: set[str] = set()  # digests of texts
        self._filled: set[str] = set()  # the shelves of this import's files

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

    @cached_property
    def _with_paths(self) -> set[str]:
        """The shelves whose file is known by its path."""
        rows = self._store.query("select value from local where key glob ?", [f"{_FILE}*"])
        return {value.strip('"') for (value,) in rows}

    def write(self, given: Text) -> bool:
        """Whether the document is new. Call it in a transaction."""
        store, report, text = self._store, self._report, digest_of(given.text)
        *namesakes, shelf = self._shelves_for(given)
        versions = self._standings(shelf.key)
        copies = [standing(store, each) for each in self._by_digest[1][text]]
        if any(each.forgotten for each in versions + copies):
            report.forgotten += 1
            if not any(each.forgotten for each in copies):
                report.warn(f"{given.name} was forgotten. To import this version, rename it.")
            return False
        rivals = [each.id for each in shelf.versions[:1] or copies if is_current(store, each.id)]
        same = [each for each in rivals if digests_of(each)[1] == text]
        if same or (text in self._previewed and not shelf.versions):
            report.known += 1
            if same:
                self._holdings.hold(same[0])
            for each in (*namesakes, shelf):
                if each.versions and each.versions[0].id in same:  # its file may have moved
                    self._claim(each, given)
            return False
        spans = {span for each in copies for span in each.spans}
        if not (shelf.versions or spans) and any(each.spans for each in versions):
            report.skip(
                f"Part of an earlier {given.name} was forgotten, and that version is gone, so the "
                "part can't be found in this one. Take it out of the file, and rename the file."
            )
            return False
        spans |= {span for each in versions for span in each.spans if span in (NAME, TITLE)}
        cut = (each for each in namesakes if any(MASK in v.text for v in each.versions))
        alike = (each for each in cut if _is_like(given, each))
        if carried := {span for each in (shelf, *alike) for span in _forgotten(given, each)}:
            report.warn(f"What stands in place of the forgotten parts of {given.name} stays out.")
        if shelf.name != given.name and not shelf.versions:
            report.warn(f"{given.name} is another file of a known name, and is {shelf.name} here.")
        report.replaced += bool(shelf.versions)
        self._claim(shelf, given)
        if self._dry_run:
            self._previewed.add(text)
        else:
            self._put(shelf, given, sorted(spans | carried))
        return True

    def _shelves_for(self, given: Text) -> Iterator[_Shelf]:
        """Those of other files of that name, and last the file's own."""
        key = given.path and self._store.local(self._path_key(given.path))
        if key and (versions := versions_of(self._store, key)):
            yield _Shelf(key, versions[0].name, versions)
            return
        path = PurePosixPath(given.name)
        for number in count(1):
            name = given.name
            if number > 1:
                name = f"{name.removesuffix(path.suffix)} ({number}){path.suffix}"
            shelf = _Shelf(digest_of(name), name, versions_of(self._store, digest_of(name)))
            yield shelf
            if given.unique_name or shelf.key == key:
                return
            if shelf.key in self._filled:
                continue
            if not shelf.versions:
                if number == 1 or not any(each.forgotten for each in self._standings(shelf.key)):
                    return
            elif not (given.path and shelf.key in self._with_paths) and _is_like(given, shelf):
                return

    def _standings(self, key: str) -> list[Standing]:
        return [standing(self._store, each) for each in self._by_digest[0][key]]

    def _path_key(self, path: str) -> str:
        return _FILE + digest(f"{self._store.replica} {path!a}")

    def _claim(self, shelf: _Shelf, given: Text) -> None:
        self._filled.add(shelf.key)
        if given.path and not self._dry_run:
            self._store.set_local(self._path_key(given.path), shelf.key)

    def _put(self, shelf: _Shelf, given: Text, spans: list[Span]) -> None:
        store, text, taken = self._store, digest_of(given.text), {v.id for v in shelf.versions}
        # A file that was changed back has the text of a version that is still there.
        ids = (f"{ID_PREFIX}{shelf.key}{text}{n or ''}" for n in count())
        own = next(found for each in ids if (found := standing(store, each).id) not in taken)
        kept = masked(given.text, spans)
        title = given.title if given.title in kept or given.title not in given.text else shelf.name
        at = (given.at or store.clock.now()).isoformat()
        row = {"id": own, "name": shelf.name, "title": title, "text": kept, "at": at}
        store.put("documents", masked_document(row, spans) | {"batch": self._holdings.batch})
        if spans:
            bury(store, own, *spans)
        by_name, by_text = self._by_digest
        by_name[shelf.key].add(first_generation(own))
        by_text[text].add(first_generation(own))


def _is_like(given: Text, shelf: _Shelf) -> bool:
    return resembles(given.text, shelf.versions[0].text)


def _forgotten(given: Text, shelf: _Shelf) -> Iterator[Span]:
    for version in shelf.versions:
        if MASK in version.text:
            latest = None if version is shelf.versions[0] else shelf.versions[0].text
            yield from forgotten_in(given.text, version.text, latest)
