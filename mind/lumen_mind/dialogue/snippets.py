"""Something recalled, as the model or the user is shown it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

Count = Callable[[str], int]
BY_CODE = "by_code"  # in a reply's data: the chat model did not write it, and must not see it


@dataclass(frozen=True)
class Piece:
    """The least of a snippet that can be shown."""

    text: str
    chance: float  # that it holds the answer
    key: str  # the same for all wordings that serve the question alike


@dataclass(frozen=True)
class Snippet:
    text: str
    own_voice: bool = False  # of the user or of Echo, not a document or someone else's talk
    kind: str = ""
    ref: str = ""
    turn: str = ""  # the id of the turn that it came from
    source: str = ""  # that turn's source id, or the document's name
    why: str = ""
    when: str = ""  # for a named speaker's turn, the time that it tells of
    chance: float = 1.0  # that it holds the answer
    lead: str = ""  # of a named speaker's turn: "Ruth: "
    sentences: tuple[Piece, ...] = ()  # that follow the lead
    quote: str = ""  # the user's words for it, which the model is shown in place of `text`

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.sentences or (Piece(self.text, self.chance, self.text),)

    def cut_to(self, kept: Collection[Piece]) -> "Snippet":
        if not self.sentences:
            return self
        sentences = tuple(piece for piece in self.sentences if piece in kept)
        text = self.lead + " ".join(piece.text for piece in sentences)
        chance = sum(piece.chance for piece in sentences)
        return replace(self, text=text, chance=chance, sentences=sentences)
