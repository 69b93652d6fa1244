from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_common.numbers import with_figures
from lumen_common.sums import calculate


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("What is 913 times 77?", "70301"),
        ("2+3*4", "14"),
        ("(2+3)*4 =", "20"),
        ("12x12", "144"),
        ("what's 100-58", "42"),
        ("whats 7/8", "0.875"),
        ("0.1 + 0.2", "0.3"),
        ("1,250 plus 2,750 please", "4000"),
        ("twelve percent of three hundred and fifty", "42"),
        ("what's a 15% tip on $84", "12.6"),
        ("20% off 65", "52"),
        ("80 plus 10 percent", "88"),
        ("two to the power of ten", "1024"),
        ("square root of 1764", "42"),
        ("cube root of -27", "-3"),
        ("nineteen squared", "361"),
        ("what is 6 factorial", "720"),
        ("three quarters of 200", "150"),
        ("subtract 19 from 100", "81"),
        ("divide 91 by 7", "13"),
        ("Split 120 between 4 people", "30"),
        ("187.50 and there's six of us", "31.25"),
        ("243.60 plus a ten percent tip divided by six", "44.66"),
        ("628加1140加395再除以3", "721"),
        ("add up 4, 9, 16, 25 and 36", "90"),
        ("Add 4, 9 and 16 together.", "29"),
        ("sum of 3 7 11", "21"),
        ("total these: 10,20,30", "60"),
        ("what's the average of 4, 8 and 15", "9"),
        ("multiply 3, 4 and 5", "60"),
        ("sum the numbers from 1 to 100", "5050"),
        ("10 divided by 3", "3.333333"),
        ("17 mod 5", "2"),
        ("一百二十三乘以四等于多少", "492"),
        ("帮我算一下三百五加两千", "2350"),
        ("八十的百分之十五是多少？", "12"),
        ("把 4, 9, 16 这几个数加起来。", "29"),
        ("求3、5、10的平均数", "6"),
        ("2的10次方", "1024"),
        ("两百打八五折是多少", "170"),
        ("三点五加一点二五", "4.75"),
        ("1加到100的和是多少", "5050"),
        ("九十的三分之二", "60"),
    ],
)
def test_arithmetic_is_found_and_done(text, result):
    assert calculate(text).result == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("double that", "96"),
        ("and a third of it?", "16"),
        ("now add 2", "50"),
        ("times 3", "144"),
        ("minus 8", "40"),
        ("divide that by 6", "8"),
        ("what's 25% of the result", "12"),
        ("再乘以二", "96"),
        ("再减8", "40"),
        ("那一半呢", "24"),
        ("它的平方是多少", "2304"),
    ],
)
def test_the_previous_result_can_be_used(text, result):
    assert calculate(text, Fraction(48)).result == result
    assert calculate(text) is None


@pytest.mark.parametrize(
    "text",
    ["3 pens at 2 each", "5 dozen times 3", "half of 3 pizzas", "37箱乘24", "that is it", "40"],
)
def test_a_sum_is_done_whole_or_not_at_all(text):
    found = calculate(text, Fraction(7))
    assert found is None or (found.unread and not found.result)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("5 divided by 0", "zero"),
        ("9^9^9^9", "too large"),
        ("99999 factorial", "too large"),
        ("(" * 200 + "1+1" + ")" * 200, "too large"),
        ("square root of -4", "no real"),
    ],
)
def test_what_has_no_answer_is_said_so(text, words):
    assert words in calculate(text).sentence("en")


def test_a_rounded_result_says_so():
    assert calculate("2 divided by 3").sentence("en") == "2 ÷ 3 is about 0.666667."
    assert calculate("六乘七").sentence("zh") == "6 × 7 等于 42。"


def test_numbers_in_words():
    said = "two million three hundred thousand and five, 一亿二千万零五, 两万三, 1.5万, 一百零五"
    assert with_figures(said) == "2300005, 120000005, 23000, 15000, 105"


@given(st.lists(st.sampled_from([*"0179+-*/^()%!. 万十点的", "mod", "half of ", "that", "sum "])))
def test_no_text_makes_it_fail(parts):
    found = calculate("".join(parts), Fraction(-1, 3))
    assert found is None or found.sentence("en")
