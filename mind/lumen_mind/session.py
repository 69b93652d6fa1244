"""All that Echo holds of a conversation outside the store. Forgetting replaces it whole."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from lumen_memory.store import Entry
from lumen_mind.dialogue import Answer, Question, Snippet, Trace, Turn
from lumen_mind.tools import ToolMemory
from lumen_mind.understand import context_after

_OPEN_FOR_S = 300


@dataclass(frozen=True)
class Consent:
    """A question about privacy. Neither it nor its answer is logged."""

    on_yes: Callable[[Turn], "Private"]
    on_no: Callable[[Turn], "Private"]
    unless_refused: bool = False  # any other turn counts as a yes, and is then handled


@dataclass(frozen=True)
class Private:
    """What came of a turn that may not be logged as it is."""

    did: str
    say: str = ""
    consent: Consent | None = None
    afresh: bool = False  # what is held of the talk must go
    go_on: Turn | None = None  # is then handled as an ordinary turn


@dataclass
class Session:
    speaker: str | None = None  # None is the owner
    last_reply: Entry | None = None  # None if it was not logged
    being_spoken: Entry | None = None
    last_words: str = ""  # of Echo's
    last_snippets: list[Snippet] = field(default_factory=list)  # behind them
    tools: ToolMemory = field(default_factory=ToolMemory)
    trace: Trace | None = None
    in_crisis: int = 0  # turns since the user spoke of harming themselves
    _question: Question | Consent | None = None
    _cue: str = ""
    _asked_at: float = 0.0
    _by_link: bool = False

    def turn_to(self, by_link: bool) -> None:
        """What was asked at the desk can't be answered over the link, nor the other way round."""
        if by_link != self._by_link:
            self._by_link, self.last_words = by_link, ""
            self.hold(None)

    def hold(self, question: Question | Consent | None = None, cue: str = "") -> None:
        """Opens the one question, in place of any other."""
        self._question, self._asked_at = question, time.monotonic()
        self._cue = (
            "confirm" if isinstance(question, Consent) else question.cue if question else cue
        )

    def follow(self, answer: Answer, words: str) -> None:
        self.hold(answer.question, answer.cue)
        self.last_words, self.last_snippets = words, answer.snippets

    @property
    def question(self) -> Question | Consent | None:
        return self._question if self._is_fresh else None

    @property
    def cue(self) -> str:
        return self._cue if self._is_fresh else ""

    def context(self, text: str) -> str:
        """What the reader is told beside this text."""
        return context_after(self.cue, self.last_words, text)

    @property
    def _is_fresh(self) -> bool:
        return time.monotonic() - self._asked_at < _OPEN_FOR_S
