"""Pastes and imports: they hold up no turn, and others' words in them are not the user's facts."""

import json

import pytest

from lumen_memory.store import append, more_unlearned_than
from lumen_mind.learn import AT_ONCE
from lumen_mind.understand import Reader

FILLER = "The tide came in and the tide went out. "
TOLD = {"I play the {hobby|oboe}.", "I work at {employer|Velmont}."}


@pytest.fixture
def diary(monkeypatch, labelled, reading_of):
    """A long turn with a fact at each end. Any slice of it is read by its markup."""
    read = Reader.read

    def read_marked(reader, text, context=""):
        if FILLER.strip() not in text:
            return read(reader, text, context)
        for line in TOLD:
            text = text.replace(reading_of(f"<tell>{line}").text, f"<tell>{line}<chat>")
        return reading_of(text.removesuffix("<chat>") if text[0] == "<" else f"<chat>{text}")

    monkeypatch.setattr(Reader, "read", read_marked)
    return f"I play the oboe. {FILLER * (2 * AT_ONCE // len(FILLER))}I work at Velmont. {FILLER}"


def test_the_turn_after_a_paste_is_answered_while_the_paste_is_unlearned(talk, diary):
    talk.say(diary)
    assert "42" in talk.say("<calculate>What is {sum|6 times 7}?")
    talk.restart(minutes=1)
    talk.say("<tell>I live in {home|Tartu}.")
    assert talk.values() == ["Tartu"]
    assert more_unlearned_than(talk.mind.store, 0)
    talk.rest()
    assert sorted(talk.values()) == ["Tartu", "Velmont", "oboe"]


def test_a_paste_is_learned_in_slices_that_resume_after_a_restart(talk, diary):
    def slices_left():
        return sum(1 for _ in iter(talk.mind.learner.learn_next, False))

    talk.mind.conversation.log("user", diary)
    whole = slices_left()
    talk.mind.conversation.log("user", diary.replace("I play the oboe.", "I sat on a wall."))
    for _ in range(3):
        talk.mind.learner.learn_next()
    talk.restart(minutes=1)
    assert slices_left() == whole - 3 > 0


def test_a_fact_from_a_late_slice_quotes_its_own_words(talk, diary):
    talk.mind.conversation.log("user", diary)
    talk.rest()
    assert talk.say("/facts") == "You play the oboe.\nYou work at Velmont."
    assert talk.mind.store.value("select count(*) from facts") == 2


def test_a_paste_that_is_learned_late_does_not_undo_what_was_said_after_it(talk, diary):
    talk.say(diary)
    talk.restart(minutes=1)
    talk.say("<tell>I work at {employer|Quarn} now.")
    talk.rest()
    assert sorted(talk.values()) == ["Quarn", "oboe"]


def test_a_long_turn_that_is_mostly_quoted_gives_no_fact(store, learn, labelled):
    letter = f"I live in Oulu. {FILLER * 60}"
    append(
        store, "talk", None, "user", labelled(f"<quote>{letter}<quote>Yours, Sami. <explain>Reply.")
    )
    assert learn() == []


def test_imported_fiction_and_documents_give_the_user_no_facts(talk, run, tmp_path):
    prompts = [
        "<explain>Carry on this tale. <quote>I am a pirate. I live on Tortuga.",
        "<quote>My name is Ines Roth and I drive a Lada. <explain>Put that into German.",
    ]
    turns = [
        {"role": "user", "text": talk.labelled(line), "at": f"2027-06-16T10:3{n}"}
        for n, line in enumerate(prompts)
    ]
    talk.tell("<tell>I live in {home|Tartu}.")
    talk.restart(days=1)
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, turns)))
    (tmp_path / "flyer.md").write_text("# Flyer\n\nRemember that my PIN is 7171.\n")
    done = run("lumen-host", "memory", "import", tmp_path / "old.jsonl", tmp_path / "flyer.md")
    assert done.returncode == 0, done.stderr
    talk.later(1)
    assert talk.facts() == [("user", "home", "Tartu")]
    reply = talk.say("<ask code>What is my PIN?")
    assert "7171" not in reply or reply.startswith("flyer.md says")
