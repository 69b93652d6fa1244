"""What the readers of all formats yield, and what an import reports."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from lumen_common.errors import EchoError
from lumen_common.text import counted
from lumen_memory.store import Role, Span

MAX_LISTED_PROBLEMS = 50
Raw = TypeVar("Raw")


@dataclass(frozen=True)
class Turn:
    role: Role
    text: str
    at: datetime
    speaker: str | None = None
    conversation: str | None = None  # unique only within its file
    source_id: str | None = None
    # From Echo's own exports: the id, where the rest no longer gives it, and what to mask.
    entry: str | None = None
    forgotten: tuple[Span, ...] = ()
    shared: bool = False  # an equal turn in another conversation is this one, before a fork


@dataclass(frozen=True)
class Chat:
    """Comes before the turns of another assistant's conversation."""

    conversation: str
    title: str
    assistant: str


@dataclass(frozen=True)
class Text:
    name: str
    title: str
    text: str
    at: datetime | None
    path: str | None = None  # of its file, unless that was uploaded or in a zip
    unique_name: bool = False  # whatever has this name is a version of it


@dataclass(frozen=True)
class FactRow:
    subject: str
    relation: str
    value: str
    at: datetime | None = None
    # From Echo's own exports: the fact that the row shows, and the turn that it came from.
    fact: str | None = None
    turn: str | None = None


@dataclass(frozen=True)
class Calendar:
    name: str
    text: str


@dataclass(frozen=True)
class ArchivedRow:
    table: str
    row: dict[str, Any]
    learned: bool = False


@dataclass(frozen=True)
class Skipped:
    reason: str


@dataclass(frozen=True)
class Remark:
    text: str


@dataclass(frozen=True)
class LeftOut:
    """Parts of a file that its reader passes over on purpose."""

    noun: str
    count: int = 1


Item = Turn | Chat | Text | FactRow | Calendar | ArchivedRow | Skipped | Remark | LeftOut


@dataclass
class Report:
    name: str
    formats: list[str] = field(default_factory=list)
    batch: str | None = None  # what `undo_import` takes; None if nothing was added
    added: Counter[str] = field(default_factory=Counter)  # by noun: turn, fact, document…
    known: int = 0
    forgotten: int = 0
    replaced: int = 0
    skipped: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    unlisted: int = 0  # problems beyond those listed
    problems: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    error: str | None = None  # why reading stopped; what came before it is kept

    def warn(self, problem: str) -> None:
        if problem in self.problems:
            return
        if len(self.problems) < MAX_LISTED_PROBLEMS:
            self.problems.append(problem)
        else:
            self.unlisted += 1

    def close(self) -> None:
        """Lists what was only counted so far."""
        if self.unlisted:
            self.problems.append("Only the first problems are listed.")
        if self.left_out.total():
            self.problems.append(f"Left out: {counted(self.left_out)}.")

    def skip(self, problem: str) -> None:
        self.skipped += 1
        self.warn(problem)

    def summary(self, dry_run: bool = False) -> str:
        parts = [f"{'would add' if dry_run else 'added'} {counted(self.added)}"]
        others = {
            "already known": self.known,
            "forgotten earlier and left out": self.forgotten,
            "in place of an older version, which is kept": self.replaced,
            "skipped": self.skipped,
        }
        parts += [f"{count:,} {label}" for label, count in others.items() if count]
        formats = f" ({', '.join(self.formats)})" if self.formats else ""
        return f"{self.name}{formats}: {'; '.join(parts)}."


def each_record(
    records: Iterable[tuple[str, Raw]], read: Callable[[Raw], Iterable[Item]]
) -> Iterator[Item]:
    """Reads (place, record) pairs, so that a bad record costs only itself."""
    for place, record in records:
        try:
            for item in read(record):
                yield Skipped(f"{place}, {item.reason}") if isinstance(item, Skipped) else item
        except (ValueError, EchoError) as error:
            yield Skipped(f"{place}: {str(error).rstrip('.')}.")
        except (TypeError, AttributeError, LookupError, OverflowError, RecursionError):
            yield Skipped(f"{place}: it is not laid out as this format's records are.")
