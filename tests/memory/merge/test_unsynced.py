"""Forgetting on one copy, and what the other was told since they last synced."""

import json

import pytest

from lumen_memory.forget import erase, may_miss_unsynced, plan_for_facts, plan_for_text
from lumen_memory.merge import batches
from lumen_memory.store import (
    Claim,
    add_fact,
    current_facts,
    list_records,
    put_record,
    retire_fact,
    select_facts,
)
from lumen_memory.transfer import import_file


@pytest.fixture(params=["laptop forgets", "device forgets", "in small batches"])
def sides(request, laptop, device, monkeypatch):
    if request.param == "in small batches":
        monkeypatch.setattr(batches, "BATCH_CHANGES", 1)
    return (device, laptop) if request.param == "device forgets" else (laptop, device)


def test_every_mention_goes_there_too(laptop, device, sides, files_holding):
    one, other = sides
    other.say("My lawyer is Odile.")
    laptop.sync(device)
    later = other.say("It rained. Odile thinks that I will lose.")
    other.say("That sounds hard.", role="assistant", parent=later.id)
    put_record(other, "reminder", {"text": "pay Odile"})
    plan = plan_for_text(one, "Odile")
    assert not may_miss_unsynced(one, plan)
    erase(one, plan)
    laptop.sync(device)
    assert files_holding("Odile", laptop.home) == files_holding("Odile", device.home) == []
    assert laptop.rows() == device.rows() and "hard" not in str(laptop.texts())
    assert "It rained." in str(laptop.texts())
    other.say("Odile is back.")
    laptop.sync(device)
    assert "Odile is back." in one.texts()


def test_a_fact_takes_only_its_repeats_there(laptop, device, sides):
    one, other = sides
    fact = other.learn(other.say("I keep hens."), "hens")
    laptop.sync(device)
    other.say("You know I keep hens.")
    other.say("Do hens swim?")
    put_record(other, "note", {"text": "paint hens on the mug"})
    erase(one, plan_for_facts(one, [fact]))
    laptop.sync(device)
    assert [text for text in one.texts() if "hens" in text] == ["Do hens swim?"]
    assert list_records(one, "note") and laptop.rows() == device.rows()


def test_words_that_the_other_copy_never_had_can_not_be_sought_there(laptop, device):
    laptop.say("My lawyer is Odile.")
    assert not may_miss_unsynced(laptop, plan_for_text(laptop, "Odile"))
    laptop.sync(device)
    laptop.say("My coach is Maud.")
    for name in ("Maud", "Nobody"):
        assert may_miss_unsynced(laptop, plan_for_text(laptop, name))


def test_a_fact_that_shared_its_clause_stays_on_both(laptop, device, sides, files_holding):
    said = device.say("I keep hens and goats.")
    hens = device.learn(said, "hens")
    add_fact(device, Claim("user", "keeps", "goats", "You keep hens and goats."), said)
    laptop.sync(device)
    erase(sides[0], plan_for_facts(sides[0], [hens]))
    laptop.sync(device)
    assert [fact.value for fact in current_facts(sides[1])] == ["goats"]
    assert laptop.rows() == device.rows() and files_holding("hens", sides[1].home) == []


def test_a_change_that_was_learned_meanwhile_leaves_no_old_value_current(laptop, device):
    old = device.learn(device.say("I keep hens."), "hens")
    change = device.say("Now I keep geese.")
    laptop.sync(device)
    device.learn(change, "geese", after=old)
    laptop.forget("geese")
    laptop.sync(device)
    assert current_facts(laptop) == current_facts(device) == []


def test_a_retired_fact_is_history_on_both(laptop, device):
    retire_fact(laptop, laptop.learn(laptop.say("I keep hens."), "hens"))
    laptop.sync(device)
    assert [fact.current for fact in select_facts(device)] == [False]


@pytest.mark.parametrize("later", [0, 1])
def test_two_copies_import_turns_that_differ_only_in_a_code(laptop, device, tmp_path, later):
    (laptop, device)[later].witness(100)
    for copy, text in ((laptop, "Room 101"), (device, "Room 102")):
        line = {"role": "user", "text": text, "at": "2020-01-01T08:00:00+00:00"}
        (tmp_path / "a.jsonl").write_text(json.dumps(line))
        import_file(copy, tmp_path / "a.jsonl")
    laptop.sync(device)
    assert laptop.texts() == ["Room 101", "Room 102"] and laptop.rows() == device.rows()
