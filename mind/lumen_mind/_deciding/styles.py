"""Reads from the standing instructions what code can keep of them."""

import re
from collections.abc import Sequence

from lumen_memory._facts import USER, select_facts
from lumen_memory._records import INSTRUCTION, records
from lumen_memory._store import Store
from lumen_mind._deciding.forms import read_form
from lumen_mind._language import lexicon as lex
from lumen_mind.reply.style import Style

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


def standing_style(store: Store) -> Style:
    names = select_facts(store, "subject = ? and topic = 'name'", [USER], newest=1)
    rules = [record.data["text"] for record in records(store, INSTRUCTION)]
    return read_style(rules, names[0].value if names else "")


def read_style(instructions: Sequence[str], user_name: str = "") -> Style:
    """A later instruction overrides an earlier one."""
    style = Style()
    for text in instructions:
        forbids = bool(_FORBIDS.search(_QUOTED.sub("", text)))
        phrase = _phrase(text, user_name)
        language = re.search(r"\b(chinese|mandarin|english)\b|(中文|汉语|英文|英语)", text, re.I)
        if phrase and not forbids and _ENDS.search(_QUOTED.sub("", text)):
            style.sign_off = phrase
        elif phrase and not forbids and _STARTS.search(_QUOTED.sub("", text)):
            style.opener = phrase
        elif language and not forbids:
            style.language = "en" if language[0].lower() in ("english", "英文", "英语") else "zh"
        elif forbids and re.search("emoji|表情", text, re.I):
            style.no_emoji = True
        elif text in LONGER:
            style.sentences, style.long = 0, True
        elif sentences := read_form(text).sentences:
            style.sentences, style.long = sentences, False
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
