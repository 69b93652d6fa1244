"""Gives quantities in the units that the user asked for, which a small model won't do."""

import re
from collections.abc import Iterable

from lumen_mind._language import lexicon as lex

# Imperial and metric names, metric per imperial, and the offset.
_PAIRS = (
    ("miles mile mi 英里", "kilometres kilometers kilometre kilometer km 公里 千米", 1.609344, 0.0),
    (
        "°F degrees_Fahrenheit Fahrenheit 华氏度",
        "°C degrees_Celsius Celsius centigrade 摄氏度",
        5 / 9,
        -32.0,
    ),
    ("pounds lbs lb 磅", "kilograms kilos kilogram kg 公斤 千克", 0.45359237, 0.0),
    ("feet foot ft 英尺", "metres meters metre meter 米", 0.3048, 0.0),
    ("inches inch 英寸", "centimetres centimeters cm 厘米", 2.54, 0.0),
    ("ounces ounce oz 盎司", "grams gram 克", 28.349523, 0.0),
)
_AMOUNT = r"-?\d[\d,]*(?:\.\d+)?"
_REFUSED = (
    r"(?:\b(?:not|don't|never|no|without|out|drop|skip|stop|instead of|rather than)\b|不要|别|不用)"
    r"[ 用说]*(?:[a-z]+ ){0,3}"
)


def _named(names: str) -> str:
    return rf"(?<![a-z]){lex.either(names)}(?![a-z])"


def preferences(instructions: Iterable[str]) -> dict[int, bool]:
    """For each kind of unit that the instructions speak of, whether they want it metric."""
    wanted = {}
    for text in instructions:
        for index, (imperial, metric, _, _) in enumerate(_PAIRS):
            for is_metric, names in (
                (False, f"{imperial} imperial 英制"),
                (True, f"{metric} metric 公制"),
            ):
                if re.search(_named(names), text, re.I):
                    refused = bool(re.search(_REFUSED + _named(names), text, re.I))
                    wanted[index] = is_metric != refused
    return wanted


def converted(text: str, wanted: dict[int, bool]) -> str:
    for index, to_metric in wanted.items():
        imperial, metric, scale, offset = _PAIRS[index]
        bad, good = (imperial, metric) if to_metric else (metric, imperial)
        wrong, right = (rf"{_AMOUNT}[ -]?{_named(names)}" for names in (bad, good))
        about = r"(?:or |about |approximately |roughly |around |约)*"
        # Where the model gave both, keep its own figure.
        text = re.sub(
            rf"({right}),? ?(?:[(（]{about}{wrong}[)）]|or {about}{wrong})", r"\1", text, flags=re.I
        )
        text = re.sub(
            rf"{wrong},? ?(?:[(（]{about}({right})[)）]|or {about}({right}))",
            r"\1\2",
            text,
            flags=re.I,
        )
        for match in reversed(
            list(re.finditer(rf"({_AMOUNT})( million| billion)?[ -]?{_named(bad)}", text, re.I))
        ):
            amount = float(match[1].replace(",", ""))
            value = (amount + offset) * scale if to_metric else amount / scale - offset
            names = good.split()
            name = (
                f" {names[0]}" if match[0][-1].isascii() else next(n for n in names if n > "\u3400")
            )
            figure = f"{value:,.{int(abs(value) < 100)}f}".removesuffix(".0")
            text = f"{text[: match.start()]}{figure}{match[2] or ''}{name}{text[match.end() :]}"
    return text
