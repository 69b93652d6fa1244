from string import Formatter

import pytest

from lumen_common import listed, sayings
from lumen_common.text import is_pronoun


def blanks(language):
    return {
        key: {name for _, name, _, _ in Formatter().parse(template) if name}
        for key, template in sayings(language).items()
        if key.removesuffix("_one") == key or key.removesuffix("_one") not in sayings(language)
    }


def test_both_languages_say_the_same_things_with_the_same_blanks():
    assert blanks("en") == blanks("zh")


def test_items_are_listed_as_each_language_lists_them():
    assert listed("en", ["figs"]) == "figs"
    assert listed("en", ["figs", "salt", "tea"]) == "figs, salt and tea"
    assert listed("zh", ["盐", "茶", "米"]) == "盐、茶和米"


@pytest.mark.parametrize("words", ["It", "her", "their", "that  one", "those", "那件事", "他们"])
def test_pronouns_for_people_and_for_things_are_one_class(words):
    assert is_pronoun(words)
    assert not is_pronoun(f"{words} kettle")
