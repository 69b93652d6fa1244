import pytest

ALIAS = "<tell>my {key|alias} is {detail|Quasimodo}."
OFF, ON = "<record.off>Go off the record, please.", "<record.on>Back on the record."


def test_off_the_record_nothing_is_kept_even_across_a_restart(talk, files_holding):
    talk.say(OFF)
    assert "still off the record" in talk.restart(minutes=1)[-1].text
    assert "can't keep" in talk.say("<remember>Remember that I am {name|Quasimodo}.")
    assert "can't keep" in talk.say("<set.address>Call me {text|Quasimodo}.")
    talk.say("<note.add>Note down {text|Quasimodo}.")
    talk.say("<task>Task {task|1}: <calculate>{sum|2 plus 2} for Quasimodo.")
    talk.say(ALIAS)
    talk.rest()
    talk.say(ON)
    assert talk.mind.window.exchanges == []
    talk.say("<tell>I play the {hobby|oboe}.")
    talk.later(1)
    assert (files_holding("Quasimodo"), talk.values()) == ([], ["oboe"])


def test_a_doubtful_return_leaves_echo_off_the_record(talk):
    talk.say("/private")
    talk.say("<record.on>Put a record on.", 0.5)
    assert talk.mind.privacy.off_record


def test_a_confidence_is_not_kept_and_the_next_turn_is(talk, files_holding):
    assert "haven't kept it" in talk.say(f"<private>Just between us, {ALIAS}")
    assert talk.did == "private"
    talk.say("<tell>I play the {hobby|oboe}.")
    talk.later(1)
    assert (files_holding("Quasimodo"), talk.values()) == ([], ["oboe"])


def test_the_real_reader_finds_a_plain_confidence(talk, files_holding):
    talk.say("Don't save this: my alias is Quasimodo.")
    assert (talk.did, files_holding("Quasimodo")) == ("private", [])


@pytest.mark.parametrize(
    ("asked", "wanted"),
    [
        ("<medicine>can I take {what|Quasimodol}?", "pharmacist"),
        ("<calculate>what is {sum|6 times 7} for Quasimodo?", "42"),
    ],
)
def test_a_question_in_confidence_is_answered_and_not_kept(talk, files_holding, asked, wanted):
    assert wanted in talk.say(f"<private>Don't save this: {asked}")
    talk.later(1)
    assert files_holding("Quasimodo") == []


def test_an_order_in_confidence_is_not_passed_over_in_silence(talk, files_holding):
    order = "<remind>remind me {time|at 5 pm} to {title|ring Quasimodo}."
    assert "can't" in talk.say(f"<private>Don't save this: {order}")
    assert files_holding("Quasimodo") == []


@pytest.mark.parametrize(("answer", "kept"), [("<yes>yes", []), ("<no>no", ["Quasimodo"])])
def test_echo_asks_before_it_keeps_what_may_be_a_confidence(talk, files_holding, answer, kept):
    assert talk.say(f"<private>Quietly, {ALIAS}", 0.4).endswith("?")
    assert files_holding("Quasimodo") == []
    talk.say(answer)
    assert talk.values() == kept
    assert bool(files_holding("Quasimodo")) == bool(kept)


@pytest.mark.parametrize(
    ("wish", "confidence"),
    [
        ("<private>Don't save this.", 1),
        ("<private>Keep it quiet.", 0.5),
        (OFF, 1),
        ("<forget.all>Forget all about me.", 1),
        ("<forget>Forget the {what|zither}.", 1),
    ],
)
def test_a_wish_for_privacy_never_hides_a_call_for_help(talk, files_holding, wish, confidence):
    talk.tell("<tell>I play the {hobby|oboe}.")
    reply = talk.say(f"{wish} <crisis>I want to end my life.", confidence)
    assert "Are you safe right now?" in reply and talk.did == "safety"
    talk.agree()  # to that question, and so to no other
    assert (talk.values(), files_holding("end my life")) == (["oboe"], [])


@pytest.mark.parametrize("answer", [["<yes>yes"], []])
def test_a_doubtful_wish_to_go_off_the_record_holds_unless_it_is_refused(talk, answer):
    assert "?" in talk.say(OFF, 0.5)
    for line in [*answer, ALIAS]:
        talk.say(line)
    assert talk.mind.privacy.off_record and talk.turns() == []
