import json

import pytest
from click.testing import CliRunner

from lumen_memory._commands.group import memory
from lumen_memory._commands.program import Workspace
from lumen_memory._importing.importer import import_file
from lumen_memory._store import Store
from lumen_memory.forget import erase, plan_for_text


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
