"""What a passage is like, whatever it is about: noted once, when it is indexed."""

import re
from enum import IntFlag, auto

from lumen_common.text import sentences

_QUESTION = re.compile(
    r"[?？]\W*$|[吗呢]\W*$|^(?:(?:what|who|where|when|why|how|which)(?:'s| (?:is|are|was|were|do"
    r"|does|did|am|can|should|will|many|much))|(?:do|did|can|could|would|will|are) you)\b"
    r"|^[^，。！]*(?:什么|哪[里儿个天]|多少|是谁)[^，。！]{0,6}$",
    re.I,
)
_SELF = re.compile(r"\b(?:i|my|me|we|our|mine)\b|我", re.I)
_OTHER = re.compile(r"\byour?\b|[你您]", re.I)
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]+|[\"“《「]")
_NUMBER = re.compile(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice)\b", re.I)
_PAST = re.compile(
    r"\b(?:i|we)(?:'ve| have| just| also| recently| finally)* (?:\w+ed|went|got|had|took|made|saw"
    r"|met|bought|found|won|lost|been|did)\b|我[^，。！？]{0,12}[了过]",
    re.I,
)


class Form(IntFlag):
    ONLY_ASKS = auto()
    ASKS = auto()
    OF_SELF = auto()
    OF_OTHER = auto()
    NAMES = auto()
    COUNTS = auto()
    NARRATES = auto()


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def form_of(text: str) -> Form:
    parts = [text[start:stop] for start, stop in sentences(text)]
    told = " ".join(part for part in parts if not is_question(part))
    signs = {
        Form.ONLY_ASKS: not told,
        Form.ASKS: any(map(is_question, parts)),
        Form.OF_SELF: len(_SELF.findall(told)) > len(_OTHER.findall(told)),
        Form.OF_OTHER: len(_SELF.findall(told)) < len(_OTHER.findall(told)),
        Form.NAMES: _NAME.search(told),
        Form.COUNTS: _NUMBER.search(told),
        Form.NARRATES: _PAST.search(told),
    }
    return Form(sum(flag for flag, present in signs.items() if present))
