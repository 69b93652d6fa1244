"""Cuts text into the encoders' tokens, each with its place in the text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lumen_models.catalogue import Tell, fetch, listing, tell_stderr

TOKENIZER = "minilm-tokenizer"
_START, _END, _UNKNOWN = 0, 2, 3
# The vocabulary joins these to their neighbours, as in 在北京, and a span could not part them.
_JOINED_BEFORE, _JOINED_AFTER = "我在和跟把给到去是叫的了对从", "的了在是和"


class Token(NamedTuple):
    id: int
    start: int
    end: int


class Tokenizer:
    def __init__(self, tell: Tell = tell_stderr) -> None:
        import sentencepiece

        item = listing(TOKENIZER)
        self._pieces = sentencepiece.SentencePieceProcessor(str(fetch(item, tell) / item.files[0]))

    def split(self, text: str) -> list[Token]:
        # The tokenizer would read a line break as a space.
        encoded = self._pieces.encode(text.replace("\n", "¶"), return_type="offset_mapping")
        pieces = zip(encoded["pieces"], encoded["offsets"], strict=True)
        return [token for piece, place in pieces for token in self._parted(piece, *place)]

    def ids(self, text: str) -> list[int]:
        return [token.id for token in self.split(text)]

    def _parted(self, piece: str, start: int, end: int) -> Iterator[Token]:
        hanzi = piece.lstrip("▁")
        cut = 0
        if 1 < len(hanzi) <= end - start:
            cut = 1 if hanzi[0] in _JOINED_BEFORE else -1 if hanzi[-1] in _JOINED_AFTER else 0
        if cut and self._id(hanzi[:cut]) != _UNKNOWN != self._id(hanzi[cut:]):
            middle = end - len(hanzi[cut:])
            yield from self._parted(hanzi[:cut], start, middle)
            yield from self._parted(hanzi[cut:], middle, end)
        else:
            yield Token(self._id(piece), start, end)

    def _id(self, piece: str) -> int:
        """XLM-R's ids are SentencePiece's, moved up to make room for its own marks."""
        found: int = self._pieces.piece_to_id(piece)
        return found + 1 if found else _UNKNOWN


def paired(first: Sequence[int], second: Sequence[int]) -> tuple[list[int], slice]:
    """An encoder's input, and where `second` stands in it. `first` may be empty."""
    lead = [_START, *first, _END, _END] if first else [_START]
    return [*lead, *second, _END], slice(len(lead), len(lead) + len(second))
