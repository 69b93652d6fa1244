from string import Formatter

from lumen_common import listed, sayings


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
