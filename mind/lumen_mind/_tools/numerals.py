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
_HAN_DIGITS = {hanzi: n for n, hanzi in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000}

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
# The last four match i, k and s in a pattern that ignores case, and then are in no table of words.
_PLAIN = str.maketrans("’：０１２３４５６７８９İı\u212aſ", "':0123456789IiKs")


def plainly(text: str) -> str:
    """Of the same length, with the forms of digits and letters that patterns expect."""
    return text.translate(_PLAIN)


def value_of(number: str) -> Fraction:
    """Of figures, or of a match of one of this module's patterns."""
    number = plainly(number).lower().strip()
    if re.fullmatch(_FIGURES, number):
        return Fraction(number)
    if number.isascii():
        whole, _, rest = number.partition(" point ")
        decimals = "".join(str(_WORDS.get(word, 0)) for word in rest.split())
        return _english(whole) + Fraction(f"0.{decimals}0")
    whole, _, rest = number.partition("点")
    return _chinese(whole) + Fraction(f"0.{''.join(str(_HAN_DIGITS[h]) for h in rest)}0")


def with_figures(text: str) -> str:
    """Lower-case text with its numbers in figures."""
    return re.sub(f"{ENGLISH}|{_CHINESE}", lambda match: figures(value_of(match[0])), text)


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
    if all(h in _HAN_DIGITS for h in hanzi):
        return Fraction("".join(str(_HAN_DIGITS[h]) for h in hanzi) or 0)
    total = section = digit = Fraction(0)
    last_scale = 10
    for token in re.findall(f"{_FIGURES}|.", hanzi):
        if token in _HAN_SCALES:
            last_scale = _HAN_SCALES[token]
            section, digit = section + (digit or 1) * last_scale, Fraction(0)
        elif token in "万亿":
            last_scale = 10**4 if token == "万" else 10**8
            lower = total % last_scale if token == "万" else total
            total += (lower + section + digit) * last_scale - lower
            section = digit = Fraction(0)
        else:
            digit = Fraction(_HAN_DIGITS.get(token, token))
            last_scale = last_scale if digit else 10
    # 三百五 is 350: a lone last digit takes the next scale down.
    return total + section + (digit * last_scale / 10 if digit < 10 else digit)
