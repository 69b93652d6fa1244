import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_device.screen import TEXT_WIDTH, text_width
from lumen_device.screen.wrap import line_spans, wrap


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("The kettle is boiling over again.", ["The kettle is boiling", "over again."]),
        ("一二三四五六七八九十甲乙", ["一二三四五六七八九十", "甲乙"]),
        ("一二三四五六七八九十。甲", ["一二三四五六七八九", "十。甲"]),
        ("一二三四五六七八九《诗经》", ["一二三四五六七八九", "《诗经》"]),
        ("一二三四五六七八Raspberry好", ["一二三四五六七八", "Raspberry好"]),
        ("It is a rather well-mannered cat", ["It is a rather well-", "mannered cat"]),
        ("one\n\n\ntwo", ["one", "two"]),
        ("🎉", []),
    ],
)
def test_where_lines_break(text, lines):
    assert wrap(text, TEXT_WIDTH) == lines


def test_a_word_longer_than_the_screen_is_cut():
    assert "".join(lines := wrap("w" * 50, TEXT_WIDTH)) == "w" * 50
    assert len(lines) > 1


@given(st.text("ab W-—\n\t，。《》(),中文é\u200b😀\0", max_size=120) | st.text(max_size=40))
def test_nothing_is_lost_and_nothing_overflows(text):
    assert "".join(text[start:end] for start, end in line_spans(text, 60)) == text
    assert all(text_width(line) <= 60 for line in wrap(text, 60))
