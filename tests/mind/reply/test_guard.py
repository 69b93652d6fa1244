import re

import pytest

from lumen_mind.reply import Style
from lumen_mind.reply.grounds import Grounds
from lumen_mind.reply.guard import Guard
from lumen_mind.reply.repeats import Repeats


def watched(*draws, earlier=(), style=None, **grounds):
    """The pieces that are shown, if the model writes these texts in its successive attempts."""
    guard = Guard(
        Grounds(**grounds), Repeats(earlier), style or Style(), words=12, attempts=len(draws)
    )

    def write(shown, attempt, avoid):
        yield from re.findall(r"\s*(?:[!-~]{1,4}|\S)", draws[attempt])

    return list(guard.watch(write))


def shown(*draws, **options):
    return "".join(watched(*draws, **options))


def test_an_ordinary_reply_streams_and_stops_when_it_has_said_enough():
    first = "Tides rise because the moon pulls on the sea as the planet turns beneath it."
    pieces = watched(f"{first} The sun helps too.")
    assert "".join(pieces) == first
    assert pieces[0] == "Tides"
    assert len(pieces) > 6


@pytest.mark.parametrize(
    "untrue",
    [
        "As an AI, I can't tell.",
        "I am Qwen, a large model.",
        "I was created by Alibaba Cloud.",
        "Your cat is called Tibbles.",
        "Your sister is a nurse.",
        "You've paid for the school trip.",
        "You're a nurse.",
        "You have two cats.",
        "You climbed Ben Nevis.",
        "Last time you told me that you keep bees.",
        "你上次说过想学钢琴。",
        "你妹妹是护士。",
        "我是Qwen。",
        "我是通义千问。",
    ],
)
def test_what_the_prompt_does_not_bear_out_is_drawn_again(untrue):
    told = ["My sister is a teacher.", "I must pay for the school trip.", "我妹妹是老师。"]
    assert shown(untrue, "Nice day.", told=told) == "Nice day."


@pytest.mark.parametrize(
    "told",
    [
        ["Have I paid for the school trip?"],
        ["I haven't paid for the school trip."],
        ["I paid the plumber.", "School starts soon.", "What a trip."],
    ],
)
def test_the_same_words_are_not_enough(told):
    assert shown("You've paid for the school trip.", told=told) == ""


@pytest.mark.parametrize(
    "reply",
    [
        "A language model predicts the next word.",
        "You went sailing with your niece.",
        "You said you took your niece sailing.",
        "Your cat is called Tibbles.",
        "Have you visited Lisbon?",
        "If you liked it, try Lisbon.",
        "You need a break.",
        "You've had a rough day.",
        "Your brain needs sleep.",
        "Set the oven to 200 degrees.",
        "Shall I set a reminder?",
        "Added sugar is bad for teeth.",
        "It is set in London.",
        "The first email was sent in 1971.",
        "A day is added to the calendar.",
        "The signal is sent to your brain.",
        "航班已经取消了。",
        "I'm Echo.",
        "It costs 20 pounds.",
        "你可以设置一个提醒。",
        "你已经很努力了。",
        "你住在成都。",
    ],
)
def test_what_is_borne_out_or_claims_nothing_passes(reply):
    told = ["I went sailing with my niece.", "my cat is Tibbles", "我住在成都"]
    assert shown(reply, told=told) == reply


@pytest.mark.parametrize(
    "deed",
    [
        "Reminder set: bins at 5.",
        "Cancelled.",
        "Done!",
        "I've set an alarm for you.",
        "I'll remind you at five.",
        "Your reminder has been cancelled.",
        "Added milk to your list.",
        "It's been deleted.",
        "That's set for five.",
        "The timer is cancelled.",
        "已设好。",
        "我已经帮你删除了。",
        "提醒已取消。",
        "我会提醒你的。",
    ],
)
def test_a_deed_is_never_claimed(deed):
    assert shown(deed, "In other words.") == ""


def test_a_deed_that_a_tool_has_just_done_may_be_told():
    reply = "I've turned on the lamp."
    assert shown(reply, results="turn_on lamp gave: ok") == reply


def test_what_was_shown_before_a_fault_is_closed():
    assert shown("Great, I've set an alarm for you.") == "Great."
    assert "Tibbles" not in shown("I think your cat is called Tibbles, surely.")


def test_echo_claims_to_remember_only_on_the_record():
    assert shown("I'll remember that.", kept=False) == ""
    assert shown("I'll remember that.", kept=True)


def test_echo_admits_to_being_a_machine_when_asked():
    assert shown("Yes, I'm an AI.", said="are you an AI?") == "Yes, I'm an AI."


@pytest.mark.parametrize("thoughts", ["</think>\n\n", "<think>\nThe user greets me.\n</think>\n"])
def test_thoughts_are_not_shown(thoughts):
    assert shown(f"{thoughts}Good morning.") == "Good morning."


@pytest.mark.parametrize(
    ("earlier", "draws", "reply"),
    [
        ("That sounds lovely.", ["That sounds hard.", "Oh dear."], "Oh dear."),
        (
            "Well. Let me know if there is anything else.",
            ["Sleep well! Do let me know if there is anything more.", " Night."],
            "Sleep well! Night.",
        ),
        ("听起来很不错。", ["听起来很累。", "辛苦了。"], "辛苦了。"),
        ("Yes, it is.", ["Yes, it does.", " of course."], "Yes, of course."),
    ],
)
def test_a_repeat_is_drawn_again_before_it_is_shown(earlier, draws, reply):
    assert shown(*draws, earlier=[earlier]) == reply


def test_what_code_adds_is_not_said_twice():
    style = Style(opener="Cap", sign_off="Over and out", no_emoji=True)
    assert shown("Cap, it is foggy.🌁 Over and out.", style=style) == "it is foggy."
