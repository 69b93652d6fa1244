"""Turns the user's words around, so that Echo can say them back: "my cat" is "your cat"."""

import re

from lumen_common.text import is_chinese

_TURNED = {
    "i am": "you are", "i was": "you were", "i wasn't": "you weren't", "am i": "are you",
    "i": "you", "i'm": "you're", "im": "you're", "i've": "you've", "ive": "you've",
    "i'll": "you'll", "i'd": "you'd", "me": "you", "my": "your", "mine": "yours",
    "myself": "yourself", "we": "you", "we're": "you're", "we've": "you've", "we'll": "you'll",
    "we'd": "you'd", "us": "you", "our": "your", "ours": "yours", "ourselves": "yourselves",
    "am": "are", "you are": "I am", "you were": "I was", "you're": "I'm", "you've": "I've",
    "you'll": "I'll", "you'd": "I'd", "your": "my", "yours": "mine", "yourself": "myself",
    "you": "me",
}  # fmt: skip
_QUOTED = r'"[^"]*"|“[^”]*”|「[^」]*」|《[^》]*》'
_ENGLISH = re.compile(
    rf"{_QUOTED}|(?<![\w'@./-])(?:{'|'.join(sorted(_TURNED, key=len, reverse=True))})(?![\w'@/-])",
    re.I,
)
_CHINESE = re.compile(f"{_QUOTED}|自我|迷你|[我咱你您]")
_CHINESE_TURNED = {"我": "你", "咱": "你", "你": "我", "您": "我"}


def turned(text: str) -> str:
    if is_chinese(text):
        return _CHINESE.sub(lambda match: _CHINESE_TURNED.get(match[0], match[0]), text)
    return _ENGLISH.sub(_turn, text)


def _turn(match: re.Match[str]) -> str:
    word, before = match[0].lower(), match.string[: match.start()].split()[-1:]
    if match[0] == "US" or (word == "am" and before not in ([], ["and"], ["but"])):
        return match[0]
    if word == "mine" and before in (["a"], ["the"]):
        return match[0]
    if word == "you" and before in ([], ["and"], ["but"], ["that"], ["if"], ["when"]):
        return "I"
    return _TURNED.get(word, match[0])


def as_sentence(text: str) -> str:
    text = text.strip(" ,，")
    ending = "" if text.endswith(tuple(".!?。！？")) else "。" if is_chinese(text) else "."
    return text[:1].upper() + text[1:] + ending


def joined(sentences: list[str]) -> str:
    return re.sub(r"(?<=[。！？：]) |(?<=”) (?=[\u4e00-\u9fff\d])", "", " ".join(sentences))
