"""What is understood of an utterance without the model."""

import re
from difflib import SequenceMatcher
from typing import Literal

from lumen_common.text import HAN, has_question_mark, units

Order = Literal["stop", "again", "louder", "quieter"]

_BIT = "(?:a (?:little )?bit |a little )?"
_ORDERS: dict[Order, str] = {
    "stop": "(?:stop ?)+(?:it|that|talking|speaking)?|be quiet|quiet|shut up|hush|"
    "(?:that's )?enough|停+(?:下来?|止|一下)?|[别不]要?再?[说讲]了|安静一?[点下]?|闭嘴",
    "again": "(?:say|repeat) (?:that|it) again|say again|repeat(?: that| it)?|come again|pardon|"
    "what did you just say|(?:再|重新)[说讲]一[遍次下]|重复(?:一[遍次下])?|刚才说的?什么",
    "louder": f"(?:speak |talk )?{_BIT}louder|speak up|(?:turn )?(?:the )?volume up|"
    "turn (?:it up|up the volume)|再?(?:大一?点儿?声|(?:大声|(?:声音|音量)调?[大高])一?[点些]?儿?)",
    "quieter": f"(?:speak |talk )?{_BIT}(?:quieter|softer|more quietly)|not so loud|too loud|"
    "(?:turn )?(?:the )?volume down|turn (?:it down|down the volume)|"
    "再?(?:小一?点儿?声|(?:小声|(?:声音|音量)调?[小低])一?[点些]?儿?)",
}
_BEFORE = "(?:(?:echo|ok|okay|please|sorry|can you|could you|好了|请|麻烦|你|把) ?)*"
_AFTER = "(?: ?(?:echo|please|now|thanks|thank you|吧|啊|好吗|谢谢))*"
_UNFINISHED = re.compile(
    r"""(?:\b(?:a|an|the|my|your|our|their|his|and|but|or|because|if|when|to|of|in|on|at|for|with
    |from|about|is|are|was|were|am|i|i'm|it's|called|named|um+|uh+|erm?|hmm+|let\ me\ (?:see|think))
    |嗯|呃|那个|就是|然后|还有|因为|但是|可是|所以|如果|而且|和|跟|是|叫|在|把)[.。]?$
    |(?:[,，、…-]|\.\.\.)$""",
    re.X | re.I,
)


def find_order(text: str) -> Order | None:
    """Only a whole utterance is an order: "stop the timer" is for the mind."""
    plain = re.sub(f" (?=[{HAN}])", "", " ".join(units(text)))
    if len(plain) > 60:
        return None
    for order, pattern in _ORDERS.items():
        if re.fullmatch(f"{_BEFORE}(?:{pattern}){_AFTER}", plain):
            return order
    return None


def patience(text: str) -> float:
    """How long to wait for more after these words, as a share of the usual pause."""
    if _UNFINISHED.search(text):
        return 2.5
    return 0.6 if has_question_mark(text) or find_order(text) else 1.0


def is_echo_of(heard: str, said: str) -> bool:
    """Whether these are the last words that Echo said, come back through a slow speaker."""
    letters, ending = "".join(units(heard)), "".join(units(said))
    return SequenceMatcher(None, letters, ending[-len(letters) :], autojunk=False).ratio() >= 0.7
