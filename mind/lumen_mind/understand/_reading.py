"""What a turn means, as a typed value. `models/training/data/README.md` defines the labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from lumen_memory.profile import State

_PLAIN = 0.7


@dataclass(frozen=True)
class Span:
    """Some of the user's exact words, and where they stand in the turn."""

    start: int
    end: int
    text: str

    def distance(self, other: "Span") -> int:
        """The characters between the two, which is less than 0 if they overlap."""
        return max(self.start - other.end, other.start - self.end)


@dataclass(frozen=True)
class Telling:
    """One thing that the user says is so."""

    attribute: str
    value: Span
    state: State = "now"
    owner: Span | None = None  # None is whoever is speaking
    key: Span | None = None  # what the value belongs to: "shoe size"
    confidence: float = 1.0  # that it tells anything
    clarity: float = 1.0  # if so, the chance that the attribute is right


@dataclass(frozen=True)
class Part:
    """A stretch of a turn that does one thing: its act."""

    act: str
    span: Span
    slots: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    tellings: tuple[Telling, ...] = ()
    attribute: str = ""  # the one that is asked about, or is to be forgotten
    odds: Mapping[str, float] = field(default_factory=dict)  # the chance of each likely act

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def confidence(self) -> float:
        return self.chance(self.act)

    def chance(self, *acts: str) -> float:
        """The chance that the part is any of these acts."""
        odds = self.odds or {self.act: 1.0}
        return sum(odds.get(act, 0.0) for act in acts)

    def each(self, slot: str) -> list[str]:
        """The words of each span that fills the slot."""
        return [span.text for span in self.slots.get(slot, ())]

    def slot(self, slot: str) -> str:
        """All the words that fill the slot, or none."""
        spans = self.slots.get(slot, ())
        gaps = ["", *(" " * (before.end != span.start) for before, span in pairwise(spans))]
        return "".join(gap + span.text for gap, span in zip(gaps, spans, strict=False))


@dataclass(frozen=True)
class Reading:
    """A turn, and its parts in order."""

    text: str
    parts: tuple[Part, ...]
    whole: bool = True  # a very long turn is only skimmed

    def of(self, *acts: str) -> list[Part]:
        return [part for part in self.parts if part.act in acts]

    def is_plainly(self, *acts: str, least: float = _PLAIN) -> bool:
        """Whether the turn is surely one of these acts, and no more."""
        return bool(self.parts) and all(part.chance(*acts) > least for part in self.parts)

    def __str__(self) -> str:
        return "\n".join(line for part in self.parts for line in _described(part))


def _described(part: Part) -> Iterator[str]:
    act = f"{part.act} {part.attribute}".strip()
    yield f"{act} ({part.confidence:.2f}): {part.text}"
    for slot in part.slots:
        yield f"  {slot}: {' | '.join(part.each(slot))}"
    for told in part.tellings:
        whose = [span.text for span in (told.owner, told.key) if span]
        label = " / ".join([*whose, told.attribute])
        yield f"  {label}, {told.state} ({told.confidence:.2f}): {told.value.text}"
