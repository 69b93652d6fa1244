"""Two copies change one record or card."""

import os
import random
from contextlib import closing, suppress

import pytest
from click.testing import CliRunner

from lumen_host.commands.main import lumen_host
from lumen_host.link import SyncServer, devices
from lumen_memory.calendars import import_calendar
from lumen_memory.forget import erase, plan_for_entries, plan_for_text
from lumen_memory.merge import RowError, SyncError, UnreachableError, answer, batches, merge_rows
from lumen_memory.store import (
    CONFLICT,
    edit_card,
    get_card,
    get_record,
    identity,
    list_records,
    put_record,
    remove_record,
    set_identity,
)
from lumen_memory.store.schema import LINEAGE_LENGTH

SEEDS = int(os.environ.get("SYNC_SEEDS", "12"))
PILLS = {"text": "pills", "when": "2027-06-17T08:00:00+00:00", "rule": "FREQ=DAILY", "advanced": ""}


def write(copy, text, kind="note", **options):
    return put_record(copy, kind, {"text": text}, identity="it", **options)


def give(copy, kind, text):
    return set_identity(copy, "name", text) if kind == "identity" else write(copy, text, kind)


def lost(copy):
    return [record.data["lost"] for record in list_records(copy, CONFLICT)]


def get_ahead(copy):
    """So that its next stamp is the later one."""
    copy.witness(1000)


def ring(copy, day):
    moved = {"when": f"2027-06-{day + 1}T08:00:00+00:00", "advanced": f"{day} {copy.replica}"}
    put_record(copy, "reminder", get_record(copy, "it").data | moved, identity="it")


@pytest.mark.parametrize("kind", ["note", "reminder", "instruction", "item", "task", "skill"])
def test_the_loser_is_kept_on_both_and_told_once(laptop, device, ends, kind):
    early, late = ends
    write(device, "tea", kind)
    laptop.sync(device)
    write(early, "cocoa", kind)
    get_ahead(late)
    write(late, "coffee", kind)
    (told,) = laptop.sync(device).conflicts
    assert "It is now “coffee”. The version that lost is “cocoa”." in told
    assert laptop.rows() == device.rows() and lost(device) == [{"text": "cocoa"}]
    assert laptop.sync(device).conflicts == []


@pytest.mark.parametrize("edits", [0, 1, 2])
def test_clones_with_the_same_stamps_lose_nothing(device, new_copy, edits):
    write(device, "tea")
    twin = new_copy(clone_of=device)
    write(device, "cocoa")
    for number in range(edits):
        write(twin, f"coffee {number}")
    assert len(twin.sync(device).conflicts) == bool(edits)
    assert twin.rows() == device.rows() and "cocoa" in str(twin.rows())


def test_a_restored_copy_that_is_only_behind_has_no_conflict(laptop, device, new_copy):
    write(device, "tea")
    laptop.sync(device)
    restored, recovered = new_copy(clone_of=device), new_copy()
    merge_rows(recovered, "records", device.rows()["records"])  # with no lineage
    write(device, "cocoa")
    laptop.sync(device)
    assert laptop.sync(restored).conflicts == laptop.sync(recovered).conflicts == []


def test_a_long_run_of_changes_on_one_copy_is_no_conflict(laptop, device):
    write(device, "tea")
    laptop.sync(device)
    for number in range(LINEAGE_LENGTH + 5):
        write(device, f"tea {number}")
    assert laptop.sync(device).conflicts == []
    assert device.value("select count(*) from lineages") == LINEAGE_LENGTH


@pytest.mark.parametrize("both", [False, True])
def test_changes_from_before_the_update_are_told_apart(laptop, device, ends, both):
    write(device, "tea")
    laptop.sync(device)
    for copy in ends[: 1 + both]:
        write(copy, copy.replica)
    for copy in ends:
        copy.query("delete from lineages")
    assert len(laptop.sync(device).conflicts) == both == len(lost(device))


def test_a_change_beats_a_later_removal(laptop, device, ends):
    changer, remover = ends
    record = write(device, "tea")
    laptop.sync(device)
    write(changer, "cocoa")
    get_ahead(remover)
    remove_record(remover, record)
    (told,) = laptop.sync(device).conflicts
    assert "It is now “cocoa”. The other copy had removed it." in told
    assert laptop.rows() == device.rows()


def test_a_name_written_by_hand_beats_one_that_echo_heard_later(laptop, device, ends):
    editor, listener = ends
    set_identity(editor, "name", "Moth")
    get_ahead(listener)
    set_identity(listener, "name", "Moss", listener.say("You are Moss.").id)
    (told,) = laptop.sync(device).conflicts
    assert told.startswith("Two copies changed Echo's name. It is now “Moth”.")
    assert identity(device)["name"] == "Moth" and lost(device) == [{"value": "Moss"}]


@pytest.mark.parametrize("change", ["reword", "cancel", "ring"])
def test_ringing_neither_conflicts_nor_undoes_a_change(laptop, device, ends, change):
    other, ringer = ends
    record = put_record(device, "reminder", PILLS, identity="it")
    laptop.sync(device)
    if change == "reword":
        put_record(other, "reminder", PILLS | {"text": "drops"}, identity="it")
    elif change == "cancel":
        remove_record(other, record)
    else:
        ring(other, 17)
    get_ahead(ringer)
    ring(ringer, 17)
    ring(ringer, 18)
    assert laptop.sync(device).conflicts == []
    texts = [each.data["text"] for each in list_records(device)]
    assert texts == {"reword": ["drops"], "cancel": [], "ring": ["pills"]}[change]
    assert laptop.rows() == device.rows()


@pytest.mark.parametrize("hour", ["09", "14"])
def test_one_event_imported_on_both_conflicts_only_if_it_differs(laptop, device, hour):
    for copy, name, start in ((laptop, "a.ics", "09"), (device, "b.ics", hour)):
        event = f"BEGIN:VEVENT\nUID:1\nSUMMARY:Dentist\nDTSTART:20270701T{start}0000\nEND:VEVENT"
        import_calendar(copy, name, f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n", name)
    told = "".join(laptop.sync(device).conflicts)
    for start in ("09", "14"):
        assert (f"“Dentist, 2027-07-01 {start}:00”" in told) == (hour == "14")


def test_a_card_reworded_on_both_keeps_both_wordings(laptop, device):
    device.say("I planted leeks.")
    device.make_cards()
    laptop.sync(device)
    for copy, text in ((laptop, "Garden plans"), (device, "Allotment")):
        edit_card(copy, get_card(copy, "conversation:talk"), text)
    (told,) = laptop.sync(device).conflicts
    assert "“Garden plans”" in told and "“Allotment”" in told
    assert laptop.rows() == device.rows()


@pytest.mark.parametrize("kind", ["note", "identity"])
@pytest.mark.parametrize("word", ["marjoram", "lovage"])
def test_forgetting_reaches_the_loser(laptop, device, ends, files_holding, kind, word):
    give(laptop, kind, "marjoram")
    get_ahead(device)
    give(device, kind, "lovage")
    laptop.sync(device)
    plan = plan_for_text(ends[0], word)
    assert "version that lost in a sync: marjoram" in plan.lines()
    erase(ends[0], plan)
    laptop.sync(device)
    for copy in ends:
        assert files_holding("marjoram", copy.home) == files_holding(word, copy.home) == []
        assert len(list_records(copy)) == (word == "marjoram")


def test_the_loser_goes_with_the_turn_that_gave_it(laptop, device, files_holding):
    turn = laptop.say("Note down marjoram.")
    write(laptop, "marjoram", entry=turn.id)
    get_ahead(device)
    write(device, "lovage")
    laptop.sync(device)
    erase(device, plan_for_entries(device, [turn]))
    assert files_holding("marjoram", device.home) == [] and get_record(device, "it")


@pytest.mark.parametrize("kind", ["note", "identity"])
def test_a_copy_that_never_saw_the_conflict_forgets_its_loser(
    laptop, device, new_copy, files_holding, kind
):
    third = new_copy()
    give(laptop, kind, "marjoram")
    laptop.sync(third)
    get_ahead(device)
    give(device, kind, "lovage")
    assert laptop.sync(device).conflicts
    third.forget("marjoram")
    for other in (third, device, third):
        laptop.sync(other)
    for copy in (laptop, device, third):
        assert files_holding("marjoram", copy.home) == [] and copy.rows() == laptop.rows()


def test_a_conflict_met_in_a_broken_sync_is_told_by_the_next(laptop, device):
    write(laptop, "tea")
    write(device, "cocoa")
    with pytest.raises(UnreachableError):
        laptop.sync(device, breaks_at=4)
    assert lost(laptop) and len(laptop.sync(device).conflicts) == 1


@pytest.mark.parametrize("versions", [7, [[1, "a"]], [[2**63, "a", "", 0]], [[1, "\ud800", "", 0]]])
def test_a_bad_lineage_refuses_its_batch(laptop, device, versions):
    write(laptop, "tea")
    batch = {"after": None, "bookmark": "b", "left": 0, "lineages": {"it": versions}}
    with pytest.raises(SyncError, match="lineages"):
        answer(device, "push", batch | {"changes": {"records": laptop.rows()["records"]}})
    assert list_records(device) == []


def test_a_bad_conflict_is_refused(laptop, device):
    put_record(laptop, CONFLICT, {"kind": "note", "id": "it", "lost": "tea"})
    with pytest.raises(RowError, match="not well formed"):
        merge_rows(device, "records", laptop.rows()["records"])


def test_the_command_tells_it_and_browsing_shows_the_loser(laptop, device, monkeypatch):
    def command(*words):
        result = CliRunner().invoke(lumen_host, words)
        assert result.exit_code == 0, result.output
        return result.output

    monkeypatch.setenv("LUMEN_HOME", str(laptop.home))
    write(laptop, "Be brief.\x1b[2J", "instruction")
    get_ahead(device)
    write(device, "Be thorough.", "instruction")
    with closing(SyncServer(device.home, "127.0.0.1", 0)) as server:
        devices.pair(laptop.home, [server.url], server.offer_code())
        told = command("sync").splitlines()[-1]
    assert told.startswith("Two copies changed an instruction. It is now “Be thorough.”.")
    assert "\x1b" not in told
    for words in (told.split("`")[1], "memory ls conflicts", "memory show records/it"):
        assert "Be brief." in command(*words.split())
    assert command("memory", "grep", "brief").startswith("conflicts/")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_among_three_copies_a_version_is_kept_unless_its_successor_saw_it(
    seed, new_copy, monkeypatch
):
    monkeypatch.setattr(batches, "BATCH_CHANGES", 2 + seed % 4)
    chance, copies = random.Random(seed), [new_copy() for _ in range(3)]
    earlier = {}  # for each version, those that its writer had had in sight
    for step in range(40):
        one, other = chance.sample(copies, 2)
        if chance.random() < 0.6:
            with suppress(UnreachableError):
                one.sync(other, chance.choice([None, None, *range(8)]))
            continue
        ref = chance.choice("xy")
        old = [record.data["text"] for record in [get_record(one, ref)] if record]
        earlier[f"{ref}{step}"] = {*old, *(each for text in old for each in earlier[text])}
        put_record(one, "note", {"text": f"{ref}{step}"}, identity=ref)
    a, b, c = copies
    for laptop, device in [(a, b), (b, c), (c, a)] * 2:
        laptop.sync(device)

    assert a.rows() == b.rows() == c.rows()
    now = {record.data["text"] for record in list_records(a, "note")}
    kept = {data["text"] for data in lost(a)}
    assert set(earlier) == now | kept | set().union(*earlier.values())
    for text in kept:  # it had a rival that was written without sight of it
        others = (own for own in earlier.keys() - earlier[text] - {text} if own[0] == text[0])
        assert any(text not in earlier[own] for own in others)


def test_changes_made_in_turn_round_a_ring_of_copies_never_conflict(new_copy):
    copies = [new_copy() for _ in range(3)]
    for step in range(7):
        write(copies[step % 3], f"v{step}")
        assert copies[step % 3].sync(copies[(step + 1) % 3]).conflicts == []
