"""Ids of imported entries: the same on every replica, however often a file is imported.

An id outlives forgetting, so guesses could be tried against it. Codes are therefore left out of
it, and entries that differ in nothing else are told apart by their order.
"""

import json
import re
from datetime import datetime

from lumen_common.text import digest
from lumen_memory.store.log import MASK

_SPELT = "zero|oh|one|two|three|four|five|six|seven|eight|nine"
_DIGIT = rf"(?:[\d零〇一二三四五六七八九幺]|\b(?:{_SPELT})\b)"
_MIXED = r"(?<![a-z0-9])(?=[a-z]*[0-9])(?=[0-9]*[a-z])[a-z0-9]{4,}"
_CODE = re.compile(rf"{_MIXED}|{_DIGIT}(?:[ ,.-]{{0,2}}{_DIGIT}){{2,}}", re.I)


def without_codes(text: str) -> str:
    """With a mark for each run of three or more digits, and each word that mixes in digits."""
    return _CODE.sub(MASK, text)


def entry_id(
    role: str, text: str, at: datetime, speaker: str | None = None, repeat: int = 0
) -> str:
    """`text` is without its codes. `repeat` tells apart entries that are equal in all else."""
    content = json.dumps([role, text, round(at.timestamp(), 6), speaker, repeat])
    return digest(content)


def next_id(identity: str, salt: str = "") -> str:
    """For an entry whose id another has taken."""
    return digest(f"after {identity} {salt}")


def may_be_same(one: str, other: str) -> bool:
    """Whether two texts differ only by what was forgotten."""
    if one == other or MASK in (one, other):
        return True
    return len(one) == len(other) and all(
        a == b or MASK in (a, b) for a, b in zip(one, other, strict=True)
    )
