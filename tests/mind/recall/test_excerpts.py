from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_common.text import terms
from lumen_memory.store import Entry, add_entry, current_facts
from lumen_mind.dialogue import Piece, Snippet
from lumen_mind.recall import best_excerpts
from lumen_mind.recall.excerpts import sentence_chances


def quote(ref, *sentences):
    pieces = tuple(Piece(text, chance, text) for text, chance in sentences)
    return Snippet("", ref=ref, lead="Ruth: ", sentences=pieces).cut_to(pieces)


def words(text):
    return len(text.split())


@pytest.mark.parametrize(
    ("question", "said", "best"),
    [
        ("Where does Ruth row?", ["Good morning, Imran!", "I row near Maldon.", "And you?"], 1),
        ("What is Ruth's boat called?", ["That was a treat.", "We launched Puffin."], 1),
        ("露丝在哪里划船？", ["早上好！", "我在西湖划船。", "你呢？"], 1),
    ],
)
def test_the_likeliest_sentence(question, said, best):
    chances = sentence_chances(said, set(terms(question)), set(terms("Ruth Imran 露丝")))
    assert chances.index(max(chances)) == best
    assert sum(chances) == pytest.approx(1)


def test_small_talk_in_the_best_turn_gives_way_to_another_turn():
    snippets = [
        quote("a", ("What a lovely morning it is.", 0.01), ("I row.", 0.6), ("On Sundays.", 0.2)),
        quote("b", ("I weave too.", 0.15), ("Bye!", 0.0001)),
    ]
    kept = best_excerpts(snippets, words, room=13, least_worth=0.001)
    assert [snippet.text for snippet in kept] == ["Ruth: I row. On Sundays.", "Ruth: I weave too."]


def test_short_snippets_do_not_crowd_out_a_long_best_one():
    snippets = [Snippet("lease " * 18, ref="a", chance=0.5), quote("b", ("I row.", 0.4))]
    assert [snippet.ref for snippet in best_excerpts(snippets, words, room=20)] == ["a"]


@given(
    st.lists(st.lists(st.tuples(st.integers(1, 30), st.floats(0, 1)), min_size=1), max_size=6),
    st.integers(0, 100),
)
def test_excerpts_fit_and_keep_their_order(turns, room):
    snippets = [
        quote(str(at), *((f"{n} " * size, chance) for n, (size, chance) in enumerate(turn)))
        for at, turn in enumerate(turns)
    ]
    kept = best_excerpts(snippets, words, room)
    assert sum(words(snippet.text) + 1 for snippet in kept) <= room
    assert [snippet.ref for snippet in kept] == sorted(snippet.ref for snippet in kept)
    for snippet in kept:
        numbers = [int(word) for word in snippet.text.split()[1:]]
        assert numbers == sorted(numbers)


def test_only_a_quote_from_another_time_than_the_one_asked_about_is_dated(talk):
    for month, text in ((3, "I painted the shed green."), (5, "I painted the gate blue.")):
        at = datetime(2027, month, 10, 12, tzinfo=UTC)
        add_entry(talk.mind.store, Entry(text, None, text, "turn", "user", text, at, "Ruth"))
    talk.rest()
    talk.say("What did Ruth paint in May 2027?")
    assert [snippet.text for snippet in talk.trace.answer.snippets] == [
        "Ruth: I painted the gate blue.",
        "Ruth (10 March 2027): I painted the shed green.",
    ]


def test_a_sentence_said_over_and_over_is_shown_once(talk):
    at, text = datetime(2027, 5, 10, tzinfo=UTC), "I painted the gate. " * 9
    add_entry(talk.mind.store, Entry("r", None, "tea", "turn", "user", text, at, "Ruth"))
    talk.rest()
    talk.say("What did Ruth paint?")
    assert [snippet.text for snippet in talk.trace.answer.snippets] == ["Ruth: I painted the gate."]


@pytest.mark.parametrize(
    "question",
    ["What did Ruthie bake for the regatta?", "What was baked for the regatta?", "Who baked?"],
)
def test_others_talk_is_quoted_to_the_model_also_once_its_facts_are_learned(talk, question):
    at = datetime(2027, 5, 10, tzinfo=UTC)
    text = talk.labelled("<tell>I {did|baked for the regatta}. <chat>It was a plum tart.")
    add_entry(talk.mind.store, Entry("r", None, "tea", "turn", "user", text, at, "Ruth"))
    talk.later(1)
    assert talk.facts()
    talk.say(f"<ask>{question}")
    assert talk.trace.answer.did == "talk"
    assert "plum tart" in talk.trace.prompt


@pytest.mark.parametrize(
    "line",
    [
        "In 2019 I {did|bought a kiln}.",
        "We keep {hobby|bees} in Ely.",
        "我在杭州养了一只{pet|猫}。",
    ],
)
def test_a_speakers_fact_is_in_their_own_words(talk, line):
    at, text = datetime(2027, 5, 10, tzinfo=UTC), talk.labelled(f"<tell>{line}")
    add_entry(talk.mind.store, Entry("r", None, "tea", "turn", "user", text, at, "Ruth"))
    talk.later(1)
    assert [fact.statement for fact in current_facts(talk.mind.store)] == [f"Ruth: {text}"]


def test_a_speaker_whose_name_is_a_common_word_does_not_hide_the_users_facts(talk):
    at = datetime(2027, 5, 10, tzinfo=UTC)
    add_entry(talk.mind.store, Entry("w", None, "tea", "turn", "user", "I row.", at, "Will"))
    talk.say("<tell>I will {plan|plant leeks} in the allotment.")
    talk.later(1)
    talk.say("<ask plan>What will I plant in the allotment?")
    assert talk.trace.answer.did == "memory.answer"
    assert "leeks" in talk.trace.answer.say


def test_a_chinese_speaker_is_found_in_an_unspaced_question(talk):
    at, text = datetime(2027, 5, 10, tzinfo=UTC), "我在杭州养了一只猫。"
    add_entry(talk.mind.store, Entry("f", None, "tea", "turn", "user", text, at, "王芳"))
    talk.later(1)
    talk.say("王芳养了什么？")
    assert talk.trace.answer.did == "talk"
    assert text in talk.trace.prompt
