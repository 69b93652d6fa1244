"""Reads quantities with their units, and adds them up."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from pathlib import Path

from lumen_common.dates import without_periods
from lumen_common.numbers import figures, ordinal, plainly, with_figures
from lumen_common.text import FUNCTION_WORDS, HAN, is_han, stem

CALENDAR, TIMES = "calendar", "times"
_TABLE = tomllib.loads(Path(__file__).with_name("units.toml").read_text(encoding="utf-8"))
CURRENCIES = _TABLE.pop("money")
_UNITS: dict[str, tuple[str, Fraction]] = {
    word: (kind, Fraction(size))
    for kind, sizes in (_TABLE | CURRENCIES).items()
    for size, words in sizes.items()
    for word in words.split()
}
_HAN_UNITS = "|".join(sorted(filter(is_han, _UNITS), key=len, reverse=True))
_SIGNS = "$£€¥￥₹"
_AMOUNT = re.compile(
    rf"(?P<sign>[{_SIGNS}])? ?(?<![a-z\d:.])(?P<number>\d{{1,3}}(?:,\d{{3}}){{1,4}}(?:\.\d+)?"
    rf"|\d{{1,15}}(?:\.\d{{1,9}})?)(?![\d:]|st\b|nd\b|rd\b|th\b)[多余]?"
    rf"(?P<unit>[ -]?(?:{_HAN_UNITS}|[a-z]+|[{HAN}{_SIGNS}]))?"
)
_LENGTH = r"(?=(?:hour|day|week|month|year|mile|kilo)s?\b)"
_IN_FIGURES = (
    (r"\bonce\b", "1 time"),
    (r"\btwice\b", "2 times"),
    (rf"\bhalf an? {_LENGTH}", "0.5 "),
    (rf"\ban? {_LENGTH}", "1 "),
    (r"(\d+)( [a-z]+)? and a half\b", r"\1.5\2"),
    (r"(\d+)个半", r"\1.5个"),
    (r"半(?=个?小时|个钟头|个月|[年天斤]|公里)", "0.5"),
)


@dataclass(frozen=True)
class Amount:
    number: Fraction
    unit: str = ""  # as it was said
    gap: str = ""  # between the two

    @property
    def is_measured(self) -> bool:
        return self.unit in _UNITS

    @property
    def kind(self) -> str:
        """Amounts of one kind can be added. Any word that is no unit is a kind of its own."""
        return _UNITS[self.unit][0] if self.is_measured else stem(self.unit)

    @property
    def unit_size(self) -> Fraction:
        return _UNITS[self.unit][1] if self.is_measured else Fraction(1)

    @property
    def size(self) -> Fraction:
        return self.number * self.unit_size

    def __str__(self) -> str:
        number = figures(self.number, 2)
        if self.unit and self.unit in _SIGNS:
            return self.unit + (f"{float(self.number):.2f}" if "." in number else number)
        return number + self.gap + self.unit


def amounts_in(text: str) -> list[Amount]:
    text = with_figures(text)
    for pattern, replacement in _IN_FIGURES:
        text = re.sub(pattern, replacement, text)
    return [_amount(match) for match in _AMOUNT.finditer(text)]


def has_a_figure(text: str) -> bool:
    return bool(amounts_in(text) or ordinal(text))


def units_in(question: str, now: datetime) -> list[Amount]:
    """One of each unit that the words name, in their order. "Last week" names none."""
    question = without_periods(question, now)
    words = re.findall(rf"{_HAN_UNITS}|(?<!')\b[a-z]{{2,}}", plainly(question))
    return [Amount(Fraction(1), word, " " * word.isascii()) for word in words if word in _UNITS]


def totals(amounts: Sequence[Amount], wanted: Sequence[Amount] = ()) -> list[Amount]:
    """A sum for each kind, the commonest first, in the wanted unit or else in its commonest."""
    kinds: dict[str, list[Amount]] = {}
    for amount in amounts:
        kinds.setdefault(amount.kind, []).append(amount)
    if len(money := kinds.keys() & CURRENCIES) == 1:  # people leave out their own currency
        kinds[min(money)] += kinds.pop("", [])
    return [_sum(alike, wanted) for alike in sorted(kinds.values(), key=len, reverse=True)]


def _sum(alike: list[Amount], wanted: Sequence[Amount]) -> Amount:
    sizes = [amount.unit_size for amount in alike]
    usual = max(
        (amount for amount in alike if amount.kind == alike[0].kind),
        key=lambda amount: (sizes.count(amount.unit_size), amount.unit_size, amount.number != 1),
    )
    asked = (unit for unit in wanted if unit.kind == usual.kind)
    model = next((unit for unit in asked if unit.unit_size != usual.unit_size), usual)
    number = sum((amount.size for amount in alike), Fraction(0)) / model.unit_size
    plural = f"{model.unit}s"
    return replace(
        model, number=number, unit=plural if number != 1 and _takes_s(model) else model.unit
    )


def _takes_s(amount: Amount) -> bool:
    return len(amount.unit) > 2 and f"{amount.unit}s" in _UNITS


def _amount(match: re.Match[str]) -> Amount:
    number, unit = Fraction(match["number"].replace(",", "")), (match["unit"] or "").strip(" -")
    if match["sign"]:
        return Amount(number * {"k": 1000, "m": 10**6}.get(unit, 1), match["sign"])
    if not unit or unit in FUNCTION_WORDS:
        return Amount(number)
    return Amount(number, unit, " " * (unit.isascii() and match["unit"] != unit))
