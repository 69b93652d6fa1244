import re

import pytest

from lumen_mind._deciding.forms import read_form
from lumen_mind.reply.guard import Guard
from lumen_mind.reply.style import Style, read_style


def watched(reply, known="", kept=True, style=None):
    guard = Guard(known, kept, style or Style(), sentences=0, brief=True)
    return list(guard.watch(re.findall(r"\s*\S{1,4}", reply)))


def test_an_ordinary_reply_streams_and_stops_when_it_has_said_enough():
    first = "Tides rise because the moon pulls on the sea as the planet turns beneath it."
    pieces = watched(f"{first} The sun helps too.")
    assert "".join(pieces) == first
    assert len(pieces) > 10


@pytest.mark.parametrize(
    "untrue",
    [
        "As an AI, I can't tell.",
        "I've set an alarm for you.",
        "Your cat is called Tibbles.",
        "You climbed Ben Nevis.",
        "You went sailing with your niece.",
        "Last time you told me that you keep bees.",
        "Remember when you won the raffle?",
        "你上次说过想学钢琴。",
        "我已经帮你删除了。",
    ],
)
def test_what_nothing_backs_is_dropped(untrue):
    assert "".join(watched(f"{untrue} Nice day.")) == "Nice day."


@pytest.mark.parametrize(
    "reply",
    [
        "You went sailing with your niece.",
        "You said you took your niece sailing.",
        "Have you visited Lisbon?",
        "If you liked it, try Lisbon.",
        "You need a break.",
    ],
)
def test_a_backed_recount_a_question_and_advice_pass(reply):
    assert "".join(watched(reply, known="I went sailing with my niece.")) == reply


def test_a_claim_after_an_interjection_is_dropped_too():
    assert "".join(watched("Great, I've set an alarm for you. Sleep well.")) == "Great. Sleep well."


def test_a_name_that_was_recalled_passes():
    reply = "Your cat is called Tibbles."
    assert "".join(watched(reply, known="my cat is Tibbles")) == reply


def test_a_claim_about_the_user_streams_while_it_keeps_to_what_was_recalled():
    reply = "Your plan is to sail to Gotland with your niece."
    pieces = watched(reply, known="I plan to sail to Gotland with my niece")
    assert "".join(pieces) == reply
    assert pieces[0] == "Your plan is to sail"


def test_an_invented_name_is_held_back_in_mid_sentence_too():
    assert "Tibbles" not in "".join(watched("I think your cat is called Tibbles, surely."))
    assert "Tibbles" not in "".join(watched("Perhaps your cat is called Tibbles, surely."))


def test_a_first_word_that_can_begin_no_claim_is_not_held():
    assert watched("Fog is low cloud.")[0] == "Fog"


def test_echo_claims_to_remember_only_on_the_record():
    assert watched("I'll remember that.", kept=False) == []
    assert watched("I'll remember that.", kept=True) != []


@pytest.mark.parametrize(
    ("instruction", "reply", "wanted"),
    [
        ("Never use Fahrenheit.", "Water boils at 212°F.", "Water boils at 100 °C."),
        ("Always use metric.", "It is 10 miles (16 km) away.", "It is 16 km away."),
        ("Always give pounds, not kilos.", "It weighs 10 kg.", "It weighs 22 pounds."),
    ],
)
def test_units_follow_the_instruction(instruction, reply, wanted):
    assert "".join(watched(reply, style=read_style([instruction]))) == wanted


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
