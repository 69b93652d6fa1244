"""Something recalled, as the model or the user is shown it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

Count = Callable[[str], int]


@dataclass(frozen=True)
class Piece:
    """The least of a note that can be shown."""

    text: str
    chance: float  # that it holds the answer
    key: str  # the same for all wordings that serve the question alike


@dataclass(frozen=True)
class Note:
    text: str
    own_voice: bool = False  # worded as Echo would say it: "You live in Ely."
    kind: str = ""
    ref: str = ""
    turn: str = ""  # the id of the turn that it came from
    source: str = ""  # that turn's source id, or the document's name
    why: str = ""
    when: str = ""  # for a named speaker's turn, the time that it tells of
    chance: float = 1.0  # that it holds the answer
    lead: str = ""  # of a named speaker's turn: "Ruth: "
    sentences: tuple[Piece, ...] = ()  # that follow the lead

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.sentences or (Piece(self.text, self.chance, self.text),)

    def cut_to(self, kept: Collection[Piece]) -> "Note":
        if not self.sentences:
            return self
        sentences = tuple(piece for piece in self.sentences if piece in kept)
        text = self.lead + " ".join(piece.text for piece in sentences)
        chance = sum(piece.chance for piece in sentences)
        return replace(self, text=text, chance=chance, sentences=sentences)
