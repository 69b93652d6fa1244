import json
from datetime import UTC, datetime

import pytest

from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import (
    SYNCED,
    Entry,
    Store,
    add_entry,
    append,
    current_facts,
    entry_id,
    without_codes,
)

AT = datetime(2026, 2, 3, tzinfo=UTC)


def transcript(*texts):
    lines = ({"role": "user", "text": text, "at": AT.isoformat()} for text in texts)
    return "".join(json.dumps(line) + "\n" for line in lines)


@pytest.mark.parametrize(
    "file",
    [
        ("a.jsonl", transcript("My PIN is CODE.")),
        ("a.csv", "subject,relation,value\nme,PIN,CODE\n"),
    ],
)
def test_no_id_depends_on_an_imported_code(life, tmp_path, file):
    ids = []
    for code in ("4096", "7315"):
        (tmp_path / code).mkdir()
        with Store(tmp_path / code) as life.store:
            life.bring(file[0], file[1].replace("CODE", code))
            erase(life.store, plan_for_text(life.store, code))
            tables = (table for table in SYNCED if table != "records")
            ids.append({row[0] for t in tables for row in life.store.query(f"select id from {t}")})
            assert not life.bring(file[0], file[1].replace("CODE", code)).added.total()
    assert ids[0] == ids[1]


def test_a_live_turns_id_does_not_come_from_its_words(store):
    said = append(store, "talk", None, "user", "My password is plum.")
    assert said.id != entry_id(said.role, said.text, said.at)


@pytest.mark.parametrize(
    "code", ["4096", "4 0 9 6", "40-96", "four oh nine six", "四零九六", "４０９６", "xk42b"]
)
def test_codes(code):
    assert without_codes(f"door 2 takes {code}.") == without_codes("door 2 takes 111.")


def test_what_differs_only_in_a_code_is_kept_apart(life):
    for _ in range(2):
        for codes in (["101", "102"], ["103"]):
            life.bring("a.jsonl", transcript(*(f"Room {code}" for code in codes)))
            life.bring(
                "a.csv", "subject,relation,value\n" + "".join(f"me,room,{c}\n" for c in codes)
            )
    assert life.turns() == ["Room 101", "Room 102", "Room 103"]
    assert [fact.value for fact in current_facts(life.store)] == ["101", "102", "103"]


def test_a_turn_that_format_1_imported_is_still_known(life, store):
    text = "My PIN is 4096."
    add_entry(store, Entry(entry_id("user", text, AT), None, "old", "turn", "user", text, AT))
    assert life.bring("a.jsonl", transcript(text)).known == 1
    erase(store, plan_for_text(store, "4096"))
    assert life.bring("a.jsonl", transcript(text)).forgotten == 1
