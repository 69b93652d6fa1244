"""The standing instructions that code can keep, so that they hold whatever the model does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from lumen_mind._deciding.forms import read_form
from lumen_mind._language import lexicon as lex
from lumen_mind.reply import units

SHORTER = ("Keep replies to one short sentence.", "回答只用一句话。")
LONGER = ("Give fuller, more detailed replies.", "回答要详细一些。")
_QUOTED = re.compile(r"[\"“「‘]([^\"”」’]+)[\"”」’]|(?<!\w)'([^']+)'(?!\w)")
_ENDS = lex.cue(
    "end ends ending finish\\w* sign\\w*[_-]off close conclude last_words?",
    "结尾 最后 末尾 句尾 结束",
)
_STARTS = lex.cue(
    "start\\w* begin\\w* open\\w* kick_off first_words? lead greet\\w* call_me address_me",
    "开头 先 句首 叫我 称呼我",
)
_WORDS = re.compile(
    r"(?:\b(?:with|saying|say(?! with)|add|call me|address me as)\b(?: the (?:words?|phrase))?"
    r"|加上?一?[句个]?|说一?[句声]?|[叫喊]我一?声?|[叫喊]一?声)"
    r"[\s:：]*(.{1,40}?)"
    r"(?:,? (?:(?:like|in|on|to) )?"
    r"(?:at the|each|every|all (?:of )?(?:your|the)|from now|whenever|when you)\b.*"
    r"|[，,\s]+[\u4e00-\u9fff]{1,3}[吗吧没不了]有?)?[.。!！]?$",
    re.I,
)
_FORBIDS = re.compile(r"\b(?:never|don't|do not|stop|no|without)\b|不要|别|不用|不许", re.I)
_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]")


@dataclass
class Style:
    opener: str = ""
    sign_off: str = ""
    chinese: bool | None = None
    sentences: int = 0
    long: bool = False
    no_emoji: bool = False
    units: dict[int, bool] = field(default_factory=dict)
    left_to_model: list[str] = field(default_factory=list)

    def applied(self, sentence: str) -> str:
        sentence = _EMOJI.sub("", sentence) if self.no_emoji else sentence
        for phrase in filter(None, (self.opener, self.sign_off)):  # code adds these, once
            sentence = re.sub(
                rf"(?<![a-z]){re.escape(phrase)}(?![a-z])[,，.。!！:：]?", "", sentence, flags=re.I
            )
        return units.converted(sentence, self.units)

    @property
    def rewrites(self) -> bool:
        return bool(self.units or self.no_emoji or self.opener or self.sign_off)


def read_style(instructions: Sequence[str], user_name: str = "") -> Style:
    """A later instruction overrides an earlier one."""
    style = Style(units=units.preferences(instructions))
    for text in instructions:
        forbids = bool(_FORBIDS.search(_QUOTED.sub("", text)))
        phrase = _phrase(text, user_name)
        language = re.search(r"\b(chinese|mandarin|english)\b|(中文|汉语|英文|英语)", text, re.I)
        if phrase and not forbids and _ENDS.search(_QUOTED.sub("", text)):
            style.sign_off = phrase
        elif phrase and not forbids and _STARTS.search(_QUOTED.sub("", text)):
            style.opener = phrase
        elif language and not forbids:
            style.chinese = language[0].lower() in ("chinese", "mandarin", "中文", "汉语")
        elif forbids and re.search("emoji|表情", text, re.I):
            style.no_emoji = True
        elif text in LONGER:
            style.sentences, style.long = 0, True
        elif sentences := read_form(text).sentences:
            style.sentences, style.long = sentences, False
        elif not units.preferences([text]):
            style.left_to_model.append(text)
    return style


def _phrase(text: str, user_name: str) -> str:
    if quoted := _QUOTED.search(text):
        return (quoted[1] or quoted[2]).strip(" .。,，")
    words = _WORDS.search(text)
    phrase = words[1].strip() if words else ""
    if re.fullmatch("my (?:first )?name|我?的名字", phrase, re.I):
        return user_name
    return (
        "" if re.match(r"(?:an?|some|one|the)\b|一[个句]", phrase, re.I) else phrase
    )  # "with a joke"
