import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_memory.forget import (
    erase,
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_subject,
    plan_for_text,
    plan_for_words,
)
from lumen_memory.store import (
    MASK,
    Claim,
    Store,
    add_fact,
    append,
    backup_paths,
    backup_steps,
    current_facts,
    list_records,
    opened,
    put_record,
    select_facts,
    tombstones,
)

CALENDAR = (
    "BEGIN:VCALENDAR\nVERSION:2.0\n"
    + "".join(
        f"BEGIN:VEVENT\nUID:{day}\nSUMMARY:{title}\n"
        f"DTSTART;TZID=Europe/Lisbon:2031050{day}T090000\n{more}END:VEVENT\n"
        for day, title, more in ((1, "Yoga", ""), (2, "Tea", "ATTENDEE;CN=Odile:mailto:o@x.org\n"))
    )
    + "END:VCALENDAR\n"
)


def values(store):
    return [fact.value for fact in current_facts(store)]


def kinds(plan):
    return sorted(other.kind for other in plan.others if not other.lookalike)


def test_the_core_goes_and_the_others_stay_until_they_are_picked(life, store, files_holding):
    fact = life.learn(
        life.say("I live in Porto.", "A fine city."), "live in", "Porto", topic="home"
    )
    life.say("As you know, I live in Porto these days.")
    life.say("Where am I?", "Up north, by the river.", facts=[fact.id])
    life.say("Any ideas?", "Walk around Porto.")
    life.say("Is Porto rainy?", "Porto is wet in winter.")
    life.learn("My aunt works in Porto.", "works in", "Porto", "aunt")
    life.bring("trips.md", "# Trips\n\nFaro was hot. Porto was cool. Braga was green.")
    put_record(store, "reminder", {"text": "book the Porto train"})

    plan = plan_for_facts(store, [fact])
    assert kinds(plan) == ["document", "fact", "reminder", "turn"]
    erase(store, plan)
    assert life.turns() == [
        "As you know,…",
        "Where am I?",
        "Any ideas?",
        "Is Porto rainy?",
        "Porto is wet in winter.",
        "My aunt works in Porto.",
    ]
    assert values(store) == ["Porto"] and list_records(store, "reminder")
    erase(store, plan.remainder())
    assert files_holding("Porto") == []
    assert store.value("select text from documents").split()[2:] == [
        *["Faro", "was", "hot.", MASK * 15, "Braga", "was", "green."]
    ]


@pytest.mark.parametrize(
    ("told", "value", "again", "other"),
    [
        ("I have flu.", "flu", "I said I have flu", "Is flu catching?"),
        ("I'm 37.", "37", "well I'm 37 now", "The bus is 37 minutes late."),
        ("I owe Zorvath.", "Zorvath", "Zorvath rang again.", "Where is Zorvath from?"),
        ("我得了哮喘。", "哮喘", "医生也说我得了哮喘", "哮喘能治好吗？"),
    ],
)
def test_a_repeat_is_core_however_short_the_value(life, store, told, value, again, other):
    fact = life.learn(told, "has", value)
    life.say(again)
    life.say(other)
    plan = plan_for_facts(store, [fact])
    erase(store, plan)
    assert life.turns() == [other] and kinds(plan) == ["turn"]


@pytest.mark.parametrize("value", ["Lisbon", "2031", "Project", "daily", "reminder"])
def test_markup_ids_and_dates_mention_nothing(life, store, value):
    life.bring("week.ics", CALENDAR)
    data = {"text": "stretch", "when": "2031-05-01T09:00:00", "rule": "FREQ=DAILY"}
    put_record(store, "reminder", data | {"kind": "reminder"})
    plan = plan_for_facts(store, [life.learn(f"Mine is {value}.", "has", value)])
    assert not plan.others
    assert {cut.kind for cut in plan_for_text(store, value).core} == {"fact", "turn"}


def test_a_reply_from_before_the_telling_is_no_repeat(life, store):
    life.say("Name a city.", "Porto.")
    plan = plan_for_facts(store, [life.learn("I live in Porto.", "live in", "Porto")])
    assert kinds(plan) == ["reply"]


def test_an_event_mentions_its_guests(life, store, files_holding):
    life.bring("week.ics", CALENDAR)
    erase(store, plan_for_text(store, "Odile"))
    assert [event.data["title"] for event in list_records(store, "event")] == ["Yoga"]
    assert files_holding("Odile") == []


@pytest.mark.parametrize("planner", [plan_for_words, plan_for_text])
@pytest.mark.parametrize(
    ("name", "told", "kept"),
    [
        ("Rose", "My tutor is Rose.", "My rent rose to 900."),
        ("Sam", "My tutor is Sam.", "I take the same two pills."),
        ("张伟", "我的教练叫张伟。", "我的律师叫张伟东。"),
        ("白雪", "我的教练叫白雪。", "我女儿爱看白雪公主。"),
    ],
)
def test_a_name_is_not_a_word_that_looks_like_it(life, store, planner, name, told, kept):
    life.learn(told, "is called", name, "tutor", "name")
    life.learn(life.say(kept, kept), "is", kept[-4:-1], "other", "name")
    plan = planner(store, name)
    erase(store, plan)
    erase(store, plan.remainder())
    assert life.turns() == [kept, kept] and values(store) == [kept[-4:-1]]


def test_a_name_typed_in_lower_case_is_still_the_name(life, store):
    life.learn("My tutor is Rose.", "is called", "Rose", "tutor", "name")
    life.say("My rent rose.")
    assert [other.lookalike for other in plan_for_words(store, "rose").others] == [True]


@pytest.mark.parametrize("by_text", [False, True])
@pytest.mark.parametrize(
    ("text", "goes", "stays", "left"),
    [
        ("I live in Ghent with Maud.", "Ghent", "Maud", "I live in … with Maud."),
        ("I live in Ghent with Maud.", "Maud", "Ghent", "I live in Ghent with …."),
        ("我在扬州开面馆", "扬州", "面馆", "我在…开面馆"),
    ],
)
def test_of_two_facts_in_one_clause_the_other_stays(
    life, store, files_holding, by_text, text, goes, stays, left
):
    said = life.say(text)
    doomed, _ = life.learn(said, "one", goes), life.learn(said, "two", stays)
    list(backup_steps(store))
    erase(store, plan_for_text(store, goes) if by_text else plan_for_facts(store, [doomed]))
    (fact,) = current_facts(store)
    assert fact.value == stays and stays in fact.quote and life.turns() == [left]
    assert files_holding(goes) == []
    with opened(backup_paths(store.home)[0]) as backup:
        assert backup.execute("select value from facts").fetchall() == [(stays,)]


def test_forgetting_a_change_leaves_the_old_value_as_history(life, store):
    old = life.learn("I drive a Fiat.", "drive", "a Fiat")
    change = life.say("I drive a Saab now.")
    life.learn(change, "drive", "a Saab", after=old)
    erase(store, plan_for_entries(store, [change]))
    assert [(fact.value, fact.current) for fact in select_facts(store)] == [("a Fiat", False)]


@pytest.mark.parametrize(("words", "left"), [("Fiat", ["a Saab"]), ("Saab", [])])
def test_a_past_value_goes_alone_and_the_current_one_with_its_history(life, store, words, left):
    old = life.learn("I drive a Fiat.", "drive", "a Fiat")
    life.learn("I drive a Saab now.", "drive", "a Saab", after=old)
    erase(store, plan_for_words(store, words))
    assert [fact.value for fact in select_facts(store)] == values(store) == left


def test_words_that_no_fact_has_take_the_users_sentences(life, store):
    life.say("It rained. The audit, sadly, went badly. I baked.", "Sorry to hear it.")
    put_record(store, "note", {"text": "audit folder"})
    plan = plan_for_words(store, "the audit")
    erase(store, plan)
    assert life.turns() == ["It rained. … I baked."] and kinds(plan) == ["note"]


@pytest.mark.parametrize("called", ["cousin", "Ilse"])
def test_a_subject_is_known_by_its_role_and_its_name(life, store, called):
    life.learn("My cousin is Ilse.", "is called", "Ilse", "cousin", "name")
    life.learn("My cousin keeps goats.", "keeps", "goats", "cousin")
    life.learn("Ilse lives in Graz.", "lives in", "Graz", "Ilse")
    life.learn("I keep goats too.", "keep", "goats")
    erase(store, plan_for_subject(store, called))
    assert life.turns() == ["I keep goats too."] and values(store) == ["goats"]


def test_a_document_goes_whole_only_if_it_is_the_thing_named(life, store, files_holding):
    life.bring("letter-to-odile.md", "# Dear Odile\n\nThe roof is mended.")
    life.bring("lease.md", "# Terms\n\nTwo months' notice.")
    erase(store, plan_for_text(store, "Odile"))
    erase(store, plan_for_words(store, "the lease"))
    (text,) = (row[0] for row in store.query("select text from documents"))
    assert text.endswith("The roof is mended.")
    assert files_holding("odile") == files_holding("lease.md") == []


def test_an_undo_step_goes_with_what_it_copies(life, store, files_holding):
    fact = life.learn("My coach is Odile.", "is", "Odile", "coach")
    note = put_record(store, "note", {"text": "pay Odile"})
    row = {"id": "r", "kind": "note", "data": json.dumps({"text": "ring Odile"})}
    put_record(store, "undo", {"before": [row]})
    put_record(store, "undo", {"before": [{"id": note.id, "data": {"text": "pay the coach"}}]})
    kept = put_record(store, "undo", {"before": [{"id": "s", "data": {"text": "buy tea"}}]})
    plan = plan_for_facts(store, [fact])
    erase(store, plan)
    assert len(list_records(store, "undo")) == 2 and kinds(plan) == ["note"]
    erase(store, plan.remainder())
    assert list_records(store) == [kept] and files_holding("Odile") == []


def test_a_long_document_is_masked_once(life, store, monkeypatch, files_holding):
    life.bring("log.txt", "".join(f"Day {n} was calm. Odile took watch {n}.\n" for n in range(600)))
    passes, masked = [], tombstones.masked
    monkeypatch.setattr(tombstones, "masked", lambda *given: passes.append(1) or masked(*given))
    erase(store, plan_for_text(store, "Odile"))
    assert len(passes) <= 2 and files_holding("Odile") == []
    assert store.value("select text from documents").count("was calm.") == 600


WORDS = st.sampled_from(["Odile", "Rose", "rose", "37", "plum jam", "扬州"])
PAIRS = st.lists(st.tuples(st.integers(0, 6), WORDS, WORDS), min_size=1, max_size=7)


def fill(store, steps):
    for number, (kind, one, two) in enumerate(steps):
        text = f"I chose {one} over {two}, then slept."
        if kind == 0:
            put_record(store, "note", {"text": text})
        elif kind == 1:
            row = {"id": f"d{number}", "name": "a.md", "title": "A", "text": f"{text} Fine. {two}!"}
            store.put("documents", row | {"at": store.clock.now().isoformat()})
        else:
            said = append(store, "talk", None, "user", text)
            append(store, "talk", said.id, "assistant", f"Why {one}?")
            earlier = current_facts(store)[0] if kind == 6 and current_facts(store) else None
            for relation, value in [("chose", one), ("left", two)][: kind - 2]:
                claim = Claim("user", relation, value, f"You {relation} {value}.")
                add_fact(store, claim, said, (0, text.index(",")), after=earlier)


def contents(store):
    """What each row says. A fact is known by its place in its thread."""
    sql = "select id, text from entries union all select id, text from documents"
    found = dict(map(tuple, store.query(sql)))
    found |= {record.id: record.data["text"] for record in list_records(store)}
    return found | {(fact.thread, fact.version): fact.value for fact in select_facts(store)}


@given(PAIRS, WORDS, st.integers(0, 3), st.data())
def test_a_preview_is_exactly_what_goes(steps, words, way, data):
    with tempfile.TemporaryDirectory() as home, Store(Path(home)) as store:
        store.query("pragma synchronous = off")
        fill(store, steps)
        expected = contents(store)
        plan = [
            lambda: plan_for_text(store, words),
            lambda: plan_for_words(store, words),
            lambda: plan_for_facts(store, current_facts(store)[:1]),
            lambda: plan_for_everything(store),
        ][way]()
        plan = plan.including(other for other in plan.others if data.draw(st.booleans()))
        before, preview = dict(expected), "\n".join(plan.lines())
        assert contents(store) == before
        for cut in plan.core:
            key = (cut.fact.thread, cut.fact.version) if cut.fact else cut.ref
            going = [before[key][start:end] for start, end in cut.spans] or [before[key]]
            if cut.spans or cut.table != "documents":
                assert all(part.strip() in preview for part in going)
            if cut.table == "entries" or cut.spans:
                if expected[key] != MASK:
                    expected[key] = tombstones.masked(expected[key], cut.spans or [None])
            else:
                expected.pop(key, None)
        erase(store, plan)
        assert contents(store) == expected
        assert way or not plan_for_text(store, words)
