"""Cuts a growing text into pieces that can be spoken, the first of them as early as may be."""

import re
from dataclasses import dataclass

from lumen_common.text import FUNCTION_WORDS, HAN

LONGEST = 150  # Piper's memory grows steeply with the length of a piece
_FENCE = "```"
_STOP = re.compile(
    r"""[。！？；]+[”」）]*|\n
    |(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)
     (?<!^\d)(?<!^\d\d)[.!?…]+["”)*_]*(?=\s)""",
    re.X | re.M,
)
_COMMA = re.compile(rf"[，：、]|[,;:—][\"”)*_]*(?=\s)|(?<=[{HAN}])[,;:!?]")
# A phrase most often ends between a full word and a small one: "the key hangs | in the shed". Not
# after a number, whose unit is read with it.
_JOINT = re.compile(r"\b([^\W\d]+) (?=([a-z]+))")
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
# The words after which a piece may end without punctuation. Each piece, as it plays, buys the
# time to write a longer one.
_ENOUGH_WORDS = (3, 4, 8, 16)


@dataclass
class Clauses:
    text: str = ""
    complete: bool = False
    _at: int = 0
    _taken: int = 0

    @property
    def exhausted(self) -> bool:
        return self.complete and self._at == len(self.text)

    def take(self) -> tuple[int, int] | None:
        """The span of the next piece, or None if it is still being written."""
        while self.text[self._at : self._at + LONGEST].lstrip().startswith(_FENCE):
            # Code is for the screen.
            closing = self.text.find(_FENCE, self.text.index(_FENCE, self._at) + len(_FENCE))
            if closing < 0 and not self.complete:
                return None
            self._at = len(self.text) if closing < 0 else closing + len(_FENCE)
        length = self._length(self.text[self._at : self._at + LONGEST + 1])
        if not length:
            return None
        start, self._at = self._at, self._at + length
        self._taken += bool(self.text[start : self._at].strip())
        return start, self._at

    def _length(self, rest: str) -> int:
        enough = _ENOUGH_WORDS[min(self._taken, len(_ENOUGH_WORDS) - 1)]

        def words(end: int) -> int:
            return len(_WORD.findall(rest[:end]))

        ends = [match.end() for match in _STOP.finditer(rest)]
        ends += [m.end() for m in _COMMA.finditer(rest) if words(m.end()) >= enough // 2]
        ends += [
            m.end(1)
            for m in _JOINT.finditer(rest)
            if m[1].lower() not in FUNCTION_WORDS
            and m[2] in FUNCTION_WORDS
            and words(m.end(1)) >= enough
        ]
        ends += [
            m.start() for m in re.finditer(r" (?=\w+ )", rest) if words(m.start()) >= 2 * enough
        ]
        if _FENCE in rest:
            ends.append(rest.index(_FENCE))
        if ends := [end for end in ends if 0 < end <= LONGEST]:
            return min(ends)
        if len(rest) > LONGEST:
            return space if (space := rest.rfind(" ")) > 0 else LONGEST
        return len(rest) if self.complete else 0
