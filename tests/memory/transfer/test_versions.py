"""An import destroys nothing, and an undo takes back only its own."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lumen_memory.calendars import import_calendar, occurrences, skip_occurrence
from lumen_memory.forget import erase, plan_for_facts
from lumen_memory.merge import merge_rows
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import SYNCED, all_turns, current_documents, current_facts, edit_fact
from lumen_memory.transfer import past_imports, undo_import

OLD = "# Boiler\n\nBleed the radiators yearly.\nThe panel opens with tamarind.\nKeep it at one bar."
NEW = OLD.replace("The panel opens with tamarind.\n", "") + "\nThe engineer is Okafor."


def shown(store):
    return {document.name: document.text for document in current_documents(store)}


def finds(store, word):
    update_index(store, None)
    return any(word in hit.text for hit in Searcher(store, None).search(word))


def copy_rows(source, target):
    for table in SYNCED:
        merge_rows(target, table, map(dict, source.query(f"select * from {table}")))


def test_another_file_of_the_same_name_is_a_second_document(store, bring):
    bring("home/notes.md", OLD)
    assert "notes (2).md" in bring("work/notes.md", NEW).problems[0]
    assert shown(store) == {"notes.md": OLD, "notes (2).md": NEW}
    assert bring("work/notes.md", "Desk 14.").replaced == 1
    assert shown(store) == {"notes.md": OLD, "notes (2).md": "Desk 14."}


def test_an_upload_is_told_by_its_text(store, bring):
    bring("notes.md", OLD, temporary=True)
    bring("notes.md", "Buy oats and lentils.", temporary=True)
    assert bring("notes.md", NEW, temporary=True).replaced == 1
    assert shown(store) == {"notes.md": NEW, "notes (2).md": "Buy oats and lentils."}


def test_a_file_that_moved_is_followed(store, bring):
    bring("here/notes.md", OLD)
    assert bring("there/notes.md", OLD).known == 1
    bring("there/notes.md", NEW)
    assert shown(store) == {"notes.md": NEW}


def test_an_older_version_is_hidden_until_an_undo(store, bring, command):
    bring("boiler.md", OLD)
    assert finds(store, "tamarind")
    report = bring("boiler.md", NEW)
    assert finds(store, "Okafor") and not finds(store, "tamarind")
    for words in (("grep", "panel"), ("export", "--format", "markdown")):
        assert "tamarind" not in command(*words).stdout
    undo_import(store, report.batch)
    assert shown(store) == {"boiler.md": OLD}
    assert finds(store, "tamarind") and not finds(store, "Okafor")


def test_another_copy_follows(store, other, bring):
    bring("boiler.md", OLD)
    copy_rows(store, other)
    assert finds(other, "tamarind")
    report = bring("boiler.md", NEW)
    copy_rows(store, other)
    assert not finds(other, "tamarind")
    undo_import(other, report.batch)
    copy_rows(other, store)
    assert finds(other, "tamarind") and shown(store) == {"boiler.md": OLD}


def test_a_file_that_was_changed_back(store, bring):
    batches = [bring("boiler.md", text).batch for text in (OLD, NEW, OLD)]
    for text in (OLD, NEW, OLD):
        assert shown(store) == {"boiler.md": text}
        undo_import(store, batches.pop())
    assert not shown(store)


def test_forgetting_reaches_an_older_version(store, bring, forget, files_holding):
    bring("boiler.md", OLD)
    report = bring("boiler.md", NEW)
    forget("tamarind")
    assert not files_holding("tamarind") and shown(store) == {"boiler.md": NEW}
    again = bring("boiler.md", f"{NEW}\nThe panel opens with tamarind.")
    undo_import(store, again.batch)
    undo_import(store, report.batch)
    assert "yearly" in shown(store)["boiler.md"] and not files_holding("tamarind")


def test_the_versions_are_offered_as_one(store, bring, files_holding):
    bring("boiler.md", OLD)
    bring("boiler.md", NEW)
    plan = plan_for_facts(store, [edit_fact(store, "user", "repairs", "radiators")])
    (document,) = plan.others
    erase(store, plan.including([document]))
    assert not files_holding("radiators") and "Okafor" in shown(store)["boiler.md"]


def test_a_forgotten_document_takes_its_versions(store, bring, forget, files_holding):
    bring("a.md", OLD)
    bring("a.md", "# Furnace\n\nAll new.")
    forget("Furnace")
    assert not shown(store) and not files_holding("tamarind")


def test_what_was_forgotten_stays_out_of_a_like_file_only(store, bring, forget, files_holding):
    bring("a/notes.md", OLD)
    forget("tamarind")
    bring("b/notes.md", f"{OLD}\nOne more line.")
    bring("c/notes.md", "Buy oats.")
    assert not files_holding("tamarind") and shown(store)["notes (3).md"] == "Buy oats."


def test_undoing_an_old_export_spares_what_a_newer_holds(store, bring, chat):
    old, new = bring("may.jsonl", chat[:3]), bring("june.jsonl", [*chat[:2], chat[3]])
    assert undo_import(store, old.batch) == ({"turn": 1}, {"turn": 2})
    assert [turn.source_id for turn in all_turns(store)] == ["m0", "m1", "m3"]
    assert [(past.id, past.holds) for past in past_imports(store)] == [(new.batch, {"turn": 3})]
    undo_import(store, new.batch)
    assert not list(all_turns(store)) and not past_imports(store)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sets(st.integers(0, 4), min_size=1), min_size=2, max_size=4), st.randoms())
def test_what_stays_is_what_the_remaining_imports_hold(store, bring, exports, random):
    def turn(n):
        return {"role": "user", "text": str(n), "at": f"2026-04-02T09:0{n}:00Z"}

    held = {bring("a.jsonl", list(map(turn, sorted(each)))).batch: each for each in exports}
    held.pop(None, None)
    while listed := past_imports(store):
        undo_import(store, batch := random.choice(listed).id)
        del held[batch]
        assert {int(turn.text) for turn in all_turns(store)} == set().union(*held.values())


def test_facts_are_spared_too(store, bring):
    rows = "relation,value\ndrinks,rooibos\n"
    old, new = bring("a.csv", f"{rows}keeps,bees\n"), bring("b.csv", f"{rows}plays,oboe\n")
    undo_import(store, old.batch)
    assert {fact.value for fact in current_facts(store)} == {"rooibos", "oboe"}
    undo_import(store, new.batch)
    assert not current_facts(store)


def event(title, start, *lines, uid="swim"):
    own = [f"UID:{uid}", f"SUMMARY:{title}", f"DTSTART:202603{start}0000", *lines]
    return "\n".join(["BEGIN:VEVENT", *own, "END:VEVENT\n"])


def calendar(*events, head=""):
    return f"BEGIN:VCALENDAR\n{head}{''.join(events)}END:VCALENDAR\n"


def march(store):
    found = occurrences(store, date(2026, 3, 1), date(2026, 3, 31))
    return [f"{each.title} {each.start.day}" for each in found]


SERIES = calendar(event("Swim", "10T18", "RRULE:FREQ=WEEKLY;COUNT=3"))
MOVED = calendar(event("Swim", "18T18", "RECURRENCE-ID:20260317T180000", "SEQUENCE:1"))


@pytest.mark.parametrize("files", [(SERIES, MOVED), (MOVED, SERIES), (SERIES, MOVED, SERIES)])
def test_a_moved_date_holds_in_any_order(store, bring, files):
    for number, text in enumerate(files):
        bring(f"{number}.ics", text)
    assert march(store) == ["Swim 10", "Swim 18", "Swim 24"]


def test_an_undo_puts_a_moved_date_back(store, bring):
    first, second = bring("a.ics", SERIES), bring("b.ics", MOVED)
    undo_import(store, second.batch)
    assert march(store) == ["Swim 10", "Swim 17", "Swim 24"]
    undo_import(store, first.batch)
    assert not march(store) and not past_imports(store)


def test_a_cancellation_takes_its_date_alone(store, bring):
    bring("a.ics", SERIES)
    cancel = "BEGIN:VEVENT\nUID:swim\nRECURRENCE-ID:20260317T180000\nEND:VEVENT\n"
    bring("b.ics", calendar(cancel, head="METHOD:CANCEL\n"))
    assert march(store) == ["Swim 10", "Swim 24"]


def test_an_update_keeps_a_date_that_the_user_skipped(store, bring):
    bring("a.ics", SERIES)
    skip_occurrence(store, *occurrences(store, date(2026, 3, 24), date(2026, 3, 24)))
    bring("b.ics", MOVED)
    bring("a.ics", SERIES)
    assert march(store) == ["Swim 10", "Swim 18"]


def test_an_outdated_file_changes_nothing_and_says_so(store, bring):
    bring("new.ics", calendar(event("Vet", "12T10", "SEQUENCE:2")))
    assert "older version" in bring("old.ics", calendar(event("Vet", "11T10"))).problems[0]
    assert march(store) == ["Vet 12"]


def test_undoing_an_old_calendar_spares_the_newer(store, bring):
    kept, gone = event("Vet", "12T10", uid="v"), event("Fair", "13T10", uid="f")
    old = bring("a.ics", calendar(kept, gone, event("Tea", "14T10")))
    new = bring("b.ics", calendar(kept, event("Tea", "15T10")))
    undo_import(store, old.batch)
    assert march(store) == ["Vet 12", "Tea 15"]
    undo_import(store, new.batch)
    assert not march(store)


@pytest.mark.parametrize(("word", "left"), [("Tamarind", ["Lunch 12"]), ("Lunch", [])])
def test_forgetting_reaches_an_older_event(store, forget, files_holding, word, left):
    for batch, title in (("one", "Tamarind"), ("two", "Lunch")):
        import_calendar(store, "a.ics", calendar(event(title, "12T10")), batch)
    forget(word)
    assert march(store) == left and not files_holding("tamarind")


def test_two_events_with_one_uid_both_stay(store, bring):
    bring("a.ics", calendar(event("Vet", "12T10"), event("Fair", "13T10")))
    assert march(store) == ["Vet 12", "Fair 13"]
