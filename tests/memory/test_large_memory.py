"""What runs on each turn must not read more as the memory grows."""

from datetime import date

from lumen_memory.forget import erase, plan_for_text
from lumen_memory.search import facts_about, update_index
from lumen_memory.store import (
    add_fact,
    get_card,
    list_cards,
    select_facts,
    superseded_values,
    update_next_card,
)
from lumen_memory.store import cards as _cards
from lumen_memory.store.cards import cards_within


def steps_of(store, work):
    """SQLite's own count of its work, which no load on the machine can change."""
    steps = []
    store.connection.set_progress_handler(lambda: steps.append(1), 10)
    work(store)
    store.connection.set_progress_handler(None, 0)
    return len(steps)


READS = {
    "a subject's newest": lambda s: select_facts(s, "subject = ? and current", ["user"], newest=3),
    "a topic": lambda s: select_facts(s, "topic in (?, ?) and current", ["job", "-"], newest=3),
    "the pinned": lambda s: select_facts(s, "pinned = 1 and current"),
    "history": superseded_values,
    "by words": lambda s: facts_about(s, ["quinc"], 3),
    "the last card": lambda s: list_cards(s, limit=1),
    "a week's cards": lambda s: cards_within(s, date(2027, 6, 14), date(2027, 6, 20)),
}


def test_the_work_of_a_read_does_not_grow(store, talk, claim):
    work = []
    for days in (range(10), range(10, 200)):
        with store.transaction():
            for day in days:
                (told,) = talk(store, f"I picked plum {day}.", days_ago=day)
                add_fact(store, claim(f"You picked {'plum' if day else 'quince'} {day}."), told)
            while update_next_card(store):
                pass
            update_index(store, None)
        work.append({name: steps_of(store, read) for name, read in READS.items()})
    assert [name for name in READS if work[1][name] > 2 * work[0][name] + 10] == []


def test_facts_are_found_by_their_rarest_words_as_soon_as_they_are_stored(store, talk, claim):
    (told,) = talk(store, "Note these.")
    with store.transaction():
        rare = add_fact(store, claim("You pickle samphire."), told)
        common = [add_fact(store, claim(f"You pickle onion {n}."), told) for n in range(9)]
    assert facts_about(store, ["pickl", "samphir"], 2) == [rare, common[-1]]
    newer = add_fact(store, claim("You steam samphire."), told, after=rare)
    assert facts_about(store, ["samphir"], 2) == [newer]
    assert superseded_values(store) == [(rare.value, rare.id)]
    assert facts_about(store, [], 2) == []


def test_many_conversations_are_rolled_up_once(store, talk, monkeypatch):
    rolled, roll_up = [], _cards._roll_up
    monkeypatch.setattr(_cards, "_roll_up", lambda *how: rolled.append(how[1]) or roll_up(*how))
    for day, fruit in enumerate(("plums", "quinces", "medlars")):
        talk(store, f"I picked the {fruit}.", days_ago=day)
    while update_next_card(store):
        pass
    assert rolled == ["week:2027-06-14", "month:2027-06"]
    assert get_card(store, "month:2027-06").text.count("picked") == 3


def test_a_speaker_is_forgotten_by_name(store, talk, files_holding):
    talk(store, "I play the oboe.", "I play the tuba.", speakers=("Ines", "Kofi"))
    erase(store, plan_for_text(store, "kofi"))
    assert (files_holding("tuba"), files_holding("kofi")) == ([], [])
    assert files_holding("oboe")


def test_an_accent_is_forgotten_however_it_was_written(store, talk, files_holding):
    talk(store, "I met her at the Cafe\u0301 Mure.", "Good.", "I met him at the Caf\u00e9 Sole.")
    erase(store, plan_for_text(store, "caf\u00e9"))
    assert (files_holding("Mure"), files_holding("Sole")) == ([], [])
