import pytest

from lumen_memory.search import Searcher
from lumen_memory.store import add_fact, amend_fact


@pytest.mark.parametrize(
    ("query", "days_ago"),
    [
        ("What did I cook yesterday?", 1),
        ("What did I cook on Friday?", 5),
        ("what did I cook on 27 May", 20),
        ("What did I cook between 25 May and 29 May?", 20),
        ("What did we talk about last week?", 5),
        ("5月27号我们聊了什么？", 20),
    ],
)
def test_a_period_is_searched(store, search, query, days_ago, talk):
    dishes = {1: "risotto", 5: "dumplings", 20: "goulash", 40: "paella"}
    told = {n: talk(store, f"I cooked {dish}.", days_ago=n)[0] for n, dish in dishes.items()}
    assert search(query)[0].ref == told[days_ago].id


def test_a_turn_is_found_by_the_day_that_it_is_about(store, search, talk):
    (told,) = talk(store, "The plumber comes in two weeks.", days_ago=13)
    talk(store, "The postman comes at noon.", days_ago=2)
    assert search("Who comes tomorrow?")[0].ref == told.id


@pytest.mark.parametrize(
    "query", ["I met the beekeeper again today", "Should I ring the beekeeper today?"]
)
def test_a_passing_today_is_no_filter(store, search, query, talk, small_talk):
    (told,) = talk(store, "The beekeeper is deaf in one ear.", days_ago=30)
    talk(store, *small_talk)
    assert search(query)[0].ref == told.id


def test_what_is_unused_fades_unless_pinned(store, search, talk, claim):
    sources = [talk(store, "Note this.", days_ago=n)[0] for n in (2000, 10)]
    old, new = (add_fact(store, claim("You grow leeks."), source) for source in sources)

    def first():
        return search("leeks", kinds=["fact"])[0].ref

    assert first() == new.id
    amend_fact(store, old, pinned=1)
    assert first() == old.id
    amend_fact(store, old, pinned=0)
    assert first() == new.id
    Searcher(store, None).mark_used([old.id])
    assert first() == old.id
