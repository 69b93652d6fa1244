"""What is known of a turn, and what has been decided about its answer."""

from dataclasses import dataclass, field

from lumen_memory._log import Entry
from lumen_mind._request import Call
from lumen_mind.recall.notes import Note
from lumen_models._chat import Cancelled, never

LONGEST_REQUEST = 600  # characters; anything longer is a paste, and no command


@dataclass(frozen=True)
class Turn:
    text: str
    chinese: bool
    entry: Entry | None = None  # None off the record, when nothing may be kept
    aside: bool = False
    speaker: str | None = None
    cancelled: Cancelled = never

    def pick(self, english: str, chinese: str) -> str:
        return chinese if self.chinese else english


@dataclass
class Answer:
    """Either `say`, the whole reply, or what the model is to answer from."""

    route: str
    say: str = ""
    ask: str = ""  # what to put to the model, if not the user's own words
    notes: list[Note] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    exact: bool = False  # what was recalled holds every word of the question
    keywords: list[str] = field(default_factory=list)  # its results, which writing must include


def cannot_keep(turn: Turn) -> Answer:
    english, chinese = (
        "We're off the record, so I can't keep that.",
        "现在不记录，所以我没法记住这个。",
    )
    return Answer("off the record", turn.pick(english, chinese))
