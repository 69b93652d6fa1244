import pytest
from lumen_mind._deciding.forms import read_form
from lumen_mind._deciding.styles import read_style


@pytest.mark.parametrize("tag", ["", "，好吗", "，行不", "，记住了", "，听到没有"])
def test_a_closing_tag_is_no_part_of_a_chinese_sign_off(tag):
    assert read_style([f"每次回答的最后加一句一路平安{tag}。"]).sign_off == "一路平安"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Write a haiku on rain", 3),
        ("give me 7 lines on fog", 7),
        ("写一首六行诗", 6),
        ("I wrote a poem", 0),
    ],
)
def test_the_form_is_read(text, lines):
    assert read_form(text).lines == lines
