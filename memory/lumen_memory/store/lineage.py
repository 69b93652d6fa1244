"""The versions that a record, or a card that the user reworded, has been through.

A stamp orders two versions, but can't say whether the later was written in sight of the earlier.
Their lineages can. Triggers write them, so that no writer can miss one. They hold no words.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from lumen_memory.store.connection import Store
from lumen_memory.store.schema import LINEAGE_LENGTH

Stamped = Mapping[str, Any]  # a row, with its `seq` and `origin`


class Version(NamedTuple):
    seq: int
    origin: str
    # Copies of one home share stamps, so each write draws this at random. It is empty if the row
    # came without a lineage: from an earlier release, a backup or an archive.
    nonce: str
    automatic: int  # Echo wrote it by itself, as when a repeating reminder moves on


@dataclass(frozen=True)
class Lineage:
    versions: frozenset[Version]

    def __contains__(self, version: Version) -> bool:
        return any(
            version[:2] == own[:2] and (version.nonce == own.nonce or "" in (version[2], own[2]))
            for own in self.versions
        )

    def of_row(self, row: Stamped) -> Version:
        stamp = row["seq"], row["origin"]
        return max((v for v in self.versions if v[:2] == stamp), default=Version(*stamp, "", 0))

    def reaches(self, row: Stamped) -> bool:
        """Whether it goes back far enough to hold the row, had the row been among its versions."""
        if not self.versions:
            return False
        oldest = min(self.versions)
        is_whole = bool(oldest.nonce) and len(self.versions) < LINEAGE_LENGTH
        return is_whole or bool(oldest.seq < row["seq"])

    def is_automatic_since(self, other: "Lineage") -> bool:
        """Whether no person has changed it since the two parted."""
        own = [version for version in self.versions if version not in other]
        return bool(own) and all(version.automatic for version in own)


def lineage_of(store: Store, ref: str) -> Lineage:
    rows = store.query("select seq, origin, nonce, automatic from lineages where ref = ?", [ref])
    return Lineage(frozenset(Version(*row) for row in rows))


def set_lineage(store: Store, ref: str, versions: Iterable[Version]) -> None:
    """Call it in a transaction."""
    given = set(versions)
    drawn = {version[:2] for version in given if version.nonce}
    kept = sorted(version for version in given if version.nonce or version[:2] not in drawn)
    store.query("delete from lineages where ref = ?", [ref])
    for version in kept[-LINEAGE_LENGTH:]:
        store.query("insert or replace into lineages values (?, ?, ?, ?, ?)", [ref, *version])
