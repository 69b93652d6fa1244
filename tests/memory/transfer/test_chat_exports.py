import json
import zipfile

import pytest

from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import all_turns, current_facts
from lumen_memory.transfer import import_file, undo_import

START = 1_760_000_000


def said(store):
    return [(turn.role, turn.text) for turn in all_turns(store)]


def message(role, *parts, at=START, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    return {"author": {"role": role}, "create_time": at, "content": content, **more}


def chatgpt(*messages, **more):
    nodes = {f"n{n}": {"parent": f"n{n - 1}", "message": m} for n, m in enumerate(messages)}
    return {"create_time": START, "mapping": nodes, "current_node": f"n{len(nodes) - 1}", **more}


def test_chatgpt_gives_only_what_was_said_on_the_last_branch(store, bring):
    spoken = {"content_type": "audio_transcription", "text": "Is rhubarb a fruit?"}
    conversation = chatgpt(
        None,
        message("system", "Be helpful."),
        {"author": {"role": "user"}, "content": {"content_type": "user_editable_context"}},
        message("user", "hidden", metadata={"is_visually_hidden_from_conversation": True}),
        message("user", {"content_type": "image_asset_pointer"}, spoken, kind="multimodal_text"),
        message("assistant", "pondering", kind="thoughts"),
        message("assistant", "search(rhubarb)", recipient="web"),
        message("tool", "results"),
        message("assistant", "A vegetable.\ue200cite\ue202turn0\ue201", at=None, metadata=None),
    )
    conversation["mapping"]["left"] = {"parent": "n4", "message": message("assistant", "A nut.")}
    private = chatgpt(message("user", "Off the record."), is_do_not_remember=True)
    report = bring("conversations.json", [conversation, private])
    assert said(store) == [("user", "Is rhubarb a fruit?"), ("assistant", "A vegetable.")]
    assert {turn.at.timestamp() for turn in all_turns(store)} == {START}
    assert (report.formats, report.skipped) == (["ChatGPT"], 0)


@pytest.mark.parametrize("leaf", ["n1", "nowhere", None])
def test_chatgpt_ids_may_dangle_or_loop(store, bring, leaf):
    conversation = chatgpt(message("user", "one"), message("assistant", "two"), current_node=leaf)
    conversation["mapping"]["n0"]["parent"] = "n1"
    bring("c.json", [conversation])
    assert said(store) == [("user", "one"), ("assistant", "two")]


def test_a_later_fork_of_a_chat_does_not_bring_back_its_start(store, bring, forget):
    start = message("user", "My password is periwinkle")
    bring("c.json", [chatgpt(start)])
    forget("periwinkle")
    bring("c.json", [chatgpt(start), chatgpt(start, message("user", "New topic", at=START + 9))])
    assert said(store) == [("user", "New topic")]


def test_a_bad_conversation_or_message_costs_only_itself(store, bring):
    report = bring(
        "c.json",
        [{"mapping": 3}, None, chatgpt(message("user", 7), message("user", "Still here"))],
    )
    assert said(store) == [("user", "Still here")]
    places = [problem.partition(":")[0] for problem in report.problems]
    assert places == ["conversation 1", "conversation 2", "conversation 3, message 1"]


@pytest.mark.parametrize("half", ["\ud83d", "\ude00"])
def test_half_an_emoji_does_not_stop_an_export(store, bring, half):
    chats = [chatgpt(message("user", f"cut {half} off")), chatgpt(message("user", "next"))]
    assert bring("c.json", json.dumps(chats)).error is None
    assert [text.split()[-1] for _, text in said(store)] == ["off", "next"]


def test_a_download_that_was_cut_short_keeps_its_start_and_says_so(store, bring):
    whole = json.dumps([chatgpt(message("user", "first")), chatgpt(message("user", "second"))])
    report = bring("c.json", whole[:-40])
    assert said(store) == [("user", "first")]
    assert "breaks off in conversation 2" in report.error


def test_claude_prefers_text_blocks(store, bring):
    blocks = [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "Try thyme."}]
    messages = [
        {"sender": "human", "text": "Which herb?", "created_at": "2026-02-01T10:00:00Z"},
        {"sender": "assistant", "text": "hmm Try thyme.", "content": blocks},
    ]
    bring("conversations.json", [{"created_at": "2026-02-01T10:00:00Z", "chat_messages": messages}])
    assert said(store) == [("user", "Which herb?"), ("assistant", "Try thyme.")]


def test_the_zip_as_downloaded(store, tmp_path):
    path = tmp_path / "download.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(2):
            chats = [chatgpt(message("user", f"part {n}"))]
            archive.writestr(f"conversations-00{n}.json", json.dumps(chats))
        archive.writestr("user.json", '{"email": "someone@example.org"}')
        archive.writestr("uploads/notes.txt", "An upload.")
    report = import_file(store, path)
    assert report.added == {"turn": 2}
    assert report.problems == ["Left out, as beside a chat export: uploads/notes.txt, user.json."]
    assert len({turn.conversation for turn in all_turns(store)}) == 2
    path.write_bytes(path.read_bytes()[:200])
    assert "zip is damaged" in import_file(store, path).error


def pi(role, content, **links):
    message = {"role": role, "content": content}
    return {"type": "message", "timestamp": "2026-02-06T12:00:01Z", "message": message, **links}


def test_pi_follows_the_last_branch(store, bring):
    lines = [
        {"type": "session", "version": 3, "id": "s"},
        pi("user", "List the files", id="a", parentId=None),
        pi("assistant", "An abandoned answer", id="b", parentId="a"),
        {"type": "model_change", "id": "c", "parentId": "a"},
        pi("toolResult", "a.txt", id="d", parentId="c"),
        pi(
            "assistant",
            [{"type": "toolCall"}, {"type": "text", "text": "One."}],
            id="e",
            parentId="d",
        ),
    ]
    report = bring("s.jsonl", lines)
    assert report.formats == ["pi"] and report.left_out.total() == 4
    assert said(store) == [("user", "List the files"), ("assistant", "One.")]


def test_pi_version_one_has_no_ids(store, bring):
    bring("s.jsonl", [{"type": "session", "id": "s"}, pi("user", "Hi"), pi("assistant", "Hello")])
    assert said(store) == [("user", "Hi"), ("assistant", "Hello")]


@pytest.mark.parametrize("wrap", [lambda found: {"results": found}, lambda found: found])
@pytest.mark.parametrize("indent", [None, 2])
def test_what_mem0_wrote_is_a_document_and_not_the_users_words(store, bring, wrap, indent):
    found = [{"id": "7", "role": "user", "memory": "Keeps bees", "created_at": "2025-03-04T12:00Z"}]
    assert bring("m.json", json.dumps(wrap(found), indent=indent)).added == {"document": 1}
    assert tuple(store.query("select name, text, substr(at, 1, 7) from documents")[0]) == (
        "mem0/7",
        "Keeps bees",
        "2025-03",
    )
    assert not said(store) and not current_facts(store)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"colour": "red"}', "expected a transcript"),
        ("a.jsonl", "not json", "a JSON object on each line"),
        ("a.csv", "x,y\n1,2\n", "subject, relation and value"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a.txt", "UTF-16 without its mark.".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.json", '[{"chat_messages": [{"sender": "Bot", "text": "Hi"}]}]', "Nothing in it"),
        ("a.pdf", b"%PDF-1.7\nrubbish", "PDF is damaged"),
        ("a.jsonl", '{"role": "user"}\n', "Nothing in it"),
    ],
)
def test_an_unusable_file_names_the_cause(bring, name, content, cause):
    report = bring(name, content)
    assert cause in report.error and report.batch is None


def test_a_forgotten_title_is_gone_and_no_import_brings_it_back(store, tmp_path, files_holding):
    chat = {"name": "Zugzwang help", "created_at": "2020-01-01T08:00Z"}
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps([chat | {"chat_messages": [{"sender": "human", "text": "I row."}]}]))
    batch = import_file(store, path).batch
    assert files_holding("Zugzwang")
    erase(store, plan_for_text(store, "Zugzwang"))
    undo_import(store, batch)
    assert import_file(store, path).added["turn"] == 1
    assert files_holding("Zugzwang") == []
