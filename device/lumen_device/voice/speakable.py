"""Turns written text into what a person would say, in runs of one language each."""

import calendar
import re
import unicodedata
from collections.abc import Callable

from lumen_common.text import HAN

Rule = tuple[str, str | Callable[[re.Match[str]], str]]
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_DATE = r"(?<![\d-])(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(?![\d-])"
_TIME = r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?![\d:])"
_PHONE = r"(?<![\d.,])(?:\d{3,4}-\d{3,4}-\d{4}|\d{3}-\d{4}|0\d{2,}|\d{10,})(?![\d.,]\d|\d)"
_RANGE = r"(?<=\d)[-–~](?=\d)"
_MINUS = r"(?<![A-Za-z\d])[-−](?=\d)|(?<=\d) [-−] (?=\d)"
_TIMES = r"(?<=\d) ?[*×] ?(?=\d)"
_DIVIDED = r"(?<=\d)(?: / | ?÷ ?)(?=\d)"
_MONEY = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yuan"}
_MONEY_ZH = {"$": "美元", "£": "英镑", "€": "欧元", "¥": "元"}
_UNITS = {
    "km/h": ("kilometres an hour", "公里每小时"),
    "mph": ("miles an hour", "英里每小时"),
    "km": ("kilometres", "公里"),
    "cm": ("centimetres", "厘米"),
    "mm": ("millimetres", "毫米"),
    "kg": ("kilograms", "公斤"),
    "mg": ("milligrams", "毫克"),
    "ml": ("millilitres", "毫升"),
    "°C": ("degrees Celsius", "摄氏度"),
    "°F": ("degrees Fahrenheit", "华氏度"),
    "°": ("degrees", "度"),
}
_UNIT = rf"(?<=\d) ?({'|'.join(_UNITS)})(?![A-Za-z])"


def _money(match: re.Match[str]) -> str:
    sign, amount, scale = match.groups("")
    whole, _, cents = amount.partition(".")
    name = _MONEY[sign] + ("" if sign == "¥" or (whole == "1" and not scale) else "s")
    if len(cents) == 2 and not scale:
        return f"{whole} {name} {int(cents) or ''}"
    return f"{amount}{scale} {name}"


def _clock(match: re.Match[str]) -> str:
    hour, minute = int(match[1]), int(match[2])
    if minute:
        return f"{hour} {'oh ' * (minute < 10)}{minute} "
    if re.match(r" ?[ap]\.?m\b", match.string[match.end() :], re.I):
        return f"{hour} "
    return f"{hour} o'clock" if 1 <= hour <= 12 else f"{hour} hundred"


def _in_hanzi(number: str, *, by_digit: bool = False) -> str:
    import cn2an

    whole, point, fraction = number.replace(",", "").partition(".")
    digits = str.maketrans("0123456789", "零一二三四五六七八九")
    spelt = whole.translate(digits) if by_digit or len(whole) > 16 else cn2an.an2cn(int(whole))
    return f"{spelt}{'点' * len(point)}{fraction.translate(digits)}"


_MARKUP: list[Rule] = [
    (r"!?\[([^\]]*)\]\([^)]*\)", r"\1"),
    (r"https?://(?:www\.)?([\w.-]*\w)[!-~]*", r"\1"),
    (r"</?[A-Za-z][^<>]*>", " "),
    (r"(?m)^\s*(?:#+|>+|[-+*•])\s", " "),
    (r"[-=_*]{3,}", " "),
    (r"\|", ", "),
]
_RULES: dict[str, list[Rule]] = {
    "en": [
        (_DATE, lambda m: f"{calendar.month_name[int(m[2])]} {int(m[3])}, {m[1]}"),
        (_TIME, _clock),
        (_PHONE, lambda m: " ".join(m[0].replace("-", ","))),
        (rf"([$£€¥])({_NUMBER})( (?:thousand|[mb]illion))?", _money),
        (_UNIT, lambda m: f" {_UNITS[m[1]][0]}"),
        (_RANGE, " to "),
        (_MINUS, " minus "),
        (_TIMES, " times "),
        (_DIVIDED, " divided by "),
        (r"#(?=\d)", "number "),
        (r"\be\.g\.", "for example"),
        (r"\bi\.e\.", "that is"),
        ("≈", " is about "),
    ],
    "zh": [
        (_DATE, lambda m: f"{m[1]}年{int(m[2])}月{int(m[3])}日"),
        (
            _TIME,
            lambda m: f"{int(m[1])}点" + f"{'零' * (m[2] < '10')}{int(m[2])}分" * (m[2] > "00"),
        ),
        (_PHONE, lambda m: _in_hanzi(m[0].replace("-", ""), by_digit=True)),
        (r"(?<!\d)(?:19|20)\d\d(?=年)", lambda m: _in_hanzi(m[0], by_digit=True)),
        (rf"([$£€¥])({_NUMBER})", lambda m: m[2] + _MONEY_ZH[m[1]]),
        (rf"({_NUMBER})%", r"百分之\1"),
        (_UNIT, lambda m: _UNITS[m[1]][1]),
        (_RANGE, "到"),
        (r"(?<=\d) [-−] (?=\d)", "减"),
        (_MINUS, "负"),
        (_TIMES, "乘"),
        (_DIVIDED, "除以"),
        (r" ?\+ ?", "加"),
        (r" ?= ?", "等于"),
        (r"(?<![\d.第])2(?=[个点只天次位本年周岁]|小时|分钟)", "两"),
        (_NUMBER, lambda m: _in_hanzi(m[0])),
    ],
}
_RUNS = re.compile(rf"(?P<zh>[{HAN}][^A-Za-z\d]*)|(?P<en>[^{HAN}]+)")


def speakable(text: str, language: str) -> list[tuple[str, str]]:
    """Pairs of a language and words. Numbers and signs are read in `language`."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    for pattern, replacement in _MARKUP + _RULES[language]:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    text = "".join(map(_sayable, text))
    runs = ((str(match.lastgroup), " ".join(match[0].split())) for match in _RUNS.finditer(text))
    return [(name, words) for name, words in runs if any(map(str.isalnum, words))]


def _sayable(character: str) -> str:
    """Piper would read out the name of an emoji, an asterisk or a letter of another script."""
    if character in "*`":
        return ""
    latin = character.isalnum() and (character < "\u0250" or "\u1e00" <= character <= "\u1eff")
    known = latin or "\u3400" <= character <= "\u9fff" or character in ".,;:!?'\"()-—%&+=@/。、"
    return character if known else " "
