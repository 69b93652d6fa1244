"""The real readers, on sentences so plain that any weights worth shipping must read them."""

from itertools import pairwise

import pytest

from lumen_memory.store import MAX_TURN_CHARACTERS
from lumen_mind.understand import context_after

FILLER = "The tide came in and the tide went out. "


@pytest.fixture
def reader(readers):
    return readers[0]


@pytest.mark.parametrize(
    ("line", "context"),
    [
        ("<remind>Remind me to {title|call the dentist} {time|tomorrow at 9}.", ""),
        ("<list.add>Add {item|milk} to my {list|shopping} list.", ""),
        ("<calculate>What is {sum|6 times 7}?", ""),
        ("<set.name>Your name is {text|Wren}.", ""),
        ("<forget.all>Forget everything you know about me.", ""),
        ("<remind>{time|明天早上八点}提醒我{title|吃药}", ""),
        ("<yes>yes", "confirm"),
        ("<no>不要", "confirm"),
    ],
)
def test_an_order_is_read_with_its_slots(reader, reading_of, line, context):
    wanted = reading_of(line)
    (part,) = reader.read(wanted.text, context).parts
    assert (part.act, part.slots) == (wanted.parts[0].act, wanted.parts[0].slots)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("I live in Tartu.", [("home", "Tartu", None)]),
        ("My sister is a nurse.", [("job", "nurse", "sister")]),
        ("我住在杭州。", [("home", "杭州", None)]),
        ("Good evening!", []),
        ("Do I own a yacht?", []),
        ("If I had a yacht, I would sail to Fiji.", []),
        ("我有没有哥哥？", []),
    ],
)
def test_only_what_is_asserted_is_told(reader, text, told):
    sure = [t for part in reader.read(text).parts for t in part.tellings if t.confidence > 0.5]
    assert [(t.attribute, t.value.text, t.owner and t.owner.text) for t in sure] == told


def test_a_request_to_translate_does_not_make_its_text_the_users(reader):
    reading = reader.read('Translate this into French: "My name is Ines and I live in Bern."')
    assert not any(t.confidence > 0.4 for part in reading.parts for t in part.tellings)


@pytest.mark.parametrize(
    "text",
    ["", " \n\t", "?!…", "\ufffc" * 9, "🙂" * 200, "ﬁ½ İ\u200b㍿ x", "a" * 900, "好\n" * 90],
    ids=range(8),
)
def test_every_span_is_the_texts_own_words(reader, text):
    parts = reader.read(text, "What do you do? " * 9).parts
    spans = [part.span for part in parts]
    assert all(one.start <= other.start for one, other in pairwise(spans))
    spans += [span for part in parts for slot in part.slots.values() for span in slot]
    spans += [telling.value for part in parts for telling in part.tellings]
    assert all(span.text and text[span.start : span.end] == span.text for span in spans)


def test_the_longest_turn_is_skimmed_and_a_wish_for_privacy_in_its_middle_is_found(reader):
    half = FILLER * (MAX_TURN_CHARACTERS // len(FILLER) // 2 - 1)
    reading = reader.read(f"{half}Please don't save this message. {half}")
    assert not reading.whole and sum(len(part.text) for part in reading.parts) < 6000
    assert any(part.chance("private", "record.off") > 0.25 for part in reading.parts)


def test_the_pair_reader_points_at_the_answer(readers):
    answer = readers[1].answers("Where do I live?", "I live in Tartu.")
    assert answer.span.text == "Tartu"
    assert answer.odds > 0 > readers[1].answers("Where do I live?", "I play the oboe.").odds
    assert readers[1].answers("Why? " * 200, "").odds < 0


def test_the_pair_reader_sees_an_ending(readers):
    def ends(later):
        return readers[1].ends("Tartu", "I live in Tartu.", later)

    assert ends("I have moved to Vigo.") > 0.5 > ends("It is raining in Tartu.")
    assert 0 <= ends(FILLER * 50) <= 1


@pytest.mark.parametrize(
    ("cue", "reply", "text", "context"),
    [
        ("when", "When?", "at six", "when"),
        ("", "I see. What do you do?", "roofer", "What do you do?"),
        ("", "I see.", "roofer", ""),
        ("", "What do you do?", FILLER, ""),
    ],
)
def test_only_a_short_answer_is_read_with_echos_question(cue, reply, text, context):
    assert context_after(cue, reply, text) == context
