"""The notes that the model reads while a message is still being written.

Recall changes as the sentence grows, and a note that changes place makes the model read all that
follows it again. So quoted sentences are only ever added, in the order in which they are found.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from string import ascii_letters

from lumen_mind.recall import Count, Note
from lumen_mind.recall.excerpts import excerpts

_ROOM_TOKENS = 400
_STEP_TOKENS = 56  # read at most, if the sentences allow, before a newer draft has its say
_WORTH_A_WAIT = 0.22  # at Enter: the chance that the answer is in what has not been read
_WORTH_A_DELAY = 0.05  # the same while keys come, since a note holds up reading the draft itself
_KEYSTROKE = 3  # characters; speech and pastes grow by more


@dataclass(frozen=True)
class Draft:
    text: str
    typed: bool = False  # key by key, so that its last word may be unfinished
    paused: bool = False

    def grown_to(self, text: str) -> "Draft":
        """Several keys come at once when the model was busy, so a typed draft stays typed."""
        return Draft(text, typed=self.typed or abs(len(text) - len(self.text)) <= _KEYSTROKE)

    @property
    def finished(self) -> bool:
        return self.text.rstrip().endswith(tuple(".!?。！？"))

    @property
    def being_typed(self) -> bool:
        return self.typed and not self.paused

    @property
    def query(self) -> str:
        """A word's first few letters already say much, and one or two say nothing."""
        before = self.text.rstrip(ascii_letters)
        stub = len(self.text) - len(before) <= 2 and not before[-1:].isalnum()
        return (before if stub and self.being_typed else self.text).strip()

    @property
    def about_to_be_sent(self) -> bool:
        return self.finished and self.being_typed


class DraftNotes:
    def __init__(self, count: Count) -> None:
        self._count = count
        self._read: list[Note] = []

    def clear(self) -> None:
        self._read = []

    def steps(self, wanted: list[Note], *, hurried: bool = False) -> Iterator[list[Note]]:
        """The notes to show, one more each time: all of them, or if `hurried`, the likely ones."""
        self._drop_if_astray(wanted)
        while self._may_lack_the_answer(wanted, _WORTH_A_DELAY if hurried else 0):
            note = self._next(wanted)
            stale = [at for at, read in enumerate(self._read) if not _serves(read, wanted)]
            if stale and self._size([*self._read, note]) > _ROOM_TOKENS:
                del self._read[stale[-1] :]
            else:
                self._read.append(note)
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
        if self._may_lack_the_answer(wanted, _WORTH_A_WAIT):
            self._read += reversed(self._missing(wanted))
        return self.shown(wanted)

    def _may_lack_the_answer(self, wanted: list[Note], chance: float) -> bool:
        if not (missing := self._missing(wanted)):
            return False
        best = next(note for note in wanted if not note.own_voice)
        return best in missing or sum(note.chance for note in missing) >= chance

    def _missing(self, wanted: list[Note]) -> list[Note]:
        read = {(note.ref, piece.key) for note in self._read for piece in note.pieces}
        return [
            note.cut_to(unread)
            for note in wanted
            if not note.own_voice
            and (unread := [piece for piece in note.pieces if (note.ref, piece.key) not in read])
        ]

    def _next(self, wanted: list[Note]) -> Note:
        missing = self._missing(wanted)
        choices = excerpts(missing, self._count, _STEP_TOKENS) or missing
        return max(choices, key=lambda note: note.chance / self._size([note]))

    def _size(self, notes: list[Note]) -> int:
        return sum(self._count(note.text) + 1 for note in notes)

    def _drop_if_astray(self, wanted: list[Note]) -> None:
        if not any(_serves(note, wanted) for note in self._read):
            self.clear()


def _serves(read: Note, wanted: list[Note]) -> bool:
    return any(note.ref == read.ref and not note.own_voice for note in wanted)
