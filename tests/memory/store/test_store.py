import sqlite3
from datetime import timedelta

import pytest

from lumen_common.clock import Clock
from lumen_common.errors import EchoError
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.search import update_index
from lumen_memory.store import (
    Store,
    all_turns,
    append,
    current_facts,
    edit_fact,
    history,
    list_cards,
    list_records,
    put_record,
    update_next_card,
)
from lumen_memory.store.cards import cards_within


def texts(store):
    return [turn.shown for turn in all_turns(store)]


def test_order_does_not_rest_on_the_clock(store):
    first = append(store, "talk", None, "user", "first")
    store.clock = Clock(first.at - timedelta(days=900))
    append(store, "talk", first.id, "user", "second")
    assert texts(store) == ["first", "second"]


def test_an_edit_keeps_the_old_value_as_history(store):
    old = edit_fact(store, "user", "lives in", "Ely")
    new = edit_fact(store, "user", "lives in", "Rye", old)
    assert [fact.value for fact in current_facts(store)] == ["Rye"]
    assert [fact.value for fact in history(store, new)] == ["Ely", "Rye"]


def test_cards_are_short_quote_the_user_and_roll_up(store):
    for number in range(60):
        append(store, "talk", None, "user", f"I planted tree{number} beside pond{number}.")
    append(store, "talk", None, "assistant", "You are a famous lumberjack.")
    while update_next_card(store):
        pass
    (card,), (week,), (month,) = (
        list_cards(store, level) for level in ("conversation", "week", "month")
    )
    assert 100 < len(card.text) <= 320
    assert set(card.text.splitlines()) | set(month.text.splitlines()) <= set(texts(store)[:-1])
    assert cards_within(store, week.first_at.date(), week.last_at.date()) == [card]


def test_forgetting_reaches_every_copy_and_spares_the_rest(store, embedder, files_holding):
    said = append(store, "talk", None, "user", "I saw Zebulon today, and the roof leaks.")
    append(store, "talk", said.id, "assistant", "Give him my regards.")
    append(store, "other", None, "assistant", "How is ZEBULON?")
    put_record(store, "note", {"items": ["milk", "ring\nZebulon"]})
    update_next_card(store)
    update_index(store, embedder)
    erase(store, plan_for_text(store, "zebulon"))
    assert files_holding("zebulon") == []
    assert texts(store) == ["… and the roof leaks."]
    assert list_records(store, "note") == []


def test_a_short_word_is_forgotten_only_as_a_word(store):
    append(store, "talk", None, "user", "Ann called. The planning went well.")
    erase(store, plan_for_text(store, "Ann"))
    assert texts(store) == ["… The planning went well."]


def test_a_full_disk_is_named_and_loses_nothing(store):
    append(store, "talk", None, "user", "kept")
    store.query(f"pragma max_page_count = {store.value('pragma page_count')}")
    with pytest.raises(EchoError, match="is full"):
        append(store, "talk", None, "user", "x" * 90_000)
    assert texts(store) == ["kept"]


def test_a_locked_database_is_named(store):
    store.query("pragma busy_timeout = 10")
    with Store(store.home) as other, other.transaction(), pytest.raises(EchoError, match="locked"):
        append(store, "talk", None, "user", "hello")


def test_a_damaged_database_is_left_as_it_is(home):
    (home / "memory.db").write_bytes(garbage := b"not a database" * 400)
    with pytest.raises(EchoError, match="damaged"):
        Store(home)
    assert (home / "memory.db").read_bytes() == garbage


def test_a_newer_format_is_refused(home):
    Store(home).close()
    sqlite3.connect(home / "memory.db").execute("pragma user_version = 99").connection.close()
    with pytest.raises(EchoError, match="Update Echo"):
        Store(home)
