"""From scores to parts. The scores are made by hand, a word to a token."""

import re

import numpy as np
import pytest

from lumen_mind.understand._decoding import Passage
from lumen_models.encoder import ACTS, ATTRIBUTES, KINDS, STATES, Token


def decoded(text, acts, kinds, opening=(), sureness=20, owners=()):
    """`acts` and `kinds` have a label for each token, and `-` is no kind."""
    tokens = [Token(0, *word.span()) for word in re.finditer(r"[A-Za-z]{1,6}|\S", text)]

    def sure(labels, chosen):
        return (
            20 * np.eye(len(labels))[[labels.index(label.strip("-")) for label in chosen.split()]]
        )

    def first(width):
        return 20 * np.eye(width)[[0] * len(tokens)]

    scores = {
        "act": sure(ACTS, acts),
        "kind": sure(KINDS, kinds) * sureness / 20,
        "opens_part": 20 * np.eye(2)[[int(at in opening) for at in range(len(tokens))]],
        "opens_span": first(2),
        "state": first(len(STATES)),
        "asked": first(len(ATTRIBUTES) + 1),
        "owns": first(2),
        "seeks": first(2),
    }
    for at in owners:  # all are equally likelier than the user
        scores["owns"][at] *= 2
    return Passage(text, tokens, scores, slice(0, len(tokens))).parts()


def test_a_turn_is_cut_where_a_part_opens():
    acts, kinds = "chat chat list.add list.add list.add", "- - - item item"
    talk, order = decoded("Hi. Add rye bread", acts, kinds, opening=[2])
    assert (talk.act, talk.text, order.text) == ("chat", "Hi.", "Add rye bread")
    assert order.each("item") == ["rye bread"] and order.confidence > 0.99


def test_no_cut_and_no_span_ends_inside_a_word():
    (part,) = decoded("in Kilmarnock", "tell tell chat", "- =home -", opening=[2])
    assert [(told.attribute, told.value.text) for told in part.tellings] == [("home", "Kilmarnock")]


def test_a_span_sheds_the_marks_around_it():
    (part,) = decoded('be "Wren".', "set.name " * 5, "- text text text text")
    assert part.slot("text") == "Wren"


def test_a_question_tells_nothing():
    (part,) = decoded("in Tartu?", "ask ask ask", "- =home -")
    assert (part.tellings, part.slots) == ((), {})


def test_neighbouring_values_of_one_attribute_are_one_value():
    (part,) = decoded("a court clerk", "tell tell tell", "- =job =job")
    assert [told.value.text for told in part.tellings] == ["court clerk"]


@pytest.mark.parametrize(
    ("kinds", "values"), [("=like =diet", ["green tea"]), ("=pet =name", ["green", "tea"])]
)
def test_neighbours_are_two_values_only_if_such_often_stand_together(kinds, values):
    (part,) = decoded("green tea", "tell tell", kinds)
    assert [told.value.text for told in part.tellings] == values
    assert part.tellings[0].clarity == pytest.approx(len(values) / 2)


def test_the_owner_just_before_a_value_wins_a_close_call():
    (part,) = decoded("my newt bit aunt Ida", "tell " * 5, "- =pet - who =name", owners=[1, 3])
    assert part.tellings[1].owner.text == "aunt"


@pytest.mark.parametrize(("sureness", "value"), [(6.5, "探戈"), (20, "戈")])
def test_a_value_takes_in_its_chinese_word_unless_the_reader_is_sure(sureness, value):
    (part,) = decoded("我爱跳探戈", "tell " * 5, "- - - - =hobby", sureness=sureness)
    assert [told.value.text for told in part.tellings] == [value]


@pytest.mark.parametrize(
    ("text", "people"), [("Ann's boss", ["Ann's boss"]), ("Ann, or boss", ["Ann", "boss"])]
)
def test_someones_relation_is_one_person(text, people):
    (part,) = decoded(text, "ask " * 4, "who - - who")
    assert part.each("who") == people
