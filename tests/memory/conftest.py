from datetime import timedelta

import pytest

from lumen_memory._entry_ids import entry_id
from lumen_memory._facts import Claim
from lumen_memory._index import update_index
from lumen_memory._log import Entry, add_entry
from lumen_memory._search import Searcher
from lumen_memory._store import new_id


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
