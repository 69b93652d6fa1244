"""A home whose facts came from the released rules is read again."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from lumen_memory.merge import answer, synchronize
from lumen_memory.store import (
    Store,
    append,
    current_facts,
    history,
    list_cards,
    retire_fact,
    select_facts,
    update_next_card,
)
from lumen_memory.transfer import import_file
from lumen_mind.learn import Learner, Rereader

RELEASED = Path(__file__).parents[2] / "memory" / "released"
READ_AS = (
    "<tell>I live in {home|Ludlow}.",
    "<tell>I work at {employer|Velmont}.",
    "<tell>My {who1|son} {name1|Ollie} is allergic to {allergy1|peanuts}.",
    "<tell>I take {dose|50mg} of {medicine|sertraline}.",
    "<tell>I play the {hobby|bassoon}, <chat>and",
    "<tell>I drive a {vehicle|Corolla}.",
    "<tell>I keep {hobby|bees}.",
    "<tell>I live in {home|Ludlow}, as you know.",
    "<tell>Home is {home|York} these days.",
    "<tell>I {did|ran} {amount|5k} {date|this morning}.",
    "<tell>I collect {hobby|stamps}.",
    "<tell>我喜欢{like|围棋}。",
    "<tell>{key|sertraline}'s up to {dose|100mg}",
    "<tell>I moved to {home|Penrith}.",
    "<tell>{did|did another run}, {amount|3k}",
    "<secret>Don't tell anyone, <tell>I {did|bought a motorbike}.",
    "<tell>I like {like|sailing}.",
)
AFTERWARDS = {
    "Penrith", "Velmont", "Ollie", "peanuts", "sertraline", "100mg", "bassoon", "a Yaris", "ran",
    "5k", "this morning", "stamps", "围棋", "did another run", "3k", "bought a motorbike",
    "sailing", "a night owl",
}  # fmt: skip


@pytest.fixture
def opened(tmp_path, labels):
    labels.add(*READ_AS)
    with ExitStack() as stack:

        def open_home(name, released=None):
            (tmp_path / name).mkdir(exist_ok=True)
            if released:
                with closing(sqlite3.connect(tmp_path / name / "memory.db")) as old:
                    old.execute("pragma synchronous = off")
                    old.executescript((RELEASED / released / "memory.sql").read_text("utf-8"))
            store = stack.enter_context(Store(tmp_path / name))
            store.query("pragma synchronous = off")
            return store

        yield open_home


@pytest.fixture
def reread(labels):
    def run(store, steps=500):
        """Each step is by a new program, as after a restart."""
        for _ in range(steps):
            learner = Learner(store, labels, labels)
            if not (learner.learn_next() or Rereader(learner).step()):
                return
        assert steps < 500

    return run


def values(store):
    return sorted(fact.value for fact in current_facts(store))


def fact(store, value):
    return next(each for each in select_facts(store) if value in each.value)


def versions(store, value):
    return [version.value for version in history(store, fact(store, value))]


def sync(one, other):
    return synchronize(one, lambda name, body: answer(other, name, body))


def assert_reread(store):
    assert values(store) == sorted(AFTERWARDS)
    assert versions(store, "Penrith") == ["Ludlow", "York", "Penrith"]
    assert versions(store, "100mg") == ["50mg", "100mg"]
    assert versions(store, "Yaris") == ["Corolla", "a Yaris"]
    assert fact(store, "owl").pinned and not fact(store, "being patient").current
    assert not any("bees" in each.value for each in select_facts(store))


def test_a_lived_in_home(opened, reread, labels):
    store = opened("old", "lived-in")
    assert "motorbike" in str(list_cards(store))
    reread(store)
    assert_reread(store)
    while update_next_card(store):
        pass
    assert "motorbike" not in str(list_cards(store) + list_cards(store, "month"))
    before, labels.read_so_far = store.changes(), []
    reread(store)
    assert (store.changes(), labels.read_so_far) == (before, [])


def test_the_first_released_home_keeps_its_ids_and_its_forgetting(opened, reread):
    store = opened("old", "format-1")
    before = {(each.id, each.current) for each in select_facts(store)}
    reread(store)
    assert {(each.id, each.current) for each in select_facts(store)} == before
    assert values(store) == ["Penrith", "bassoon", "sailing", "围棋"]


def test_a_line_deleted_before_the_reading_stays_deleted(opened, reread):
    store = opened("old", "lived-in")
    store.query("delete from facts where value = 'York'")  # as if the rules had missed it
    for value in ("Penrith", "sertraline", "stamps"):
        retire_fact(store, fact(store, value))
    reread(store)
    assert not {"Ludlow", "York", "Penrith", "sertraline", "50mg", "stamps"} & {*values(store)}


def test_what_is_said_before_the_reading_stays_the_latest(opened, reread, labels, monkeypatch):
    monkeypatch.setenv("LUMEN_NOW", "2027-09-01T10:00:00+00:00")
    store = opened("old", "lived-in")
    reading = labels.add("<tell>We live in {home|Bath} now.")
    Learner(store, labels, labels).learn(append(store, "new", None, "user", reading.text), reading)
    reread(store)
    assert versions(store, "Bath") == ["Ludlow", "York", "Penrith", "Bath"]
    assert not {"Ludlow", "York", "Penrith"} & {*values(store)}


@pytest.mark.parametrize(("is_harmless", "left"), [(True, ["Ludlow"]), (False, [])])
def test_an_unconfirmed_change_gives_way_only_if_it_ended_nothing(
    opened, reread, labels, is_harmless, left
):
    labels.add("<chat>I moved to Penrith.")
    labels.harmless = ["I moved to Penrith."] * is_harmless
    store = opened("old", "format-1")
    reread(store)
    assert [each.value for each in select_facts(store, "topic = 'home' and current")] == left


@pytest.mark.parametrize("head_start", [0, 9, 500])
def test_two_copies_converge(opened, reread, head_start):
    device, laptop = opened("device", "lived-in"), opened("laptop")
    reread(device, head_start)
    sync(laptop, device)
    for _ in range(2):
        reread(device), reread(laptop)
        assert sync(laptop, device).conflicts == []
    assert_reread(laptop)
    assert select_facts(device) == select_facts(laptop)
    assert sync(laptop, device).summary() == "Up to date."


def test_an_old_archive_is_read_again(opened, reread):
    store = opened("new")
    import_file(store, RELEASED / "format-1" / "archive.jsonl")
    reread(store)
    assert values(store) == ["Penrith", "bassoon", "sailing", "围棋"]


def test_facts_that_arrive_after_their_turns_were_learned_are_not_doubled(opened, reread):
    old, store = opened("old", "format-1"), opened("new")
    for row in old.query("select * from entries"):
        store.upsert("entries", dict(row))
    reread(store)
    sync(store, old)
    reread(store)
    assert values(store) == ["Penrith", "bassoon", "sailing", "围棋"]


def test_a_new_home_has_nothing_to_read_again(diary):
    diary.tell("<tell>I live in {home|Ely}.")
    before = diary.store.changes()
    assert not Rereader(diary.learner).step() and diary.store.changes() == before


def test_a_long_turn_is_read_in_slices(opened, labels):
    store = opened("old", "format-1")
    entry = fact(store, "sailing").entry
    longer = "update entries set text = text || ? where id = ?"
    store.query(longer, [" " * 570 + "The tide was out. " * 100, entry])
    rereader, steps = Rereader(Learner(store, labels, labels)), 0
    while rereader.step():
        steps += 1
    assert steps > store.value("select count(*) from rereading") + 2
    assert values(store) == ["Penrith", "bassoon", "sailing", "围棋"]
