import json

import pytest

from lumen_memory.store import (
    INSTRUCTION,
    SYNCED,
    add_fact,
    all_turns,
    append,
    edit_card,
    edit_fact,
    list_cards,
    plain_claim,
    put_record,
    set_identity,
    update_next_card,
)
from lumen_memory.transfer.exporter import archive, markdown


@pytest.fixture
def life(store, bring, chat, forget):
    bring("a.jsonl", chat)
    bring("boiler.md", "# Boiler\n\nBleed it yearly.")
    first = next(all_turns(store))
    fact = add_fact(store, plain_claim("user", "plays", "oboe"), first, (0, 15))
    store.query("delete from unlearned where entry = ?", [first.id])
    edit_fact(store, "user", "plays", "bassoon", fact)
    put_record(store, INSTRUCTION, {"text": "Be brief."})
    set_identity(store, "name", "Pip")
    append(store, "live", None, "assistant", "<img src=x> ![a](http://example.org)\n# Not a title")
    while update_next_card(store):
        pass
    edit_card(store, list_cards(store)[0], "Music and hills.")
    forget("marzipan")
    (store.home / "skills" / "toast").mkdir(parents=True)
    (store.home / "skills" / "toast" / "SKILL.md").write_text("Butter it.")
    return store


def tables(store):
    names = (*SYNCED, "unlearned")
    return {t: sorted(map(tuple, store.query(f"select * from {t}")), key=repr) for t in names}


def test_an_archive_restores_every_row_exactly(life, other, bring, chat):
    saved = "".join(archive(life))
    preview = bring("backup", saved, into=other, dry_run=True)
    assert not any(tables(other).values())
    report = bring("backup", saved, into=other)
    assert (report.error, report.problems, report.added) == (None, [], preview.added)
    assert tables(other) == tables(life)
    assert (other.home / "skills" / "toast" / "SKILL.md").read_text() == "Butter it."
    assert bring("backup", saved, into=other).added.total() == 0
    assert bring("a.jsonl", chat, into=other).added.total() == 0


def test_an_older_archive_brings_back_nothing_forgotten(life, bring, forget, files_holding):
    saved = "".join(archive(life))
    forget("bassoon")
    forget("爬山")
    bring("backup", saved)
    assert not files_holding("bassoon") + files_holding("oboe") + files_holding("爬山")


def test_a_damaged_archive_is_not_taken_for_a_whole_one(life, other, bring):
    lines = list(archive(life))
    assert "incomplete" in bring("backup", "".join(lines[:-3]), into=other).error
    bad = json.dumps({"table": "entries", "row": {"id": "x"}}) + "\n"
    assert bring("backup", "".join([lines[0], bad, *lines[1:]]), into=other).skipped == 1
    assert tables(other) == tables(life)
    assert "Update Echo" in bring("backup", '{"lumen_archive": 99}\n', into=other).error


def test_markdown_has_it_all_and_text_stays_text(life):
    text = "".join(markdown(life))
    for part in ("- name: Pip", "- Be brief.", "### You\n\n- plays: bassoon", "Music and hills."):
        assert part in text
    assert "**You** (09:00)\n\n> I play the oboe,…" in text and "> Bleed it yearly." in text
    assert "> \\<img src=x> !\\[a](http://example.org)\n> \\# Not a title" in text
