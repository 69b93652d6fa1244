"""Numbers as people say them, in English and Chinese."""

import re
from fractions import Fraction

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES |= {"lakh": 10**5, "crore": 10**7, "grand": 10**3}
ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()

_DIGIT = "|".join(_SMALL[1:10])
UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(reversed(_SMALL))})\b"
_FIGURES = r"\d+(?:\.\d+)?"
_GROUP = rf"(?:(?:(?:{UNDER_100}|an?) )?hundred\b(?: (?:and )?{UNDER_100})?|{UNDER_100})"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
ENGLISH = (
    rf"\b(?:(?:{_GROUP}|an?|{_FIGURES}) {_SCALE}(?: {_GROUP} {_SCALE}){{0,3}}"
    rf"(?: (?:and )?{_GROUP})?|{_GROUP})(?: point(?: (?:{_DIGIT}|zero|oh)\b)+)?"
)
HAN_WHOLE = "[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿]{0,30}"
_CHINESE = rf"(?:{_FIGURES}[百千万亿]{{1,2}}\d*|{HAN_WHOLE}(?:点[零〇一二三四五六七八九]+)?)"
_TRADITIONAL = (
    "點時鐘週禮後聽個號兩萬億農曆陰節聖誕這過兒婦勞動國慶陽頭間從幾開減來數為親師鬧約號舊晝"
)
_SIMPLIFIED = (
    "点时钟周礼后听个号两万亿农历阴节圣诞这过儿妇劳动国庆阳头间从几开减来数为亲师闹约号旧昼"
)
_PLAIN = str.maketrans(
    "’：，（）％＋－＝／．～–—０１２３４５６７８９İ" + _TRADITIONAL,
    "':,()%+-=/.---0123456789i" + _SIMPLIFIED,
)


def plainly(text: str) -> str:
    """The text in lower case, at the same length, with the signs that patterns expect."""
    return text.translate(_PLAIN).lower()


def in_figures(number: str) -> str:
    """A match of one of this module's patterns in figures, or as it is if it is no number."""
    try:
        if not number.isascii():
            return figures(_chinese(number))
        whole, _, rest = number.partition(" point ")
        decimals = "".join(str(_WORDS.get(word, 0)) for word in rest.split())
        return figures(_english(whole) + Fraction(f"0.{decimals}0"))
    except (ValueError, LookupError, OverflowError):
        return number


def with_figures(text: str) -> str:
    """The text with its numbers in figures."""
    return re.sub(f"{ENGLISH}|{_CHINESE}", lambda match: in_figures(match[0]), plainly(text))


def ordinal(text: str) -> int | None:
    """The place that "third", "number 3" or 第三个 names, counted from 1."""
    text = with_figures(text)
    if (figure := re.search("[0-9]{1,4}", text)) and figure[0] != "1":
        return int(figure[0])
    word = re.search(rf"\b(?:{'|'.join(ORDINALS)})\b", text)  # "the third one" is not 1
    return ORDINALS.index(word[0]) + 1 if word else 1 if figure else None


def figures(value: Fraction, places: int = 12) -> str:
    """Rounded to `places`, with no trailing zeros."""
    whole, rest = divmod(round(abs(value) * 10**places), 10**places)
    text = f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")
    return f"-{text}" if value < 0 and text != "0" else text


def _english(words: str) -> Fraction:
    total = group = Fraction(0)
    for word in re.split(r"[ -]", words):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], Fraction(0)
        elif word == "hundred":
            group = (group or Fraction(1)) * 100
        elif word not in ("a", "an", "and"):
            group += _WORDS[word] if word in _WORDS else Fraction(word)
    return total + group


def _chinese(hanzi: str) -> Fraction:
    import cn2an

    return Fraction(str(cn2an.cn2an(hanzi.replace("〇", "零"), "smart")))
