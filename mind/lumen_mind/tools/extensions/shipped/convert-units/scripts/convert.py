"""Reads a request such as "5 miles in km" and prints the conversion, if there is one."""

import re
import sys

from lumen_common.numbers import with_figures
from lumen_common.text import is_chinese

# Each unit's size in the first of its kind, and its spellings.
KINDS: list[dict[str, float]] = [
    {
        "metres?|meters?|m|米": 1,
        "kilomet(?:re|er)s?|km|公里|千米": 1000,
        "centimet(?:re|er)s?|cm|厘米": 0.01,
        "millimet(?:re|er)s?|mm|毫米": 0.001,
        "miles?|英里": 1609.344,
        "yards?|码": 0.9144,
        "feet|foot|ft|英尺": 0.3048,
        "inch(?:es)?|英寸": 0.0254,
    },
    {
        "grams?|g|克": 1,
        "kilograms?|kilos?|kg|公斤|千克": 1000,
        "pounds?|lbs?|磅": 453.59237,
        "ounces?|oz|盎司": 28.349523125,
        "stones?": 6350.29318,
        "斤": 500,
    },
    {
        "millilit(?:re|er)s?|ml|毫升": 1,
        "lit(?:re|er)s?|l|升": 1000,
        "cups?|杯": 236.5882365,
        "pints?|品脱": 473.176473,
        "gallons?|加仑": 3785.411784,
        "fluid ounces?|fl oz": 29.5735295625,
        "tablespoons?|tbsp|汤匙": 14.78676478125,
        "teaspoons?|tsp|茶匙": 4.92892159375,
    },
    {"km/h|kph|kilomet(?:re|er)s (?:per|an) hour": 1, "mph|miles (?:per|an) hour": 1.609344},
    {"celsius|centigrade|°?c|摄氏度?": 1, "fahrenheit|°?f|华氏度?": 5 / 9},
]


def convert(request: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3})|degrees? ", "", request.lower().replace("half a ", "0.5 "))
    text = re.sub(r"(?:minus |零下)(?=\d)", "-", with_figures(text))
    text = re.sub(r"([摄华]氏)(-?[\d.]+)度", r"\2\1度", re.sub(r"(?<=in )an? ", "1 ", text))
    mentions = sorted(
        (match.start(), -match.end(), kind, size, match[1], match[2])
        for kind, units in enumerate(KINDS)
        for spellings, size in units.items()
        for match in re.finditer(
            rf"(?:(-?\d+(?:\.\d+)?) ?)?(?<![a-z'])({spellings})(?![a-z])", text
        )
    )
    found: list[tuple[int, float, str, str]] = []
    reached = 0
    for start, end, kind, size, count, unit in mentions:
        if start >= reached:
            found.append((kind, size, count, unit))
            reached = -end
    given, wanted = [m for m in found if m[2]], [m for m in found if not m[2]]
    if not given or len(wanted) != 1 or any(m[0] != wanted[0][0] for m in given):
        return ""
    _, size, _, unit = wanted[0]
    zero = {5 / 9: 32}  # Fahrenheit alone starts from another point
    amount = sum((float(m[2]) - zero.get(m[1], 0)) * m[1] for m in given) / size + zero.get(size, 0)
    shown = f"{amount:.3g}" if abs(amount) < 1 else f"{amount:.2f}".rstrip("0").rstrip(".")
    about = abs(float(shown) - amount) > 1e-9
    if is_chinese(request):
        source = "".join(m[2] + m[3] for m in given)
        return f"{source}{'约' * about}等于{shown}{unit}。"
    return f"{' '.join(f'{m[2]} {m[3]}' for m in given)} is {'about ' * about}{shown} {unit}."


if __name__ == "__main__":
    print(convert(sys.stdin.read()))
