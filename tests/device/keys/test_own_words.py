"""Pinyin learns the owner's words."""

import pytest

from lumen_device.keys import Composer, Key, OwnWords, dictionary


def first(letters, own):
    return dictionary().candidates(letters, own)[0].text


@pytest.mark.parametrize("own", [OwnWords(names=["邱芷涵"]), OwnWords(hanzi=["她叫邱芷涵啊"])])
def test_a_name_in_the_memory_is_found(own):
    assert first("qiuzhihan", OwnWords()) != "邱芷涵"
    for letters in ("qiuzhihan", "qiu'zhi'han", "qiuzhih"):
        assert first(letters, own) == "邱芷涵"
    assert first("woxihuanzhihan", own) == "我喜欢芷涵"
    assert first("woxihuanwuli", own) == "我喜欢物理"


def test_a_phrase_picked_word_by_word_comes_first_until_it_is_forgotten():
    def offered(letters):
        for key in (Key("escape"), *(Key("text", letter) for letter in letters)):
            composer.press(key, "")
        return composer.picker().candidates[0]

    composer = Composer()
    usual = offered("lishu")
    for hanzi in "黎舒":
        while (picker := composer.picker()).candidates[picker.chosen] != hanzi:
            composer.press(Key("right"), "")
        composer.press(Key("text", " "), "")
    assert (offered("lishu"), offered("li")) == ("黎舒", "黎")
    composer.forget()
    assert offered("lishu") == usual
