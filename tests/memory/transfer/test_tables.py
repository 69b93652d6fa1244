import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lumen_memory.store import all_turns, current_facts, edit_fact, get_entry, history
from lumen_memory.transfer import undo_import
from lumen_memory.transfer.cells import as_cell, from_cell
from lumen_memory.transfer.exporter import facts_csv, turns_csv
from lumen_memory.transfer.times import read_time

CLEAN = 'subject,relation,value\nme,drinks,"rooibos, black"\n小芳,住在,苏州\n'
FACTS = [("user", "drinks", "rooibos, black"), ("小芳", "住在", "苏州")]


def facts(store):
    return [(fact.subject, fact.relation, fact.value) for fact in current_facts(store)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "gb18030"),
        (CLEAN.replace("\n", "\r"), "utf-8-sig"),
        (
            "My facts;;\r\n;;\r\nSubject;Relation;Value\r\n"
            "I;drinks;rooibos, black\r\n;;\r\n小芳;住在;苏州",
            "utf-8",
        ),
        ("值\t关系\t主语\t\nrooibos, black\tdrinks\tＭｅ\t\n 苏州 \t住在\t小芳\t\n", "utf-16"),
        (f"sep=,\n{CLEAN}{CLEAN}", "utf-8"),
    ],
)
def test_tables_as_people_save_them(store, bring, text, encoding):
    assert not bring("facts.csv", text, encoding).skipped
    assert facts(store) == FACTS


def test_a_fact_has_a_note_as_its_source(store, bring):
    bring("facts.csv", "relation,value,date\nshoe size,41,2024/3/9\n")
    (fact,) = current_facts(store)
    assert (fact.how, fact.quote) == ("imported", "user shoe size 41")
    assert f"{fact.said_at:%Y-%m-%d}" == "2024-03-09"
    assert get_entry(store, fact.entry).kind == "note" and not list(all_turns(store))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("me,likes,,", "no value"),
        (",likes,figs,", "no subject"),
        ("me,likes,figs,dates,plums", "more cells"),
        ("me,likes,figs,03/04/2025", "'03/04/2025' is unclear"),
    ],
)
def test_a_bad_row_is_named_and_skipped(store, bring, row, cause):
    report = bring("f.csv", f"subject,relation,value,date\n{row}\nme,owns,a canoe,\n")
    assert report.problems[0].startswith("line 2: ") and cause in report.problems[0]
    assert facts(store) == [("user", "owns", "a canoe")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('subject,relation,value\nme,likes,"figs\nme,owns,a canoe\n', "line 2 on, its quotation"),
        ("friend,relation,value\nAnika,likes,figs\n", "whom the facts are about"),
        ("subject,relation,value,value\nme,likes,figs,plums\n", "Two columns"),
    ],
)
def test_an_unclear_table_is_not_guessed_at(store, bring, text, cause):
    assert cause in bring("f.csv", text).error
    assert facts(store) == []


@pytest.mark.parametrize(
    "text",
    ["2024-03-25", "2024/3/25 0:00", "25.03.2024", "3/25/2024", "25 Mar 2024", "2024年3月25日"],
)
def test_dates_that_read_one_way(text):
    assert read_time(text).isoformat() == "2024-03-25T00:00:00"


@pytest.mark.parametrize(
    "text", ["4/5/2024", "March 2024", "25/3/24", "2024-03-25 9:00 CST", "45000"]
)
def test_dates_that_do_not(text):
    with pytest.raises(ValueError, match="unclear"):
        read_time(text)


def test_a_forgotten_row_stays_out_and_an_undone_one_returns(store, bring, forget):
    report = bring("f.csv", CLEAN)
    exported = "".join(facts_csv(store))
    forget("rooibos")
    for content in (CLEAN, exported):
        undo_import(store, report.batch)
        assert facts(store) == []
        report = bring("f.csv", content)
        assert facts(store) == FACTS[1:]


def test_an_exported_table_can_be_edited_and_brought_back(store, bring, forget):
    edit_fact(store, "user", "rides", "a tandem")
    edit_fact(store, "user", "allergy", "walnuts")
    exported = "".join(facts_csv(store))
    forget("walnuts")
    assert bring("f.csv", exported).added.total() == 0
    for content in (exported.replace("a tandem", "a scooter"), exported):
        bring("f.csv", content)
        (fact,) = current_facts(store)
        assert [version.value for version in history(store, fact)] == ["a tandem", "a scooter"]


@pytest.mark.parametrize(
    "text", ["=1+1", " +44 20", "-x", "@A1", "\tx", "007", "1-2", "3e5", "March 5", "TRUE", "'a"]
)
def test_cells_that_a_spreadsheet_would_change_are_guarded(text):
    assert as_cell(text) == f"'{text}"


@given(st.text("='+ 1ae\n猫", max_size=6))
def test_the_guard_comes_off_again(text):
    assert from_cell(as_cell(text)) == text


def test_turns_as_csv_come_back_as_the_same_turns(store, other, bring, chat, forget):
    chat[2]["text"] = '=HYPERLINK("x");\r\n第二行'
    bring("a.jsonl", chat)
    forget("marzipan")
    exported = "".join(turns_csv(store))
    rows = list(csv.DictReader(io.StringIO(exported.removeprefix("\ufeff"), newline="")))
    assert [row["text"] for row in rows[1:]] == [f"'{chat[2]['text']}", chat[3]["text"]]
    bring("turns.csv", exported, into=other)
    assert [(t.id, t.text) for t in all_turns(other)] == [(t.id, t.text) for t in all_turns(store)]
