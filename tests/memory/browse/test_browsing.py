import json
import os

import pytest

from lumen_common.errors import EchoError
from lumen_memory.browse import address_of
from lumen_memory.browse.lookup import find
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import (
    INSTRUCTION,
    all_turns,
    append,
    edit_fact,
    list_cards,
    put_record,
    set_identity,
    update_next_card,
)


@pytest.fixture
def filled(store, save, chat, command):
    manual = save("oboe.md", "# Oboe care\n\nSwab it dry.\n\n## Reeds\n\n" + "Soak them. " * 200)
    assert command("import", save("a.jsonl", chat), manual).exit_code == 0
    edit_fact(store, "user", "plays", "the oboe", edit_fact(store, "user", "plays", "the flute"))
    while update_next_card(store):
        pass
    return store


def test_a_month_leads_down_to_its_turns(filled, chat):
    node = find(filled, "months/2026-04")
    assert list_cards(filled, "month")[0].text in node.overview()
    for folder in ("weeks/2026-03-30", "conversations/"):
        (child,) = node.children()
        node = find(filled, child.address)
        assert node.address.startswith(folder)
    assert [next(turn.full()).partition(": ")[2] for turn in node.children()] == [
        line["text"] for line in chat
    ]


def test_every_hit_and_record_has_an_address_that_opens(filled):
    update_index(filled, None)
    hits = Searcher(filled, None).search("oboe", limit=20)
    assert {hit.kind for hit in hits} == {"turn", "fact", "card", "document"}
    for hit in hits:
        opened = "\n".join(find(filled, address_of(hit.kind, hit.ref)).full())
        assert hit.text in opened if hit.kind == "turn" else "oboe" in opened.lower()
    for record in (
        put_record(filled, INSTRUCTION, {"text": "Hum"}),
        set_identity(filled, "name", "Hum"),
    ):
        assert find(filled, address_of("record", record.id)).line() == f"{record.kind}: Hum"


def test_three_depths(filled, command):
    line, overview, full = (
        command("show", "documents/oboe.md", "--depth", depth).stdout
        for depth in ("line", "overview", "full")
    )
    assert line == "oboe.md: Oboe care\n"
    assert "Sections: Reeds" in overview and len(overview) < 800
    assert full.count("Soak them.") == 200
    address = command("ls", "facts").stdout.split()[0]
    assert "the flute (no longer)" in command("show", address, "--depth", "full").stdout


def test_tree_and_grep(filled, command, forget):
    forget("marzipan")
    assert command("tree", "months", "--levels", 4).stdout.count("─ turns/") == 3
    turn = address_of("turn", next(all_turns(filled)).id)
    assert command("grep", "OBOE", "months").stdout == f"{turn}  I play the oboe,…\n"
    found = {line.split("/")[0] for line in command("grep", "oboe").stdout.splitlines()}
    assert found == {"turns", "facts", "documents"}
    assert "爬山" in command("grep", "--regex", "周末.*山").stdout
    assert command("grep", "marzipan").exit_code == command("grep", "o.oe").exit_code == 1


def test_remembered_text_cannot_drive_the_terminal(store, command):
    append(store, "c", None, "user", "\x1b]0;title\x07 hello")
    assert command("grep", "hello").stdout.endswith("\ufffd]0;title\ufffd hello\n")


@pytest.mark.parametrize(
    ("address", "cause"),
    [("shelf/1", "no address"), ("turns/zz", "nothing at"), ("months/20", "fits 2 things")],
)
def test_a_wrong_address_says_why(filled, address, cause):
    append(filled, "c", None, "user", "A year on.")
    with pytest.raises(EchoError, match=cause):
        find(filled, address)


def test_what_is_imported_can_be_searched_at_once(store, save, command, chat):
    command("import", save("a.jsonl", chat))
    assert Searcher(store, None).search("爬山")[0].source_id == "m2"


def test_files_of_one_name_do_not_replace_each_other(store, save, command):
    command("import", save("a/notes.md", "First."), save("b/notes.md", "Second."))
    assert [row[0] for row in store.query("select name from documents order by 1")] == [
        "a/notes.md",
        "b/notes.md",
    ]


def test_the_installed_commands(run, save, chat, tmp_path):
    failed = run("lumen-host", "memory", "import", save("x.csv", "1,2"), save("a.jsonl", chat))
    assert failed.returncode == 1 and "x.csv: Echo expected" in failed.stderr
    assert "added 4 turns" in failed.stdout
    output = tmp_path / "out.jsonl"
    assert run("lumen-host", "memory", "export", "--output", output).returncode == 0
    exported = map(json.loads, output.read_text(encoding="utf-8").splitlines())
    assert [{key: line[key] for key in chat[0]} for line in exported] == chat
    assert os.name == "nt" or output.stat().st_mode & 0o077 == 0
    assert "exists already" in run("lumen-host", "memory", "export", "--output", output).stderr
    (past,) = json.loads(run("lumen-host", "memory", "imports", "--json").stdout)
    undone = run("lumen-host", "memory", "imports", "--undo", past["id"])
    assert undone.stdout == "Removed 4 turns.\n"
