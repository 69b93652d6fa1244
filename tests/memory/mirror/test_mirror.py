import os
import re
import threading
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lumen_memory.forget import scrub
from lumen_memory.mirror import escaped, refresh_mirror
from lumen_memory.mirror.markup import split_marks, unescaped
from lumen_memory.store import (
    INSTRUCTION,
    Entry,
    Store,
    add_entry,
    add_fact,
    all_turns,
    append,
    bury,
    current_facts,
    edit_fact,
    get_card,
    history,
    identity,
    list_cards,
    list_records,
    plain_claim,
    put_record,
    select_facts,
    update_next_card,
)

KNOWN = {("user", "lives in", "Tromsø"), ("user", "grows", "salsify"), ("小芳", "喜欢", "围棋")}


@pytest.fixture
def folder(store):
    for subject, relation, value in sorted(KNOWN):
        turn = append(store, "talk", None, "user", f"So, {subject} {relation} {value}.")
        add_fact(store, plain_claim(subject, relation, value), turn)
    put_record(store, INSTRUCTION, {"text": "Be brief."})
    while update_next_card(store):
        pass
    assert refresh_mirror(store) == []
    return store.home / "memory"


def read(path):
    return path.read_text(encoding="utf-8")


def save(path, text, encoding="utf-8"):
    """As an editor does, some seconds ago."""
    path.write_bytes(text.encode(encoding))
    os.utime(path, ns=(0, path.stat().st_mtime_ns - 5 * 10**9))


def change(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, read(path), count=1)
    assert count
    save(path, text)


def facts(store):
    return {(fact.subject, fact.relation, fact.value) for fact in current_facts(store)}


@pytest.mark.parametrize("filling", [b"\0", bytes(range(1, 256))])
def test_a_file_that_a_power_cut_tore_deletes_nothing(store, folder, filling):
    content = (path := folder / "profile.md").read_bytes()
    line = re.search(rb".*salsify.*", content)[0]
    path.write_bytes(content.replace(line, (filling * len(line))[: len(line)]))
    assert "damaged" in refresh_mirror(store)[0]
    assert facts(store) == KNOWN and "salsify" in read(path)


def test_the_files_are_linked_and_private(folder):
    links = re.findall(r"\]\((.+)\)", read(folder / "index.md"))
    assert links == ["identity.md", "instructions.md", "profile.md", "cards-2027.md"]
    assert all("(index.md)" in read(folder / link) for link in links)
    assert re.search(r"## You\n\n- grows: salsify .*\n- lives in: Tromsø", read(folder / links[2]))
    assert os.name == "nt" or not any(p.stat().st_mode & 0o077 for p in (folder, *folder.iterdir()))


def test_with_ten_years_of_cards_an_idle_refresh_is_one_query(store, folder):
    for year in range(2017, 2027):
        at = datetime(year, 5, 5).astimezone()
        add_entry(store, Entry(str(year), None, str(year), "turn", "user", "I sowed leeks.", at))
        update_next_card(store)
    refresh_mirror(store)
    written = {path.name: path.stat().st_mtime_ns for path in folder.iterdir()}
    statements = []
    store.connection.set_trace_callback(statements.append)
    assert refresh_mirror(store) == []
    assert len(statements) == 1 and statements[0].startswith("select")
    edit_fact(store, "user", "keeps", "hens")
    refresh_mirror(store)
    changed = [p.name for p in folder.iterdir() if p.stat().st_mtime_ns != written[p.name]]
    assert changed == ["profile.md"]


@pytest.mark.parametrize("pattern", ["Tromsø", "Tromsø <!--.*"], ids=["in place", "typed anew"])
def test_a_changed_fact_supersedes_the_old(store, folder, pattern):
    change(folder / "profile.md", pattern, "Bergen")
    assert refresh_mirror(store) == []
    (fact,) = (fact for fact in current_facts(store) if fact.relation == "lives in")
    assert [(f.value, f.how) for f in history(store, fact)] == [
        ("Tromsø", "inferred"),
        ("Bergen", "edited"),
    ]


def test_new_lines_are_filed_under_their_heading(store, folder):
    change(
        folder / "profile.md", r"- grows: salsify (.*)\n", r"\g<0>- grows: kale \1\n* wakes: 6:30\n"
    )
    change(folder / "profile.md", r"\Z", "-住在：苏州\n## Rufus\n- is: a ferret\n")
    assert refresh_mirror(store) == []
    assert facts(store) - KNOWN == {
        ("user", "grows", "kale"),
        ("user", "wakes", "6:30"),
        ("小芳", "住在", "苏州"),
        ("Rufus", "is", "a ferret"),
    }
    assert facts(store) > KNOWN


def test_a_deleted_line_retires_its_fact_and_erases_nothing(store, folder):
    edit_fact(store, "user", "grows", "kale", current_facts(store)[0])
    append(store, "talk", None, "user", "Does kale freeze well?")
    refresh_mirror(store)
    turns = list(all_turns(store))
    change(folder / "profile.md", r"- grows.*\n", "")
    assert refresh_mirror(store) == []
    assert facts(store) == KNOWN - {("user", "grows", "salsify")}
    assert [fact.value for fact in select_facts(store, "not current")] == ["salsify", "kale"]
    assert list(all_turns(store)) == turns and not store.query("select * from tombstones")
    assert "kale" not in read(folder / "profile.md")


def test_a_retired_fact_can_be_forgotten_with_an_editors_backup(
    store, folder, forget, files_holding
):
    (folder / "profile.md~").write_text(read(folder / "profile.md"), encoding="utf-8")
    change(folder / "profile.md", r"- grows.*\n", "")
    refresh_mirror(store)
    forget("salsify")
    assert not files_holding("salsify") and store.value("select count(*) from facts") == 2


def test_a_file_that_breaks_off_anywhere_is_no_edit(store, folder):
    profile, seq = folder / "profile.md", store.local("seq")
    text = read(profile)
    for length in range(text.index("## You"), text.rindex("-->"), 3):
        save(profile, text[:length])
        refresh_mirror(store)
        assert store.local("seq") == seq and read(profile).startswith(text[: text.rindex("<!--")])


def test_an_older_releases_advice_is_no_edit(store, folder):
    change(folder / "profile.md", "A deleted line.*", "**Deleting a line forgets it for good**.")
    assert refresh_mirror(store) == []


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: save(path, ""),
        lambda path: save(path, read(path).partition("## 小芳")[0]),
        lambda path: save(path, re.sub(r"(?m)^- .*", "", read(path))),
        lambda path: save(path, re.sub(r"- grows.*", "grows salsify", read(path))),
        lambda path: save(path, "".join(map(chr, range(256))), "latin-1"),
    ],
    ids=["vanished", "emptied", "cut short", "every line", "garbled", "binary"],
)
def test_an_accident_wipes_nothing(store, folder, spoil):
    spoil(folder / "profile.md")
    assert "profile.md" in refresh_mirror(store)[0]
    assert facts(store) == KNOWN and refresh_mirror(store) == []
    assert all(f"- {r}: {v}" in read(folder / "profile.md") for _, r, v in KNOWN)


def test_a_file_in_the_middle_of_being_saved_is_left_alone(store, folder, monkeypatch):
    monkeypatch.setattr("lumen_memory.mirror.folder.SAVING_S", 3600)
    text = read(folder / "profile.md").replace("Tromsø", "Bergen")
    with open(folder / "profile.md", "w", encoding="utf-8") as file:
        edit_fact(store, "user", "keeps", "hens")
        assert refresh_mirror(store) == []
        file.write(text)
    refresh_mirror(store)
    assert {("user", "lives in", "Bergen"), ("user", "keeps", "hens")} < facts(store)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_how_an_editor_saves_is_no_edit(store, folder, encoding):
    seq = store.local("seq")
    for path in folder.iterdir():
        save(path, re.sub(r"(?m)^- ", "*  ", read(path)).replace("\n", " \r\n"), encoding)
    assert refresh_mirror(store) == [] and store.local("seq") == seq


def test_removing_the_comments_loses_nothing(store, folder):
    seq = store.local("seq")
    for path in folder.iterdir():
        save(path, re.sub(r"<!--.*?-->", "", read(path)))
    assert refresh_mirror(store) == [] and store.local("seq") == seq


def test_a_malformed_edit_is_reported_once_kept_and_can_be_mended(store, folder):
    profile = folder / "profile.md"
    change(profile, "lives in: Tromsø", "moved to Bergen")
    change(profile, "围棋", "象棋")
    (message,) = refresh_mirror(store)
    assert re.search(r'profile.md: line 10 .* like "- lives in: Ely"', message)
    assert {("user", "lives in", "Tromsø"), ("小芳", "喜欢", "象棋")} < facts(store)
    edit_fact(store, "user", "keeps", "hens")
    assert refresh_mirror(store) == []
    assert "moved to Bergen" in read(profile) and "hens" in read(profile)
    change(profile, "moved to Bergen", "lives in: Bergen")
    assert refresh_mirror(store) == []
    assert "Tromsø" not in str(facts(store)) and "not understood" not in read(profile)


def test_saving_an_old_copy_undoes_nothing(store, folder, forget, files_holding):
    old_copies = {path: read(path) for path in folder.iterdir()}
    edit_fact(store, "user", "keeps", "hens")
    edit_fact(store, "user", "lives in", "Bergen", current_facts(store)[1])
    forget("salsify")
    expected = facts(store) | {("小芳", "养", "金鱼")}
    old_copies[folder / "profile.md"] += "- 养: 金鱼\n"
    old_copies[folder / "cards-2027.md"] = old_copies[folder / "cards-2027.md"].replace("So", "Oh")
    for _ in range(2):
        for path, text in old_copies.items():
            save(path, text)
        refresh_mirror(store)
        assert facts(store) == expected and len(current_facts(store)) == len(expected)
        assert not files_holding("salsify")


@pytest.mark.parametrize("taken_in", [True, False], ids=["malformed", "pending"])
def test_forgetting_reaches_typing_that_is_no_memory_yet(
    store, folder, forget, files_holding, taken_in
):
    for name in ("identity.md", "instructions.md", "profile.md", "cards-2027.md"):
        change(folder / name, r"\Z", "# On\nsalsify\n")
    change(folder / "identity.md", r"\Z", "unrelated typing\n")
    if taken_in:
        refresh_mirror(store)
    forget("salsify")
    assert not files_holding("salsify")
    assert ("unrelated typing" in read(folder / "identity.md")) == taken_in
    assert len(refresh_mirror(store)) == (0 if taken_in else 4)


def test_a_tombstone_from_another_copy_takes_a_garbled_line_too(store, folder, files_holding):
    change(folder / "profile.md", "grows: salsify", "grows salsify")
    refresh_mirror(store)
    bury(store, current_facts(store)[0].entry)
    scrub(store)
    assert not files_holding("salsify")


def test_identity_and_instructions(store, folder):
    change(
        folder / "identity.md", r"name: Echo(.*)", r"name: Pip\1\n- Address as: Captain\n- hue: red"
    )
    change(folder / "instructions.md", r"Be brief\.(.*)", r"Be very brief.\1\n- 用中文回答")
    (message,) = refresh_mirror(store)
    assert "one of name, creator" in message
    assert identity(store) == {"name": "Pip", "address_as": "Captain"}
    assert [r.data["text"] for r in list_records(store, INSTRUCTION)] == [
        "Be very brief.",
        "用中文回答",
    ]
    change(folder / "identity.md", r"- name.*\n", "")
    change(folder / "instructions.md", r"- Be.*\n.*\n", "")
    assert refresh_mirror(store) == []
    assert identity(store)["name"] == "Echo" and not list_records(store, INSTRUCTION)


def test_an_edited_card_outranks_later_talk_and_a_deleted_one_is_hidden(store, folder):
    change(folder / "cards-2027.md", r"(#### .*\n\n)[^<]*", r"\1About the garden.\nAnd a game.\n\n")
    change(folder / "cards-2027.md", r"### Week.*\n\n[^#]*", "")
    assert refresh_mirror(store) == []
    append(store, "talk", None, "user", "I also repair clocks.")
    update_next_card(store)
    assert get_card(store, "conversation:talk").text == "About the garden.\nAnd a game."
    assert list_cards(store, "week") == [] and len(list(all_turns(store))) == 4


def test_two_programs_take_an_edit_once(store, folder):
    change(folder / "profile.md", r"\Z", "- 养: 金鱼\nnonsense\n")
    messages = []

    def refresh():
        with Store(store.home) as own:
            messages.extend(refresh_mirror(own))

    threads = [threading.Thread(target=refresh) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(messages) == 1 and len(current_facts(store)) == 4


def test_a_folder_that_cannot_be_written_is_reported_once(store):
    (store.home / "memory").write_text("a file in the way")
    assert "Can't use" in refresh_mirror(store)[0] and refresh_mirror(store) == []


AWKWARD = st.lists(
    st.sampled_from(
        [
            "<!-- ",
            "0123456789.abcdef",
            " -->",
            "revision 9",
            "\\",
            "#",
            "- ",
            ": ",
            "\n",
            "[",
            "a",
            "=",
        ]
    ),
    min_size=1,
    max_size=7,
).map("".join)


@given(AWKWARD)
def test_escaping_can_be_undone_and_makes_no_mark(text):
    assert unescaped(escaped(text)) == text and not split_marks(escaped(text))[1]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(AWKWARD)
def test_no_remembered_text_reads_back_as_an_edit(store, folder, text):
    edit_fact(store, f"{text}s", f"{text}r", f"v{text}")
    put_record(store, INSTRUCTION, {"text": f"{text}i"})
    append(store, "talk", None, "user", f"{text} I weave baskets")
    update_next_card(store)
    refresh_mirror(store)
    seq = store.local("seq")
    for path in folder.iterdir():
        save(path, read(path))
    assert refresh_mirror(store) == [] and store.local("seq") == seq


@pytest.mark.parametrize("patience", range(7))
def test_writing_gives_way_and_is_finished_later(store, folder, patience):
    edit_fact(store, "user", "plays", "the oboe")
    put_record(store, INSTRUCTION, {"text": "Use metric units."})
    looks = iter(range(99))
    assert refresh_mirror(store, lambda: next(looks) >= patience) == []
    assert "oboe" not in read(folder / "profile.md")
    assert refresh_mirror(store) == []
    assert "oboe" in read(folder / "profile.md")
    assert "metric" in read(folder / "instructions.md").replace("like `- Use metric", "")
