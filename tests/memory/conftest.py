import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from lumen_host.commands import Workspace
from lumen_host.commands.memory.group import memory
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import Claim, Entry, Store, add_entry, entry_id, new_id
from lumen_memory.transfer import import_file


@pytest.fixture
def small_talk():
    return [
        "The bus was late again.",
        "That sounds annoying.",
        "I repainted the hallway green.",
        "Green is a calm choice.",
        "我的自行车链条断了。",
        "可以去修车店换一条。",
    ]


@pytest.fixture
def talk():
    def log_talk(store, *texts, days_ago=0, speakers=None):
        """One conversation, in which the user and Echo take turns, or else the speakers."""
        conversation, entries = new_id(), []
        start = store.clock.now() - timedelta(days=days_ago)
        for index, text in enumerate(texts):
            speaker = speakers and speakers[index % 2]
            role = "user" if speakers or index % 2 == 0 else "assistant"
            at, parent = start + timedelta(seconds=index), entries[-1].id if entries else None
            identity = entry_id(role, text, at, speaker)
            entries.append(Entry(identity, parent, conversation, "turn", role, text, at, speaker))
            add_entry(store, entries[-1])
        return entries

    return log_talk


@pytest.fixture
def add_document():
    def add(store, name, text):
        row = {"id": new_id(), "name": name, "title": name, "text": text, "batch": None}
        store.put("documents", row | {"at": store.clock.now().isoformat()})
        return row["id"]

    return add


@pytest.fixture
def claim():
    def plain(statement):
        return Claim("user", "is", statement, statement)

    return plain


@pytest.fixture(params=["with meaning", "words alone"])
def either(request, embedder):
    return embedder if request.param == "with meaning" else None


@pytest.fixture
def search(store, either):
    searcher = Searcher(store, either)

    def indexed_search(query, **options):
        update_index(store, either)
        return searcher.search(query, **options)

    return indexed_search


@pytest.fixture
def save(tmp_path):
    """Writes a file: bytes, text, JSON, or for `.jsonl` a list of records."""

    def write(name, content, encoding="utf-8"):
        if name.endswith(".jsonl") and isinstance(content, list):
            content = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in content)
        elif isinstance(content, list | dict):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def bring(store, save):
    def save_and_import(name, content, encoding="utf-8", into=store, **options):
        return import_file(into, save(name, content, encoding), **options)

    return save_and_import


@pytest.fixture
def command():
    return lambda *words: CliRunner().invoke(memory, list(map(str, words)), obj=Workspace())


@pytest.fixture
def forget(store):
    return lambda text, where=store: erase(where, plan_for_text(where, text))


@pytest.fixture
def other(tmp_path):
    """A second, newborn copy."""
    (tmp_path / "other").mkdir()
    with Store(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def chat():
    lines = [
        ("user", "I play the oboe, and my locker code is marzipan."),
        ("assistant", "A fine instrument."),
        ("user", "我周末喜欢爬山。"),
        ("assistant", "山上风景很好。"),
    ]
    return [
        {"role": role, "text": text, "at": f"2026-04-02T09:0{n}:00+08:00", "id": f"m{n}"}
        for n, (role, text) in enumerate(lines)
    ]
