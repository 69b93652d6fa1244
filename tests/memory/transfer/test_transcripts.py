import json

import pytest

from lumen_common.errors import EchoError
from lumen_memory.forget import scrub
from lumen_memory.merge import merge_rows
from lumen_memory.store import SYNCED, add_fact, all_turns, append, current_facts, plain_claim
from lumen_memory.transfer import past_imports, undo_import
from lumen_memory.transfer.exporter import transcript


def texts(store):
    return [turn.shown for turn in all_turns(store)]


def merge(*copies):
    for source in copies:
        for target in (copy for copy in copies if copy is not source):
            for table in SYNCED:
                merge_rows(target, table, map(dict, source.query(f"select * from {table}")))
            scrub(target)


def test_turns_keep_their_times_ids_and_order(store, bring, chat):
    assert bring("a.jsonl", chat).added == {"turn": 4}
    turns = list(all_turns(store))
    assert [(t.role, t.text, t.at.isoformat(), t.source_id) for t in turns] == [
        tuple(line.values()) for line in chat
    ]
    assert [turn.parent for turn in turns] == [None, *(turn.id for turn in turns[:-1])]


def test_importing_again_or_importing_an_export_adds_nothing(store, bring, chat):
    append(store, "live", None, "user", "Said aloud,\u2028with a line separator.")
    assert bring("a.jsonl", [*chat, chat[0]]).added == {"turn": 5}
    again, exported = bring("b.jsonl", [*chat, chat[0]]), "".join(transcript(store))
    assert (again.added.total(), again.known, again.batch) == (0, 5, None)
    assert len(exported.splitlines()) == bring("c.jsonl", exported).known == 6


def test_a_longer_file_continues_its_conversation(store, bring, chat):
    bring("a.jsonl", chat[:2])
    bring("a.jsonl", chat)
    turns = list(all_turns(store))
    assert len({turn.conversation for turn in turns}) == 1
    assert turns[2].parent == turns[1].id


def test_names_and_ids_hold_only_within_their_file(store, bring, chat):
    for line in chat[:2]:
        bring("a.jsonl", [line | {"conversation": 1, "id": "x"}])
    assert len({turn.conversation for turn in all_turns(store)}) == 2
    assert len({json.loads(line)["id"] for line in transcript(store)}) == 2


def test_a_pause_ends_only_a_conversation_that_has_no_name(store, bring, chat):
    chat[2]["at"], chat[3]["at"] = "2026-04-02T15:00:00+08:00", "2026-04-02T15:01:00+08:00"
    bring("a.jsonl", chat)
    bring("b.jsonl", [line | {"conversation": "c", "speaker": "Wen"} for line in chat])
    assert [turn.parent is None for turn in all_turns(store)] == [1, 0, 1, 0, 1, 0, 0, 0]


def test_what_was_forgotten_stays_out(store, bring, chat, forget, files_holding):
    bring("a.jsonl", chat)
    before = "".join(transcript(store))
    forget("marzipan")
    kept, after = texts(store), "".join(transcript(store))
    assert kept[0] == "I play the oboe,…"
    for content in (chat, before, after):
        assert bring("again.jsonl", content).added.total() == 0
    assert texts(store) == kept
    assert not files_holding("marzipan")


def test_an_export_carries_a_partial_forgetting_to_a_new_home(store, other, bring, chat, forget):
    chat[0]["text"] = "Well… my code is marzipan, I play the oboe, and marzipan again."
    bring("a.jsonl", chat[:1])
    forget("marzipan")
    bring("export.jsonl", "".join(transcript(store)), into=other)
    assert bring("a.jsonl", chat[:1], into=other).added.total() == 0
    assert [(t.id, t.text) for t in all_turns(other)] == [(t.id, t.text) for t in all_turns(store)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{oops", "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"role": "robot", "text": "x", "at": "2026-01-01"}', "user or assistant"),
        ('{"role": "user", "text": 5, "at": "2026-01-01"}', '"text"'),
        ('{"role": "user", "text": "x"}', "no time"),
        ('{"role": "user", "text": "x", "at": "01/02/2026"}', "'01/02/2026' is unclear"),
        ('{"role": "user", "text": "x", "at": NaN}', "unclear"),
        ('{"role": "user", "text": "x", "at": 1e9, "speaker": {}}', '"speaker"'),
        pytest.param("[" * 100_000, "not laid out", id="deep"),
        pytest.param(
            json.dumps({"role": "user", "text": "x" * 100_001, "at": 1e9}), "100,000", id="long"
        ),
    ],
)
@pytest.mark.parametrize("place", [0, 2])
def test_a_bad_line_is_named_and_costs_only_itself(bring, chat, bad, cause, place):
    lines = [json.dumps(line) for line in chat]
    report = bring("a.jsonl", "\n".join([*lines[:place], bad, *lines[place:]]))
    assert (report.added["turn"], report.skipped, report.error) == (4, 1, None)
    assert report.problems[0].startswith(f"line {place + 1}: ") and cause in report.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_any_usual_encoding_gives_the_same_turns(store, bring, chat, encoding):
    saved = "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in chat)
    bring("whatever.txt", saved, encoding)
    assert texts(store) == [line["text"] for line in chat]


def test_a_little_chinese_among_much_json_is_still_read_as_gb18030(store, bring, chat):
    bring("a.jsonl", [chat[0]] * 50 + [chat[2]], "gb18030")
    assert texts(store)[-1] == chat[2]["text"]


def test_a_long_file_is_one_chain_with_a_stamp_for_each_turn(store, bring, chat):
    bring("a.jsonl", [chat[0] | {"text": f"Line {n}"} for n in range(2100)])
    append(store, "live", None, "user", "Later.")
    turns = list(all_turns(store))
    assert [turn.parent for turn in turns[1:-1]] == [turn.id for turn in turns[:-2]]
    assert store.value("select count(distinct seq) from entries") == 2101
    assert turns[-1].text == "Later."


def test_a_dry_run_previews_and_writes_nothing(store, bring, chat):
    changes = store.connection.total_changes
    report = bring("a.jsonl", chat, dry_run=True)
    assert report.summary(dry_run=True) == "a.jsonl (transcript): would add 4 turns."
    assert report.samples[2] == "2026-04-02 user: 我周末喜欢爬山。"
    assert store.connection.total_changes == changes


def test_an_undo_takes_one_import_with_what_was_learned(store, bring, chat, files_holding):
    first, second = bring("a.jsonl", chat[:2]), bring("b.jsonl", chat[2:])
    add_fact(store, plain_claim("user", "plays", "oboe"), next(all_turns(store)))
    assert undo_import(store, first.batch).removed == {"turn": 2}
    assert texts(store) == [line["text"] for line in chat[2:]]
    assert not current_facts(store) and not files_holding("oboe")
    assert [(past.id, past.name) for past in past_imports(store)] == [(second.batch, "b.jsonl")]
    with pytest.raises(EchoError, match="no import"):
        undo_import(store, first.batch)


def test_an_undone_file_comes_back_without_its_forgotten_parts(store, bring, chat, forget):
    report = bring("a.jsonl", chat)
    forget("marzipan")
    forget("爬山")
    for _ in range(2):
        undo_import(store, report.batch)
        assert texts(store) == []
        report = bring("a.jsonl", chat)
        assert texts(store) == ["I play the oboe,…"]
    assert bring("export.jsonl", "".join(transcript(store))).added.total() == 0


def test_an_undo_and_a_second_import_reach_another_copy(store, other, bring, chat):
    report = bring("a.jsonl", chat)
    merge(store, other)
    undo_import(store, report.batch)
    merge(store, other)
    assert texts(other) == []
    for copy in (store, other):
        bring("a.jsonl", chat, into=copy)
    merge(store, other)
    assert texts(store) == texts(other) == [line["text"] for line in chat]


@pytest.mark.parametrize("first", [0, 1])
def test_forgetting_on_a_copy_that_missed_the_undo_still_holds(
    store, other, bring, chat, forget, first
):
    report = bring("a.jsonl", chat)
    merge(store, other)
    undo_import(store, report.batch)
    bring("a.jsonl", chat)
    forget("marzipan", other)
    merge(*(store, other)[:: 1 if first else -1])
    assert texts(store) == texts(other) == ["I play the oboe,…", *(c["text"] for c in chat[2:])]


def test_an_absurd_time_costs_only_its_turn(bring, chat):
    chat[0]["at"] = f"2026-04-22 09:{'9' * 30}:00"
    report = bring("talk.jsonl", chat)
    assert report.added["turn"] == 3 and "unclear" in report.problems[0]
