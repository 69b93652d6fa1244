"""Documents: knowledge from files, kept apart from what the user said.

An id is made of a digest of the name and one of the text. So a tombstone, which holds neither,
still tells whether a file is one that was forgotten.
"""

import hashlib
import re
import sqlite3
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import Self

from lumen_memory._log import MASK, Span
from lumen_memory._store import Store

ID_PREFIX = "doc"
_DIGEST = 14


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    title: str
    text: str
    at: datetime

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> Self:
        at = datetime.fromisoformat(row["at"])
        return cls(row["id"], row["name"], row["title"], row["text"], at)


def get_document(store: Store, identity: str) -> Document | None:
    rows = store.query("select * from documents where id = ?", [identity])
    return Document.from_row(rows[0]) if rows else None


def document_id(name: str, text: str) -> str:
    digests = (hashlib.sha256(part.encode()).hexdigest()[:_DIGEST] for part in (name, text))
    return ID_PREFIX + "".join(digests)


def digests_of(identity: str) -> tuple[str, str]:
    """Of the name, and of the text."""
    both = identity.removeprefix(ID_PREFIX)
    return both[:_DIGEST], both[_DIGEST : 2 * _DIGEST]


def forgotten_in(new: str, old: str) -> set[Span]:
    """Where a new version of a text holds what was forgotten from the old one.

    Only the place and length of that is known. A line is found again by what is left of it;
    failing that, all that now stands in its place goes.
    """
    old_lines, new_lines = old.split("\n"), new.split("\n")
    starts = [0, *(match.end() for match in re.finditer("\n", new))]
    changes = SequenceMatcher(None, old_lines, new_lines).get_opcodes()
    changed = [
        n for tag, _, _, first, last in changes if tag != "equal" for n in range(first, last)
    ]
    kept_lines = {"", *old_lines}
    changed = [n for n in changed if new_lines[n] not in kept_lines]
    unexplained = set(changed)
    spans: set[Span] = set()
    suspects: set[int] = set()
    for _, old_first, old_last, first, last in changes:
        for line in (line for line in old_lines[old_first:old_last] if MASK in line):
            # A mask can cover a line's end, so the match may run on into the next line.
            shape = re.compile(re.escape(line).replace(MASK, ".") + "$", re.S | re.M)
            matches = {n for n in changed if shape.match(new, starts[n])}
            for run in re.finditer(f"{MASK}+", line):
                spans |= {(starts[n] + run.start(), starts[n] + run.end()) for n in matches}
            unexplained -= matches
            recognized = matches and re.search(r"\w{2}", line)  # not by its length alone
            if not recognized and matches.isdisjoint(range(first, last)):
                suspects.update(range(first, last))
    return spans | {(starts[n], starts[n] + len(new_lines[n])) for n in suspects & unexplained}
