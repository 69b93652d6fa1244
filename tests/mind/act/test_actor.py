import time

import pytest

from lumen_common import sayings
from lumen_memory.calendars import pending
from lumen_mind.act._actor import _CHANGING, _CHANGING_ECHO, LONGEST_REQUEST

REMIND = "<remind>Remind me {time|at 5 pm} to {title|feed the hens}."
UNTIMED = "<remind>Remind me to {title|feed the hens}."
SUM = "<calculate>What is {sum|6 times 7}?"


def reminders(talk):
    return [(each.text, f"{each.due:%H:%M}") for each in pending(talk.mind.store)]


def test_each_turn_says_what_it_was_taken_for(talk):
    for line, did in [
        ("<chat>Evening!", "talk"),
        (REMIND, "schedule.add"),
        ("<schedule.read>What are my {kind|reminders}?", "schedule.read"),
        ("<list.add>Add {item|figs} to the {list|shopping} list.", "list.change"),
        ("<undo>Undo that.", "undo"),
        (SUM, "calculate"),
        ("<clock>What time is it?", "clock"),
        ("<remember>Remember that I live in {home|Tartu}.", "memory.keep"),
        ("<ask home>Where do I live?", "memory.answer"),
        ("<ask birthday>When is my birthday?", "memory.unknown"),
        ("<set.name>Your name is {text|Wren}.", "instruct"),
        ("<emergency>I smell gas.", "safety"),
        ("<forget>Forget {what|Tartu}.", "forget"),
        ("<record.off>Stop recording.", "private"),
        ("/help", "command"),
    ]:
        assert talk.say(line) and talk.did == did, line


def test_each_part_of_a_turn_is_served(talk):
    reply = talk.say(f"<tell>I live in {{home|Tartu}}. {REMIND} {SUM}")
    assert "feed the hens" in reply and "42" in reply
    assert (talk.did, talk.values()) == ("schedule.add", ["Tartu"])


def test_a_question_beside_an_order_goes_to_the_model_alone(talk):
    talk.say(f"{REMIND} <world>What is a quince?")
    assert "What is a quince?" in talk.trace.prompt and "Remind me" not in talk.trace.prompt
    assert reminders(talk) == [("feed the hens", "17:00")]


def test_echo_owns_up_to_the_part_that_it_was_never_told(talk):
    talk.tell("<tell>I live in {home|Tartu}.")
    reply = talk.say("<ask home>Where do I live? <ask birthday>When is my birthday?")
    assert reply == "You live in Tartu. You haven't told me the rest."


@pytest.mark.parametrize(("answer", "made"), [("<yes>yes", 1), ("<no>no", 0), (SUM, 0)])
def test_a_doubtful_order_waits_for_a_yes(talk, answer, made):
    assert talk.say(REMIND, 0.5) == "Do you want me to set a reminder for that?"
    assert reminders(talk) == []
    talk.say(answer)
    talk.agree()
    assert len(reminders(talk)) == made


def test_every_doubtful_change_has_its_question():
    dids = (*_CHANGING, *_CHANGING_ECHO, "clock")
    assert {f"instructions.unsure_{did.replace('.', '_')}" for did in dids} <= {*sayings("en")}


def test_an_unlikely_order_or_one_in_a_paste_is_talk(talk):
    talk.say(REMIND, 0.3)
    talk.say(f"<chat>{'The tide came in. ' * (LONGEST_REQUEST // 17)}{REMIND}")
    assert (talk.did, reminders(talk)) == ("talk", [])


def test_the_next_turn_answers_the_open_question(talk):
    assert talk.say(UNTIMED).endswith("?")
    assert talk.mind.session.context("six") == "when"
    talk.say("<world>What is a quince?", aside=True)
    talk.say("<answer>{time|at 6 pm}")
    assert reminders(talk) == [("feed the hens", "18:00")]


@pytest.mark.parametrize(
    "between", [SUM, "<no>no", "/facts", "<private>Hush: <chat>the mayor lies."]
)
def test_any_other_turn_closes_the_open_question(talk, between):
    talk.say(UNTIMED)
    talk.say(between)
    talk.say("<answer>{time|at 6 pm}")
    assert reminders(talk) == []


def test_the_open_question_lapses(talk, monkeypatch):
    talk.say(UNTIMED)
    monotonic = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 600)
    assert talk.mind.session.question is None and talk.mind.session.cue == ""


@pytest.mark.parametrize("text", ["?", "…!?", "\u200b", "\ufffc\ufffc", "🙂", "'s", "的", "0"])
def test_a_turn_without_words_gets_a_reply(talk, text):
    assert talk.say(text)
    talk.rest()


def test_news_that_an_event_is_off_takes_that_date_off_the_calendar(talk):
    talk.say("<event>Put {title|choir} in my diary {time|every Friday at 7 pm}.")
    talk.say("<tell>{date|This Friday}'s {event:end|choir} has been called off.")
    assert talk.did == "schedule.change"
    assert "choir" not in talk.say("<schedule.read>What's on {time|this Friday}?")
    assert "choir" in talk.say("<schedule.read>What's on {time|25 June}?")


def test_a_move_that_finds_nothing_offers_what_was_just_set(talk):
    talk.say("<remind>Remind me {time|at 4 pm} to {title|feed the hens}.")
    assert "feed the hens" in talk.say("<schedule.move>I have {title|choir}, make it {to|6 pm}.")
    assert "6:00" in talk.agree()
