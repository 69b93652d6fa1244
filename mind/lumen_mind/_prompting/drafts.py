"""The notes that the model reads while a message is still being written.

Recall changes as the sentence grows, and a note that changes place makes the model read all that
follows it again. So quoted notes are only ever added, in the order in which they are found.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from lumen_memory._words import units
from lumen_mind._prompting.prompt import Count
from lumen_mind._recall.notes import Note

_ROOM_TOKENS = 400
# Chances of holding the answer. Enter waits for an unread note with the first, and once the message
# must be read again anyway, for those with the second too.
_WORTH_A_WAIT, _WORTH_ADDING = 0.1, 0.03
_KEYSTROKE = 3  # characters; speech and pastes grow by more


@dataclass(frozen=True)
class Draft:
    text: str
    typed: bool = False  # key by key, so that its last word may be unfinished
    paused: bool = False

    def grown_to(self, text: str) -> "Draft":
        return Draft(text, typed=abs(len(text) - len(self.text)) <= _KEYSTROKE)

    @property
    def finished(self) -> bool:
        return self.text.rstrip().endswith(tuple(".!?。！？"))

    @property
    def query(self) -> str:
        """A word's first few letters already say much, and one or two say nothing."""
        unfinished = self.typed and not self.paused
        return (re.sub(r"\b[A-Za-z]{1,2}$", "", self.text) if unfinished else self.text).strip()

    @property
    def least_chance(self) -> float:
        """Of a note to read. After a full stop Enter is near, and the message must be read."""
        return _WORTH_A_WAIT if self.finished and self.typed and not self.paused else 0


class DraftNotes:
    def __init__(self, count: Count) -> None:
        self._count = count
        self._read: list[Note] = []

    def clear(self) -> None:
        self._read = []

    def steps(self, wanted: list[Note], least_chance: float = 0) -> Iterator[list[Note]]:
        """The notes to show, with one more each time, until none that is likely is missing."""
        self._drop_if_astray(wanted)
        while missing := [note for note in self._missing(wanted) if note.chance >= least_chance]:
            stale = [at for at, note in enumerate(self._read) if not _serves(note, wanted)]
            while stale and self._size([*self._read, missing[0]]) > _ROOM_TOKENS:
                del self._read[stale.pop() :]
            self._read.append(self._missing(wanted)[0])
            yield self.shown(wanted)

    def keep_only(self, wanted: list[Note]) -> None:
        """What deleted words recalled must not go with the message."""
        self._read = list(takewhile(lambda note: _serves(note, wanted), self._read))

    def retract(self) -> None:
        """Takes back the last step, whose reading was cut off."""
        self._read.pop()

    def shown(self, wanted: list[Note]) -> list[Note]:
        """Echo's own notes are short, and a stale one would mislead, so they are never kept."""
        return [*(note for note in wanted if note.own_voice), *reversed(self._read)]

    def settle(self, wanted: list[Note]) -> list[Note]:
        """For the message as sent: what was read, and what was not if the answer may be in it."""
        self._drop_if_astray(wanted)
        if not self._read:
            return wanted
        missing = self._missing(wanted)
        if any(note.chance >= _WORTH_A_WAIT for note in missing):
            self._read += [note for note in missing if note.chance >= _WORTH_ADDING]
        return self.shown(wanted)

    def _missing(self, wanted: list[Note]) -> list[Note]:
        return [
            note
            for note in wanted
            if not (note.own_voice or any(_serves(read, [note]) for read in self._read))
        ]

    def _size(self, notes: list[Note]) -> int:
        return sum(self._count(note.text) + 1 for note in notes)

    def _drop_if_astray(self, wanted: list[Note]) -> None:
        if not any(_serves(note, wanted) for note in self._read):
            self.clear()


def _serves(read: Note, wanted: list[Note]) -> bool:
    """A note is worded for its question, so an earlier wording will do only if it says as much."""
    words = set(units(f"{read.text} {read.essence}"))
    return any(
        note.ref == read.ref and words.issuperset(units(note.essence or note.text))
        for note in wanted
    )
