"""The snippets that the model reads while a message is still being written.

Recall changes as the sentence grows, and a snippet that changes place makes the model read all that
follows it again. So quoted sentences are only ever added, in the order in which they are found.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from string import ascii_letters

from lumen_mind.dialogue import Count, Snippet
from lumen_mind.recall import best_excerpts

_ROOM_TOKENS = 400
_STEP_TOKENS = 56  # read at most, if the sentences allow, before a newer draft has its say
_WORTH_A_WAIT = 0.22  # at Enter: the chance that the answer is in what has not been read
_WORTH_A_DELAY = 0.05  # the same while keys come, since a snippet holds up reading the draft itself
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


class DraftSnippets:
    def __init__(self, count: Count) -> None:
        self._count = count
        self._read: list[Snippet] = []

    def clear(self) -> None:
        self._read = []

    def steps(self, wanted: list[Snippet], *, hurried: bool = False) -> Iterator[list[Snippet]]:
        """The snippets to show, one more each time: all, or if `hurried`, the likely ones."""
        self._drop_if_astray(wanted)
        while self._may_lack_the_answer(wanted, _WORTH_A_DELAY if hurried else 0):
            snippet = max(self._choices(wanted), key=self._worth)
            stale = [at for at, read in enumerate(self._read) if not _serves(read, wanted)]
            if stale and self._size([*self._read, snippet]) > _ROOM_TOKENS:
                del self._read[stale[-1] :]
            else:
                self._read.append(snippet)
                yield self.shown(wanted)

    def keep_only(self, wanted: list[Snippet]) -> None:
        """What deleted words recalled must not go with the message."""
        self._read = list(takewhile(lambda snippet: _serves(snippet, wanted), self._read))

    def retract(self) -> None:
        """Takes back the last step, whose reading was cut off."""
        self._read.pop()

    def shown(self, wanted: list[Snippet]) -> list[Snippet]:
        """Echo's own snippets are short, and a stale one would mislead, so they are never kept."""
        return [*(snippet for snippet in wanted if snippet.own_voice), *reversed(self._read)]

    def settle(self, wanted: list[Snippet]) -> list[Snippet]:
        """For the message as sent: what was read, and more until the answer is likely in it."""
        self._drop_if_astray(wanted)
        if not self._read:
            return wanted
        while self._may_lack_the_answer(wanted, _WORTH_A_WAIT):
            self._read.append(max(self._choices(wanted), key=self._worth))
        return self.shown(wanted)

    def _may_lack_the_answer(self, wanted: list[Snippet], chance: float) -> bool:
        if not (missing := self._missing(wanted)):
            return False
        best = next(snippet for snippet in wanted if not snippet.own_voice)
        return best in missing or sum(snippet.chance for snippet in missing) >= chance

    def _missing(self, wanted: list[Snippet]) -> list[Snippet]:
        read = {(snippet.ref, piece.key) for snippet in self._read for piece in snippet.pieces}
        return [
            snippet.cut_to(unread)
            for snippet in wanted
            if not snippet.own_voice
            and (
                unread := [
                    piece for piece in snippet.pieces if (snippet.ref, piece.key) not in read
                ]
            )
        ]

    def _choices(self, wanted: list[Snippet]) -> list[Snippet]:
        missing = self._missing(wanted)
        too_long = [s for s in missing if not best_excerpts([s], self._count, _STEP_TOKENS)]
        return [*best_excerpts(missing, self._count, _STEP_TOKENS), *too_long]

    def _worth(self, snippet: Snippet) -> float:
        return snippet.chance / self._size([snippet])

    def _size(self, snippets: list[Snippet]) -> int:
        return sum(self._count(snippet.text) + 1 for snippet in snippets)

    def _drop_if_astray(self, wanted: list[Snippet]) -> None:
        if not any(_serves(snippet, wanted) for snippet in self._read):
            self.clear()


def _serves(read: Snippet, wanted: list[Snippet]) -> bool:
    return any(snippet.ref == read.ref and not snippet.own_voice for snippet in wanted)
