"""Files and messages with a few things wrong give a clear error or a sound memory."""

import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import strategies as st

from lumen_common.errors import EchoError
from lumen_device.voice import read_wav
from lumen_memory.merge import answer
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.store import Store, append, edit_fact, put_record, update_next_card
from lumen_memory.transfer import import_file
from lumen_mind.tools.extensions import find_skills

SAMPLES = sorted(Path(__file__).with_name("samples").iterdir())
ARCHIVE = Path(__file__).parents[1] / "memory" / "released" / "format-1" / "archive.jsonl"
ODD_TEXT = [
    *"\0\n\r\"',;:=\\[{}#*&!|<-\ufffc\ufeff\u2028٣²",
    *("", "", "0", "-1", "9" * 30, "1e999", "NaN", "\\ud83d", "\\u0000", "---\n", "<!--", "!!"),
    *("00010101", "99991231", "0001", "9999", "2400", "HOURLY", "P9999999D", "END:VEVENT\n"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 2**63, 10**400, 1e300, float("inf"), float("nan"), [], {}, [[]], [None]),
    *("", " ", "x", "\0", "\ud83d", "\ufffc", "{}", "[]", {"a": {}}, [[float("inf"), 1]], "user"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2026-01-01", "9999-12-31"),
]
PLACE = st.integers(0, 2**16)
TEXT_EDITS = st.lists(st.tuples(PLACE, st.sampled_from(ODD_TEXT)), min_size=1, max_size=3)
VALUE_EDITS = st.lists(st.tuples(PLACE, st.sampled_from(ODD_VALUES)), min_size=1, max_size=2)
BYTE_EDITS = st.lists(st.tuples(PLACE, st.binary(max_size=4)), min_size=1, max_size=3)


def with_text_edits(text, edits):
    tokens = re.findall(r"\d+|[^\W\d]+|.", text, re.S)
    for place, odd in edits:
        tokens[place % len(tokens)] = odd
    return "".join(tokens)


def with_byte_edits(content, edits):
    for place, odd in edits:
        place %= len(content) or 1
        content = content[:place] + (odd and odd + content[place + len(odd) :])
    return content


def with_value_edits(value, edits):
    """Also inside the JSON that a row holds as text."""
    root = json.loads(json.dumps([value]))
    for place, odd in edits:
        slots, parts = [], [root]
        for part in parts:
            for key in part if isinstance(part, dict) else range(len(part)):
                slots.append((part, key))
                parts += [part[key]] if isinstance(part[key], dict | list) else []
        part, key = slots[1 + place % (len(slots) - 1)]
        if key == "data" and str(part[key]).startswith('{"') and place % 5:
            odd = json.dumps(with_value_edits(json.loads(part[key]), [(place // 5, odd)]))
        part[key] = json.loads(json.dumps(odd))
    return root[0]


@pytest.fixture
def imports(trial, tmp_path):
    def check(name, content):
        (tmp_path / name).write_bytes(content)
        with trial() as store:
            import_file(store, tmp_path / name).summary().encode()
            assert not import_file(store, tmp_path / name).added["turn"]

    return check


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_imported_text(sample, fuzz, imports, store):
    report = import_file(store, sample, dry_run=True)
    assert report.added.total() and not (report.error or report.skipped)

    @fuzz(12 if sample.suffix == ".ics" else 4, TEXT_EDITS)
    def check(edits):
        imports(sample.name, with_text_edits(sample.read_text("utf-8"), edits).encode())


@pytest.mark.parametrize(
    "sample", [ARCHIVE, *(s for s in SAMPLES if "json" in s.suffix)], ids=lambda path: path.name
)
def test_imported_json(sample, fuzz, imports):
    text = sample.read_text("utf-8")
    records = list(map(json.loads, text.splitlines() if sample.suffix == ".jsonl" else [text]))

    @fuzz(5, VALUE_EDITS)
    def check(edits):
        imports(sample.name, "\n".join(map(json.dumps, with_value_edits(records, edits))).encode())


def test_zips(fuzz, imports):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2):
            member = zipfile.ZipInfo(f"窑{method}.md", (2026, 1, 2, 3, 4, 6))
            archive.writestr(member, f"Fire it {method} times.", method)

    @fuzz(8, BYTE_EDITS)
    def check(edits):
        imports("notes.zip", with_byte_edits(packed.getvalue(), edits))


def test_editable_files(store, fuzz, trial):
    append(store, "talk", None, "user", "I repaired the sundial.")
    edit_fact(store, "user", "plays", "bassoon")
    put_record(store, "instruction", {"text": "Be brief."})
    update_next_card(store)
    refresh_mirror(store)
    names = ["identity.md", "instructions.md", "profile.md", "cards-2027.md"]

    @fuzz(12, st.sampled_from(names), TEXT_EDITS)
    def check(name, edits):
        with trial() as copy:
            path = copy.home / "memory" / name
            start, lines = re.split(r"(?=\n\n[-#])", path.read_text("utf-8"), maxsplit=1)
            path.write_text(start + with_text_edits(lines, edits), "utf-8")
            assert not any("are behind" in message for message in refresh_mirror(copy))
            assert refresh_mirror(copy) == []


def test_sync_messages(fuzz, trial, tmp_path, embedder):
    (tmp_path / "peer" / "skills" / "knots").mkdir(parents=True)
    (tmp_path / "peer" / "skills" / "knots" / "SKILL.md").write_text("Tie it.")
    with Store(tmp_path / "peer") as peer:
        import_file(peer, ARCHIVE)
        update_index(peer, embedder, limit=2)
        hello = answer(peer, "hello", {"holding": []})
        batch = answer(peer, "pull", {})
    changes = {key: rows[: 9 if key == "records" else 2] for key, rows in batch["changes"].items()}
    messages = {"hello": hello, "pull": {"after": "a", "held": "b"}}
    messages["push"] = batch | {"changes": changes}

    @fuzz(15, st.sampled_from(["push"] * 8 + ["hello", "pull"]), VALUE_EDITS)
    def check(request, edits):
        with trial() as store:
            try:
                json.dumps(answer(store, request, with_value_edits(messages[request], edits)))
            except EchoError:
                assert not store.value("select 1 from entries")


def test_skill_files(home, fuzz):
    text = "---\nname: knots\ndescription: >\n  Ties knots.\nmetadata: {by: 'me'}\n---\nTie it.\n"
    (home / "skills" / "knots").mkdir(parents=True)

    @fuzz(40, TEXT_EDITS, st.sampled_from(["utf-8", "utf-16", "gb18030"]))
    def check(edits, encoding):
        content = with_text_edits(text, edits).encode(encoding)
        (home / "skills" / "knots" / "SKILL.md").write_bytes(content)
        skills, problems = find_skills(home)
        assert ("knots" in skills) != bool(problems)
        assert problems or (skills["knots"].description + skills["knots"].body()).encode()


@pytest.mark.parametrize("subtype", ["PCM_16", "FLOAT"])
def test_sound_files(tmp_path, fuzz, subtype):
    path = tmp_path / "said.wav"
    soundfile.write(path, np.full((8, 2), 0.5), 44100, subtype)
    sound = path.read_bytes()

    @fuzz(30, BYTE_EDITS)
    def check(edits):
        path.write_bytes(with_byte_edits(sound, edits))
        try:
            assert np.isfinite(read_wav(path)).all()
        except EchoError as error:
            assert str(path) in str(error)
