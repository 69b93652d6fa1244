"""What is known of a turn, and what has been decided about its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from lumen_common import Cancelled, Language, never, say
from lumen_memory.store import Entry
from lumen_mind.dialogue.snippets import Snippet
from lumen_mind.understand import Part, Reading


@dataclass(frozen=True)
class Turn:
    reading: Reading
    language: Language  # to answer in
    now: datetime
    entry: Entry | None = None  # None off the record, when nothing may be kept
    aside: bool = False
    speaker: str | None = None  # None is the owner
    cancelled: Cancelled = never
    by_link: bool = False  # it came over Wyoming, which has no credentials
    no_room: bool = False  # it has no entry because the disk would not take one

    @property
    def text(self) -> str:
        return self.reading.text

    def say(self, key: str, /, **values: object) -> str:
        return say(self.language, key, **values)

    def cannot_keep(self, key: str = "privacy.cannot_keep") -> str:
        """Why a turn with no entry changes nothing. `key` is the wording for off the record."""
        return self.say("privacy.no_room" if self.no_room else key)


@dataclass(frozen=True)
class Call:
    """One use of a tool, for the log and `/why`."""

    tool: str
    arguments: str
    result: str
    failed: bool = False


@dataclass(frozen=True)
class Question:
    """What Echo has asked. Only the next turn can answer it, and a plain no withdraws it.

    `on_answer` gets the part that is a yes, for `confirm`, or else the part that is an `answer`.
    If it returns None, the turn is handled as if nothing had been asked.
    """

    cue: Literal["confirm", "when", "what", "which"]
    on_answer: Callable[[Part, Turn], "Answer | None"]
    on_refusal: Callable[[Turn], "Answer"] | None = None


@dataclass
class Answer:
    """Either `say`, the whole reply, or what the chat model is to answer from."""

    did: str  # what the turn was taken for, as `chat --jsonl` reports it
    say: str = ""
    snippets: list[Snippet] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)  # its results, which writing must include
    question: Question | None = None
    cue: str = ""  # tells the reader what a next turn may lean on: `schedule`, `list`, `sum`…
    asked: Reading | None = None  # what the chat model answers, after `say` if there is one
    on_reply: Callable[[str], None] | None = None  # is given the reply, once that is complete
