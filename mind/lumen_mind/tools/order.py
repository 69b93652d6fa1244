"""One part of a turn as a tool sees it, and what tools keep in mind between turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeVar

from lumen_common import Language, listed, named
from lumen_common.numbers import ordinal, with_figures
from lumen_common.text import content_words, folded, is_pronoun, terms, units
from lumen_common.times import When, read_time
from lumen_memory.calendars import Occurrence
from lumen_memory.store import Store
from lumen_mind.dialogue import Answer, Call, Question, Turn
from lumen_mind.understand import Part

if TYPE_CHECKING:
    from lumen_memory.calendars import Reminder
    from lumen_mind.tools.mail.mailbox import Letter

SURE = 0.8  # below this confidence in the act, nothing is removed without a yes
_EDGES = " \t\n,.;:!?，。；：！？、"
_NAMING = ("title", "item", "text", "what")
T = TypeVar("T")


@dataclass
class ToolMemory:
    """All that tools hold of the talk outside the store. Forgetting replaces it."""

    subject: str = ""  # the main thing of the turn before, which "it" may mean
    scheduled: list[str] = field(default_factory=list)  # ids of what was last set or read
    rung: "Reminder | None" = None
    rung_at: datetime | None = None
    list_name: str = ""
    items: list[str] = field(default_factory=list)  # last added, removed or read
    notes: list[str] = field(default_factory=list)  # ids of those last kept or read
    last_sum: Fraction | None = None
    steps: list[str] = field(default_factory=list)  # the last run of orders that worked
    letters: list["Letter"] = field(default_factory=list)
    letter: "Letter | None" = None
    alarms: list[tuple[datetime, Occurrence]] = field(default_factory=list)
    alarms_key: object = None


@dataclass(frozen=True)
class Order:
    part: Part
    turn: Turn
    memory: ToolMemory
    store: Store
    did: str

    @property
    def now(self) -> datetime:
        return self.turn.now

    @property
    def language(self) -> Language:
        return self.turn.language

    @property
    def entry(self) -> str | None:
        return self.turn.entry.id if self.turn.entry else None

    @property
    def sure(self) -> bool:
        return self.part.confidence >= SURE

    def say(self, key: str, /, **values: object) -> str:
        return self.turn.say(key, **values)

    def listed(self, items: Sequence[str]) -> str:
        return listed(self.language, items)

    def each(self, *slots: str) -> list[str]:
        found = (words.strip(_EDGES) for slot in slots for words in self.part.each(slot))
        return [words for words in found if words]

    def slot(self, *slots: str) -> str:
        """The words of the first of these slots that is filled."""
        return next((" ".join(found) for slot in slots if (found := self.each(slot))), "")

    def when(
        self, slot: str = "time", *, past: bool = False, lengths: bool = False, ranges: bool = False
    ) -> When:
        """The time in a slot, with words that spill over it, or in the part if none is marked."""
        offset, text = self.part.span.start, self.part.text
        places = {
            name: [(span.start - offset, span.end - offset) for span in spans]
            for name, spans in self.part.slots.items()
        }
        for name in places.keys() - {slot, "title"}:
            for start, end in places[name]:
                text = text[:start] + "|" * (end - start) + text[end:]
        marked, titles = places.get(slot, []), places.get("title", [])
        if self.part.act == "answer" and not places:
            marked = [(0, len(text))]
        return read_time(
            text, self.now, marked=marked, titles=titles, past=past, lengths=lengths, ranges=ranges
        )

    @property
    def looks_back(self) -> bool:
        """Whether a date without a year is the one before today, as after "since"."""
        return bool(named("tense", " ".join(units(self.part.text))))

    def title(self, when: When) -> str:
        """The title's words, without any that were read as its time."""
        offset, pieces = self.part.span.start, []
        for span in self.part.slots.get("title", ()):
            kept = (
                letter
                for at, letter in enumerate(span.text, span.start - offset)
                if not any(start <= at < end for start, end in when.spans)
            )
            pieces.append(" ".join("".join(kept).split()).strip(_EDGES))
        return " ".join(filter(None, pieces))

    def meant_by_it(self) -> list[str]:
        """What a pronoun stands for: things named earlier in this turn, or else in the last."""
        parts = [part for part in self.turn.reading.parts if part is not self.part]
        for part in sorted(parts, key=lambda part: part.span.distance(self.part.span)):
            found = [words for slot in _NAMING for words in part.each(slot)]
            found = [words for words in found if not is_pronoun(words)]
            if part.act == "quote":
                found = [part.text.strip(_EDGES)]
            elif not found:
                found = [told.value.text for told in part.tellings if told.attribute != "date"][:1]
            if found:
                return found
        return [self.memory.subject] if self.memory.subject else []

    def done(self, key: str, /, **values: object) -> Answer:
        return self.answer(self.say(key, **values))

    def failed(self, key: str, /, **values: object) -> Answer:
        return self.answer(self.say(key, **values), failed=True)

    def answer(self, words: str, *, failed: bool = False) -> Answer:
        arguments = "; ".join(f"{slot}: {self.part.slot(slot)}" for slot in self.part.slots)
        return Answer(self.did, words, calls=[Call(self.part.act, arguments, words, failed)])

    def ask(
        self,
        cue: Literal["confirm", "when", "what", "which"],
        words: str,
        then: Callable[["Order"], Answer | None],
    ) -> Answer:
        def on_answer(part: Part, turn: Turn) -> Answer | None:
            return then(replace(self, part=part, turn=turn))

        return Answer(self.did, words, question=Question(cue, on_answer))

    def given_words(self) -> str:
        """An answer to "what?", however the reader has labelled it."""
        return self.slot(*_NAMING) or self.part.text.strip(_EDGES)


def best_matches(wanted: str, texts: Sequence[str]) -> list[int]:
    """The positions of the texts that hold the most of the wanted words, and at least half."""
    words = {*content_words(wanted)}
    if not words:
        return [i for i, text in enumerate(texts) if folded(wanted) == folded(text)]
    shared = [len(words & {*terms(text)}) for text in texts]
    whole = [bool(text) and {*content_words(text)} <= words for text in texts]
    most = max(shared, default=0)
    return [
        i
        for i, count in enumerate(shared)
        if 0 < count == most and (2 * count >= len(words) or whole[i])
    ]


def at_place(which: str, things: Sequence[T]) -> list[T]:
    """Those that "second", "last" or "first two" picks, if there are any."""
    edge, number = named("place", folded(which)), ordinal(which)
    if edge == "middle":
        return [*things[len(things) // 2 :][:1]]
    if edge and number and number > 1:
        counts = any(map(str.isdigit, with_figures(which)))  # "second to last" counts none
        return [*(things[:number] if edge == "first" else things[-number:])] if counts else []
    place = {"first": 1, "last": len(things)}.get(edge) or number or 0
    return [things[place - 1]] if 0 < place <= len(things) else []
