import random

import pytest

from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import INSTRUCTION, identity, list_records, put_record, set_identity
from lumen_mind.tools import undoable
from lumen_mind.tools.undo import KINDS

CHANGES = [
    "<remind>{time|at 4} {title|THING}",
    "<remind>{time|every day at 8am and 8pm} {title|THING}",
    "<event>{title|THING} {time|every Friday at 2}",
    "<event>{title|THING} {time|tomorrow}<list.add>{item|THING}",
    "<timer>{time|an hour} for {title|THING}",
    "<timer.pause>pause {all|all}",
    "<schedule.move>{title|THING} {to|an hour later}",
    "<schedule.cancel>{title|THING}",
    "<schedule.cancel>{all|everything} {time|on Friday}",
    "<list.add>{item|THING} and {item|salt}",
    "<list.replace>{item|THING} to {to|pepper}",
    "<list.clear>clear it",
    "<note.add>{text|THING}",
    "<note.delete>{all|all}",
]


def state(store):
    return {r.id: (r.kind, r.data, r.entry) for r in list_records(store) if r.kind in KINDS}


@pytest.mark.parametrize("seed", range(6))
def test_undo_restores_the_state_before_any_run_of_changes(desk, seed):
    chance, history = random.Random(seed), [state(desk.store)]
    for _ in range(18):
        thing = chance.choice(["kale", "oboe", "vet"])
        if chance.random() < 0.15:
            with undoable(desk.store, None):
                set_identity(desk.store, "name", thing)
                put_record(desk.store, INSTRUCTION, {"text": thing})
        else:
            desk.say(chance.choice(CHANGES).replace("THING", thing))
            desk.say("<yes>yes")
        if state(desk.store) != history[-1]:
            history.append(state(desk.store))
    desk.start()
    for earlier in reversed(history[:-1]):
        desk.toolbox.undo("en")
        assert state(desk.store) == earlier
    assert desk.toolbox.undo("en").say == "There is nothing to undo."
    assert identity(desk.store) == {"name": "Echo"}


def test_it_says_what_it_undid_and_asks_about_an_old_change(desk):
    desk.say("<list.add>{item|kale}")
    desk.say("<list.remove>{item|kale}")
    assert desk.say("<undo>put it back") == "I've put “kale” back as before."
    desk.start("2027-06-17T10:00")
    assert desk.say("<undo>undo") == "Shall I undo my last change, to “kale”?"
    assert desk.say("<yes>yes") == "I've taken “kale” away again."


def test_forgetting_reaches_what_undo_holds(desk, files_holding):
    desk.say("<note.add>{text|the safe opens with zugzwang}")
    desk.say("<note.delete>{which|last}")
    erase(desk.store, plan_for_text(desk.store, "zugzwang"))
    desk.toolbox.undo("en")
    assert list_records(desk.store, "note") == []
    assert files_holding("zugzwang") == []
