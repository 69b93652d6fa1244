"""Two copies change one fact."""

import pytest

from lumen_memory.browse.lookup import find
from lumen_memory.merge import batches
from lumen_memory.store import (
    Claim,
    add_fact,
    current_facts,
    edit_fact,
    history,
    list_records,
    retire_fact,
)


def tell(copy, value, after=None, relation="lives in", topic="home", subject="user"):
    claim = Claim(subject, relation, value, f"You said {value}.", topic)
    return add_fact(copy, claim, copy.say(f"It is {value}."), after=after)


def values(copy):
    return sorted(fact.value for fact in current_facts(copy))


@pytest.mark.parametrize("batch", [1, 100])
@pytest.mark.parametrize(("edits", "moves"), [(1, 1), (1, 3), (3, 1), (2, 4)])
def test_a_hand_edit_outranks_later_inferred_values(
    laptop, device, ends, monkeypatch, batch, edits, moves
):
    monkeypatch.setattr(batches, "BATCH_CHANGES", batch)
    editor, listener = ends
    edited = told = tell(device, "Leeds")
    laptop.sync(device)
    for number in range(edits):
        edited = edit_fact(editor, "user", "lives in", f"Ely {number}", edited)
    listener.witness(1000)
    for number in range(moves):
        told = tell(listener, f"York {number}", told)
    said = laptop.sync(device).conflicts
    assert values(laptop) == [edited.value] and laptop.rows() == device.rows()
    assert len(history(device, edited)) == 1 + edits + moves
    now, lost = f"now “lives in: {edited.value}”", f"lost is “lives in: {told.value}”"
    assert any(now in line and lost in line for line in said)
    assert batch == 1 or len(said) == 1


def test_what_is_said_after_the_sync_supersedes_the_edit(laptop, device, new_copy):
    first = tell(device, "Leeds")
    laptop.sync(device)
    edit_fact(laptop, "user", "lives in", "Ely", first)
    tell(device, "York", first)
    laptop.sync(device)
    third = new_copy()
    third.sync(device)
    tell(third, "Bath", current_facts(third)[0])
    assert laptop.sync(third).conflicts == laptop.sync(device).conflicts == []
    assert values(laptop) == values(device) == ["Bath"]


@pytest.mark.parametrize(
    ("written", "heard", "topic"),
    [
        ("lives in", "lives in", "home"),
        ("Lives in", "home", "home"),
        ("住在", "home", "home"),
        ("gate code", "gate code", "code"),
    ],
)
def test_a_hand_edit_outranks_a_value_in_another_thread(
    laptop, device, ends, written, heard, topic
):
    editor, listener = ends
    edit_fact(editor, "user", written, "Ely")
    listener.witness(1000)
    tell(listener, "York", tell(listener, "Leeds", None, heard, topic), heard, topic)
    (said,) = laptop.sync(device).conflicts
    (fact,) = current_facts(device)
    assert [version.value for version in history(device, fact)] == ["Leeds", "York", "Ely"]
    assert laptop.rows() == device.rows() and "York" in said
    assert "York" in find(device, "conflicts").children()[0].overview()


@pytest.mark.parametrize(
    ("written", "heard", "topic", "subject"),
    [
        ("likes", "likes", "likes", "user"),
        ("lives in", "former home", "home", "user"),
        ("lives in", "lives in", "home", "sister"),
        ("gate code", "bike code", "code", "user"),
    ],
)
def test_values_that_can_both_be_true_both_stay(laptop, device, written, heard, topic, subject):
    edit_fact(laptop, "user", written, "Ely")
    tell(device, "York", None, heard, topic, subject)
    assert laptop.sync(device).conflicts == [] and values(device) == ["Ely", "York"]


def test_the_same_change_on_both_is_no_conflict(laptop, device):
    first = tell(device, "Leeds")
    laptop.sync(device)
    edit_fact(laptop, "user", "lives in", "york", first)
    tell(device, "York", first)
    assert laptop.sync(device).conflicts == []


def test_a_new_value_beats_deleting_the_line_of_the_old(laptop, device, ends):
    first = tell(device, "Leeds")
    laptop.sync(device)
    tell(ends[0], "York", first)
    ends[1].witness(1000)
    retire_fact(ends[1], first)
    (said,) = laptop.sync(device).conflicts
    assert values(laptop) == values(device) == ["York"] and "had removed it" in said


@pytest.mark.parametrize("word", ["Knaresborough", "Ely"])
def test_forgetting_reaches_the_loser(laptop, device, ends, files_holding, word):
    edit_fact(laptop, "user", "lives in", "Ely")
    tell(device, "Knaresborough")
    laptop.sync(device)
    ends[0].forget(word)
    laptop.sync(device)
    for copy in ends:
        assert files_holding("Knaresborough", copy.home) == list_records(copy) == []
        assert values(copy) == ([] if word == "Ely" else ["Ely"])


@pytest.mark.parametrize("same_thread", [False, True])
def test_two_laptops_that_each_settle_it_agree(device, new_copy, same_thread):
    first, second = new_copy(), new_copy()
    old = tell(device, "Leeds") if same_thread else None
    first.sync(device)
    edit_fact(first, "user", "lives in", "Ely", old)
    second.sync(first)
    tell(device, "York", old)
    twin = new_copy(clone_of=device)
    first.sync(device)
    second.sync(twin)
    for laptop, other in [(first, twin), (second, device)] * 2:
        laptop.sync(other)
    assert first.rows() == second.rows() == device.rows() == twin.rows()
    assert values(device) == ["Ely"] and len(list_records(device)) == 1
