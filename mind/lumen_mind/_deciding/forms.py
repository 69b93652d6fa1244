"""The form that a reply was asked to have."""

import re

from lumen_memory._words import content_words, sentences
from lumen_mind._language import lexicon as lex
from lumen_mind.cues import Form

MAX_LINES = 20
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
NUMBER = rf"(?:\d{{1,2}}|{'|'.join(_NUMBERS)}|十[一二]|[一二两三四五六七八九十])"
ORDINAL = rf"(?:{'|'.join(_ORDINALS)}|\d(?:st|nd|rd|th))"
_LINES = re.compile(
    rf"(?<![a-z\d])({NUMBER})(?:[ -](?:short )?(?:lines?|bullet points|bullets)\b|行"
    r"|句的?(?=[小古]?诗))",
    re.I,
)
_SENTENCES = re.compile(
    rf"(?<![a-z\d])({NUMBER}|a single|a)(?:[ -](?:short )?sentences?\b|句话)", re.I
)
_NAMED_FORMS = {"haiku": 3, "limerick": 5, "couplet": 2, "quatrain": 4, "sonnet": 14, "绝句": 4}
_WRITES = lex.cue(
    "write compose make(?:_up)? create give_me gimme recite do sing", "写 作 编 来一?首"
)
_VERSE = lex.cue("poem verse rhyme song haiku limerick couplet quatrain sonnet", "诗 歌 绝句")
_AT_LENGTH = lex.cue(
    "write compose story explain describe list steps recipe in_detail summari[sz]e translate "
    "how_do_i tell_me_more",
    "写 故事 解释 详细 列出 步骤 做法 总结 翻译 怎么做",
)
_TERSE = lex.cue(
    "in_(?:just_)?(?:a_few|a_couple_of|one|a_single|a|two|three"
    "|five)_words? few_words short_answer",
    "几个字 一个词",
)


def number(word: str) -> int:
    word = word.lower()
    for names in (_NUMBERS, _ORDINALS, [*"一二三四五六七八九十", "十一", "十二"]):
        if word in names:
            return names.index(word) + 1
    digits = re.match(r"\d+", word)
    return int(digits[0]) if digits else 2 if word == "两" else 1


def without_form(text: str) -> str:
    """The text without a sentence that only asks for a short answer."""
    parts = [text[slice(*span)] for span in sentences(text)]
    kept = [p for p in parts if not _TERSE.search(p) or len(content_words(_TERSE.sub("", p))) > 1]
    return " ".join(kept) or text


def read_form(text: str) -> Form:
    text = text if len(text) < 600 else f"{text[:300]} {text[-300:]}"
    if _TERSE.search(text):
        return Form(sentences=1, terse=True)
    telling = re.match(r"\W*(?:i|we|my)\b(?! (?:want|need|would))|我(?!想|要)", text, re.I)
    if (
        not telling
        and (lines := _LINES.search(text))
        and (
            _WRITES.search(text)
            or _VERSE.search(text, lines.end())
            or re.search(r"\bin $|用$", text[: lines.start()])
        )
    ):
        return Form(lines=min(number(lines[1]), MAX_LINES))
    if (
        (verse := _VERSE.search(text))
        and _WRITES.search(text[: verse.start()])
        and not lex.PAST.search(text)
    ) and not re.match(r"\W*(?:i|we|what|who|how|why|when)\b|我(?!想|要)", text, re.I):
        return Form(lines=_NAMED_FORMS.get(verse[0].lower(), 4))
    if counted := _SENTENCES.search(text):
        return Form(sentences=number(counted[1]), long=number(counted[1]) > 2)
    return Form(long=bool(_AT_LENGTH.search(text[:60])))
