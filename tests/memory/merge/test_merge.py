from functools import partial

import pytest

from lumen_memory.forget import erase, plan_for_entries, plan_for_facts
from lumen_memory.merge import RowError, SyncError, UnreachableError, answer, batches, merge_rows
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import (
    MASK,
    all_turns,
    amend_fact,
    current_facts,
    edit_card,
    edit_fact,
    get_card,
    get_entry,
    history,
    identity,
    list_records,
    put_record,
    select_facts,
    set_identity,
)
from lumen_memory.transfer import import_file, undo_import

SECRET = "The spare fob is behind the marjoram."
either_forgets = pytest.mark.parametrize("forgetter", ["laptop", "device"])


def sides(forgetter, laptop, device):
    return (laptop, device) if forgetter == "laptop" else (device, laptop)


def test_an_empty_device_is_restored_whole(laptop, device):
    entry = laptop.say("I keep bees. 我养蜜蜂。")
    laptop.learn(entry, "bees")
    laptop.make_cards()
    put_record(laptop, "reminder", {"text": "feed them"})
    document = {"id": "d", "name": "hive.md", "title": "Hive", "text": "Ten frames.", "batch": None}
    laptop.put("documents", document | {"at": entry.at.isoformat()})
    outcome = laptop.sync(device)
    assert device.rows() == laptop.rows()
    assert outcome.summary() == "Sent 1 turn, 1 fact, 3 cards, 1 document, 1 reminder."
    assert laptop.sync(device).summary() == "Up to date."


def test_a_later_sync_carries_only_what_changed_and_an_idle_one_writes_nothing(laptop, device):
    for number in range(50):
        device.say(f"Old news {number}")
    laptop.sync(device)
    assert "".join(laptop.traffic).count("Old news") == 50  # none was sent back
    device.say("Fresh")
    laptop.sync(device)
    assert "Old news" not in "".join(laptop.traffic) and "Fresh" in laptop.texts()
    before = [copy.connection.total_changes for copy in (laptop, device)]
    laptop.sync(device)
    assert [copy.connection.total_changes for copy in (laptop, device)] == before


def test_a_broken_sync_goes_on_from_where_it_was(laptop, device, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHANGES", 10)
    for number in range(50):
        device.say(f"Line {number}")
    with pytest.raises(UnreachableError):
        laptop.sync(device, breaks_at=8)
    assert len(laptop.texts()) == 30
    laptop.sync(device)
    assert "".join(laptop.traffic).count("Line ") == 20
    assert laptop.rows() == device.rows()


def test_a_device_restored_from_a_backup_gets_back_its_own_later_turns(laptop, device, new_copy):
    device.say("Before the backup")
    laptop.sync(device)
    restored = new_copy(clone_of=device)
    device.say("Lost with the card")
    laptop.sync(device)
    restored.say("Said after the restore")  # the same stamp as the lost turn
    laptop.sync(restored)
    assert len(restored.texts()) == 3 and restored.rows() == laptop.rows()


def test_two_clones_each_sync_only_what_changed(laptop, device, new_copy):
    device.say("Common past")
    laptop.sync(device)
    twin = new_copy(clone_of=laptop)
    for round_ in range(3):
        for copy in (laptop, twin):
            copy.say(f"{copy.home.name} {round_}")
            copy.sync(device)
            assert round_ == 0 or "Common past" not in "".join(copy.traffic)
    assert len(device.texts()) == 7


@pytest.mark.parametrize("cloned", [False, True])
def test_of_two_edits_one_wins_everywhere_and_the_other_is_history(device, new_copy, cloned):
    fact = device.learn(device.say("I keep hens."), "hens")
    laptop = new_copy(clone_of=device if cloned else None)
    laptop.sync(device)
    edit_fact(device, "user", "keeps", "ducks", fact)
    edit_fact(laptop, "user", "keeps", "geese", fact)
    laptop.sync(device)
    (winner,) = current_facts(device)
    assert current_facts(laptop) == [winner]
    assert {version.value for version in history(laptop, winner)} == {"hens", "ducks", "geese"}


def test_an_edited_card_beats_a_newer_automatic_one(laptop, device):
    device.say("I planted leeks.")
    device.make_cards()
    laptop.sync(device)
    edit_card(laptop, get_card(laptop, "conversation:talk"), "Garden plans")
    for crop in ("kale", "beans", "chard"):
        device.say(f"I sowed {crop}.")
        device.make_cards()
    laptop.sync(device)
    assert get_card(device, "conversation:talk").text == "Garden plans"
    assert laptop.rows() == device.rows()


@either_forgets
def test_what_the_other_copy_made_meanwhile_is_forgotten_too(
    laptop, device, forgetter, files_holding
):
    one, other = sides(forgetter, laptop, device)
    told = other.say(f"I like rowing. {SECRET}")
    laptop.sync(device)
    one.forget("marjoram")

    other.learn(told, "marjoram", span=(15, len(told.text)))
    other.learn(told, "rowing", span=(0, 14))
    other.make_cards()
    edit_card(other, get_card(other, "month:2027-06"), "Remember the marjoram")
    other.say(SECRET, role="assistant", kind="compaction", data={"sources": [told.id]})
    put_record(other, "note", {"text": "fob: marjoram"}, entry=told.id)
    put_record(other, "note", {"text": "go rowing"}, entry=told.id)
    for question, reply in (("Where is the fob?", "By the marjoram."), ("My sport?", "Rowing.")):
        asked = other.say(question, "later")
        other.say(reply, "later", "assistant", asked.id, data={"recalled": [told.id]})
    other.say("As I said, the marjoram.", "later", "assistant", other.say("Sorry?", "later").id)
    update_index(other, None)
    laptop.sync(device)

    assert laptop.rows() == device.rows()
    assert files_holding("marjoram", laptop.home) == files_holding("marjoram", device.home) == []
    assert [fact.value for fact in current_facts(one)] == ["rowing"]
    assert [record.data["text"] for record in list_records(one, "note")] == ["go rowing"]
    assert get_card(one, "conversation:talk").text == "I like rowing."
    assert {"Where is the fob?", "Rowing."} <= set(one.texts())


@either_forgets
@pytest.mark.parametrize("whole_turn", [False, True])
def test_an_edit_that_repeats_a_forgotten_fact_goes_with_it(
    laptop, device, forgetter, whole_turn, files_holding
):
    one, other = sides(forgetter, laptop, device)
    told = device.say("I keep axolotls.")
    fact = device.learn(told, "axolotls")
    laptop.sync(device)
    erase(one, plan_for_entries(one, [told]) if whole_turn else plan_for_facts(one, [fact]))
    edit_fact(other, "user", "breeds", "pink axolotls", fact)
    laptop.sync(device)
    assert files_holding("axolotl", laptop.home) == files_holding("axolotl", device.home) == []


def test_clones_that_import_one_file_agree(device, new_copy, tmp_path):
    path = tmp_path / "old.jsonl"
    path.write_text('{"role": "user", "text": "I row.", "at": "2020-01-01T08:00:00+00:00"}\n')
    twin = new_copy(clone_of=device)
    for copy in (device, twin):
        import_file(copy, path)
    twin.sync(device)
    assert twin.rows() == device.rows() and twin.texts() == ["I row."]


@either_forgets
def test_a_reply_that_the_forgetter_saw_and_kept_stays(laptop, device, forgetter):
    one, other = sides(forgetter, laptop, device)
    other.say(SECRET)
    other.say("A spare tyre is wise.", role="assistant", parent=other.say("Any advice?").id)
    laptop.sync(device)
    one.forget("marjoram")
    laptop.sync(device)
    assert "A spare tyre is wise." in other.texts()


def test_a_row_that_comes_after_its_tombstone_never_reaches_the_disk(
    laptop, device, new_copy, files_holding
):
    fact = laptop.learn(laptop.say(SECRET), "marjoram")
    laptop.make_cards()
    old = laptop.rows()
    erase(laptop, plan_for_facts(laptop, [fact]))
    merge_rows(device, "tombstones", laptop.rows()["tombstones"])
    for table in ("entries", "cards", "facts"):
        merge_rows(device, table, old[table])
    assert files_holding("marjoram", device.home) == []
    assert device.texts() == [MASK] and not select_facts(device)


def test_a_new_copy_has_nothing_to_scrub(laptop, device):
    laptop.say(SECRET)
    laptop.forget("marjoram")
    for table, rows in laptop.rows().items():
        merge_rows(device, table, rows)
    assert not device.local("scrub_due") and not device.query("select * from unlearned")


def test_a_card_that_comes_before_its_forgotten_turn_is_emptied(laptop, device):
    laptop.say(f"I like rowing. {SECRET}")
    laptop.make_cards()
    merge_rows(device, "cards", laptop.rows()["cards"])
    laptop.forget("marjoram")
    for table in ("entries", "tombstones"):
        merge_rows(device, table, laptop.rows()[table])
    assert "marjoram" not in str(device.rows())


def test_two_copies_that_forget_different_parts_keep_the_rest(laptop, device):
    entry = device.say("I ski, I fence, I knit.")
    laptop.sync(device)
    device.forget("ski")
    laptop.forget("knit")
    laptop.sync(device)
    assert get_entry(laptop, entry.id).shown == get_entry(device, entry.id).shown == "… I fence,…"


def test_a_fact_filed_under_a_forgotten_thread_goes_everywhere(laptop, device):
    first = device.learn(device.say("I keep hens."), "hens")
    second = device.learn(device.say("I keep ducks."), "ducks")
    laptop.sync(device)
    amend_fact(device, second, thread=first.thread, version=1)
    laptop.forget("hens")
    merge_rows(device, "tombstones", laptop.rows()["tombstones"])
    laptop.sync(device)
    assert select_facts(laptop) == select_facts(device) == []


def test_a_forgotten_name_leaves_no_trace_and_can_be_given_again(laptop, device, files_holding):
    set_identity(device, "name", "Pipkin")
    laptop.sync(device)
    laptop.forget("Pipkin")
    laptop.sync(device)
    assert files_holding("Pipkin", device.home) == []
    set_identity(device, "name", "Moth")
    laptop.sync(device)
    assert identity(laptop)["name"] == "Moth"


def test_forgetting_reaches_an_import_that_was_undone_and_made_again(laptop, device, tmp_path):
    path = tmp_path / "old.jsonl"
    path.write_text(
        f'{{"role": "user", "text": "I row. {SECRET}", "at": "2020-01-01T08:00:00+00:00"}}\n'
    )
    batch = import_file(laptop, path).batch
    laptop.sync(device)
    device.forget("marjoram")
    undo_import(laptop, batch)
    import_file(laptop, path)
    laptop.sync(device)
    for copy in (laptop, device):
        assert [turn.shown for turn in all_turns(copy)] == ["I row. …"]


def test_the_device_does_not_redo_the_laptops_work(laptop, device, embedder):
    learned, waiting = device.say("My canoe is moored at the weir."), device.say("I keep bees.")
    laptop.sync(device)
    update_index(laptop, embedder)
    laptop.query("delete from unlearned where entry = ?", [learned.id])
    assert laptop.sync(device).sent["embedding"] == 2
    assert [row[0] for row in device.query("select entry from unlearned")] == [waiting.id]
    embedded = []
    update_index(device, embedder, progress=lambda done, total: embedded.append(done))
    assert embedded == []
    best = Searcher(device, embedder).search("boat")[0]
    assert best.ref == learned.id and best.similarity > 0.2


def test_a_restored_device_gets_the_work_that_was_done_before_any_sync(laptop, device, embedder):
    laptop.say("My canoe is moored at the weir.")
    update_index(laptop, embedder)
    laptop.query("delete from unlearned")
    assert laptop.sync(device).sent["embedding"] == 1
    assert not device.query("select * from unlearned")


@pytest.mark.parametrize(
    "change",
    [
        {"text) values (1); --": "x"},
        {"text": None},
        {"text": "\ud800"},
        {"seq": 2**63},
        {"seq": True},
        {"seq": -1},
        {"epoch": float("nan")},
        {"at": "yesterday"},
        {"at": "2027-01-01T10:00:00"},
        {"role": "system"},
        {"kind": "spell"},
        {"data": "[]"},
        {"data": "[" * 100_000},
        {"id": ""},
    ],
    ids=lambda change: ascii(change)[:30],
)
def test_a_bad_row_is_refused_and_changes_nothing(laptop, device, change):
    laptop.say("Fine")
    (row,) = laptop.rows()["entries"]
    with pytest.raises(RowError, match="entries"):
        merge_rows(device, "entries", [row | {"id": "good"}, row | change])
    assert device.texts() == []


@pytest.mark.parametrize(
    "changes", [{"local": []}, {"entries": 3}, {"tombstones": [7]}, {"vectors": [{}]}, []]
)
def test_a_bad_batch_is_refused_and_leaves_no_bookmark(device, changes):
    with pytest.raises(SyncError):
        answer(device, "push", {"after": None, "bookmark": "b", "left": 0, "changes": changes})
    assert answer(device, "hello", {"holding": []})["holding"] == []


def test_only_synced_tables_can_be_merged_into(device):
    with pytest.raises(RowError, match="no table"):
        merge_rows(device, "local", [{"key": "replica", "value": "1"}])


def test_the_work_of_a_later_sync_does_not_grow_with_the_memory(laptop, device):
    """In SQLite's own count of its steps, which no load on the machine can change."""
    work = []
    for count in (20, 400):
        with device.transaction():
            for number in range(count):
                device.learn(device.say(f"Jar {count} {number}."), f"jar {number}")
        laptop.sync(device)
        device.say("One more.")
        update_index(device, None)
        steps = []
        for copy in (laptop, device):
            copy.connection.set_progress_handler(partial(steps.append, 1), 10)
        laptop.sync(device)
        work.append(len(steps))
    assert work[1] < 1.5 * work[0]
