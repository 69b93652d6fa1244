"""Evaluates an expression exactly, within bounds, by recursive descent."""

import math
import re
from fractions import Fraction

MAX_DIGITS = 300
_MAX_TOKENS = 500
_MAX_DEPTH = 40
TOKEN = r"\d+(?:\.\d+)?|mod|[-+×÷^()%!√∛]"


class MalformedError(ValueError):
    """The text is no expression."""


class NoAnswerError(ArithmeticError):
    """Its argument is `zero`, `large` or `unreal`."""


def evaluate(expression: str) -> Fraction:
    tokens = re.findall(TOKEN, expression)
    if len(tokens) > _MAX_TOKENS or any(len(token) > MAX_DIGITS for token in tokens):
        raise NoAnswerError("large")
    parser = _Parser(tokens)
    try:
        value = parser.sum()
    except ZeroDivisionError:
        raise NoAnswerError("zero") from None
    except OverflowError:
        raise NoAnswerError("large") from None
    if parser.rest:
        raise MalformedError(expression)
    return value


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.rest = tokens[::-1]
        self._depth = 0

    def sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            ahead = self.rest[-3:][::-1]
            # As on a desk calculator, 80 + 10% adds a tenth of 80.
            share = ahead[1:2] == ["%"] and ahead[2:] in ([], ["+"], ["-"], [")"])
            term = self._product() * (value if share else 1)
            value = _bounded(value + term if sign == "+" else value - term)
        return value

    def _product(self) -> Fraction:
        value = self._signed()
        while (sign := self._take("×", "÷", "mod")) or self.rest[-1:] == ["("]:
            factor = self._signed()
            if sign == "mod":
                value %= factor
            else:
                value = _bounded(value / factor if sign == "÷" else value * factor)
        return value

    def _signed(self) -> Fraction:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise NoAnswerError("large")
        if sign := self._take("-", "√", "∛"):
            inner = self._signed()
            value = -inner if sign == "-" else _power(inner, Fraction(1, 2 if sign == "√" else 3))
        else:
            value = self._atom()
            while mark := self._take("%", "!"):
                value = value / 100 if mark == "%" else _factorial(value)
            if self._take("^"):
                value = _power(value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Fraction:
        if self._take("("):
            value = self.sum()
            if self._take(")"):
                return value
        elif self.rest and self.rest[-1][0].isdigit():
            return Fraction(self.rest.pop())
        raise MalformedError

    def _take(self, *wanted: str) -> str:
        return self.rest.pop() if self.rest and self.rest[-1] in wanted else ""


def _bounded(value: Fraction) -> Fraction:
    if max(abs(value.numerator), value.denominator) < 10**MAX_DIGITS:
        return value
    if not 1e-100 < abs(value) < 1e100:
        raise NoAnswerError("large")
    return Fraction(f"{float(value):.15g}")


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    size = math.log10(max(abs(base.numerator), base.denominator))
    if exponent.denominator == 1 and abs(exponent) * max(size, 0.01) < MAX_DIGITS:
        return base**exponent.numerator
    if base < 0 and exponent.denominator % 2 == 0:
        raise NoAnswerError("unreal")
    sign = -1 if base < 0 and exponent.numerator % 2 else 1
    rough = math.pow(abs(base), exponent) if base or exponent > 0 else 1 / float(base)
    if base and not rough:
        raise NoAnswerError("large")
    return _bounded(sign * Fraction(f"{rough:.15g}"))


def _factorial(value: Fraction) -> Fraction:
    if value < 0 or value.denominator != 1:
        raise NoAnswerError("unreal")
    if value > 160:
        raise NoAnswerError("large")
    return Fraction(math.factorial(value.numerator))
