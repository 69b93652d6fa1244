"""Words that come without the wake phrase."""

import queue

import pytest

from lumen_mind.run import Mind, Runner


def test_only_what_asks_something_of_echo_is_for_echo(talk):
    for_echo = [
        "<timer>set a timer for {time|ten minutes}",
        "<ask age>how old is {who|Tam}?",
        "<forget.last>forget that",
        "<tell>no, she's {age:fix|twelve}",
        "<secret>don't tell anyone that",
        "<emergency>{who|Dad} has stopped breathing",
    ]
    for_others = [
        "<tell>I'm {status|pregnant}",
        "<secret>don't tell anyone, <tell>but I've got {health|shingles}",
        "<chat>shut that door",
        "<speaker>this is {text|Wim} speaking",
        "<yes>yes",
    ]
    verdicts = [talk.mind.is_addressed_by(talk.labelled(t)) for t in [*for_echo, *for_others]]
    assert verdicts == [True] * len(for_echo) + [False] * len(for_others)


def test_an_order_must_be_surer_if_facts_come_with_it(talk):
    plain, mixed = "<clock>what's the time", "<tell>I'm {job|a vet}, <clock>what time is it"
    assert talk.mind.is_addressed_by(talk.labelled(plain, 0.8))
    assert not talk.mind.is_addressed_by(talk.labelled(mixed, 0.8))


def test_echo_s_own_question_may_be_answered(talk):
    talk.say("<remind>remind me to {title|bleed the radiators}")
    assert talk.mind.is_addressed_by(talk.labelled("<answer>{time|at six}"))
    assert not talk.mind.is_addressed_by(talk.labelled("<tell>I'm {diet|vegan} now"))


@pytest.mark.parametrize(
    ("question", "answer", "other"),
    [
        ("Nice. What do you do for a living?", "I'm a dentist.", "My sister is pregnant."),
        ("你是做什么工作的？", "我是老师。", "我妹妹怀孕了。"),
    ],
)
def test_a_fact_is_for_echo_only_in_answer_to_its_question(talk, question, answer, other):
    assert not talk.mind.is_addressed_by(answer)
    talk.mind.session.last_words = question
    assert talk.mind.is_addressed_by(answer)
    assert not talk.mind.is_addressed_by(other)


def test_someone_in_a_crisis_need_not_call(talk):
    talk.say("<crisis>I want to end it all")
    assert talk.mind.is_addressed_by(talk.labelled("<chat>it's been like this for weeks"))


def test_room_talk_reaches_no_file(home):
    verdicts = queue.SimpleQueue()
    runner = Runner(lambda: Mind(home, "smollm2-135m"), lambda event: None)
    runner.start()
    runner.draft(words := "My neighbour Zebedee has diabetes.")
    runner.overhear(words, verdicts.put)
    runner.close()
    assert verdicts.get_nowait() is False
    assert not [p for p in home.rglob("*") if p.is_file() and b"ebedee" in p.read_bytes()]
