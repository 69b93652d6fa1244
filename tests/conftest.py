import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import settings

from lumen_common.clock import Clock
from lumen_memory.store import Store
from lumen_mind.understand import (
    PairReader,
    Part,
    Reader,
    Reading,
    Span,
    Telling,
    Verdict,
    load_readers,
)

# Last on the path, since some of their modules have the names of installed ones.
sys.path.append(str(Path(__file__).parents[1] / "evals"))
sys.path.append(str(Path(__file__).parents[1] / "models" / "training"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SMALLEST_MODEL = "smollm2-135m"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI runs every real component, but this was skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A newborn Echo's folder, which commands started by the test use too."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("LUMEN_HOME", str(folder))
    monkeypatch.setenv("LUMEN_MODEL", SMALLEST_MODEL)
    monkeypatch.delenv("LUMEN_NOW", raising=False)
    return folder


@pytest.fixture
def store(home):
    """Its clock starts on a Wednesday."""
    with Store(home, Clock(datetime(2027, 6, 16, 10, 0).astimezone())) as opened:
        yield opened


@pytest.fixture(scope="session")
def embedder(tmp_path_factory):
    from lumen_mind.startup import load_embedder

    return load_embedder(tmp_path_factory.mktemp("settings"))


@pytest.fixture(scope="session")
def chat_model(tmp_path_factory):
    from lumen_mind.startup import load_chat_model

    model = load_chat_model(tmp_path_factory.mktemp("settings"), SMALLEST_MODEL)
    yield model
    model.close()


@pytest.fixture(scope="session")
def readers():
    """The turn reader and the pair reader."""
    return load_readers()


@pytest.fixture(scope="session")
def reading_of():
    """Makes the Reading that a line of the training markup stands for. A bare line is a question.

    `confidence` is that of each part's act.
    """

    import markup

    def read(line, confidence=1.0):
        if not line.rpartition(">")[2].strip() and line.count("<") <= 1:
            return Reading("", ())
        turn = markup.parse(line if line.startswith("<") else f"<world>{line}")
        spans = {m.start: Span(m.start, m.end, turn.text[m.start : m.end]) for m in turn.spans}
        ends = [*(part.start for part in turn.parts[1:]), len(turn.text)]
        parts = [
            _part(turn, part, end, spans, confidence)
            for part, end in zip(turn.parts, ends, strict=True)
        ]
        return Reading(turn.text, tuple(parts))

    return read


def _part(turn, part, end, spans, confidence):
    words, slots = turn.text[part.start : end].rstrip(), {}
    marks = [mark for mark in turn.spans if part.start <= mark.start < end]
    for mark in (mark for mark in marks if not mark.states):
        slots[mark.kinds[0]] = (*slots.get(mark.kinds[0], ()), spans[mark.start])
    tellings = tuple(
        Telling(
            mark.kinds[0].removeprefix("="),
            spans[mark.start],
            mark.states[0],
            spans.get(mark.owner),
            min(slots.get("key", ()), key=spans[mark.start].distance, default=None),
        )
        for mark in marks
        if mark.states
    )
    span, (act,) = Span(part.start, part.start + len(words), words), part.acts
    return Part(act, span, slots, tellings, part.attributes[0], {act: confidence})


class Labels:
    """Stands in for both readers where a test gives the labels, so it can't hang on the weights."""

    def __init__(self, reading_of):
        self._reading_of, self._given, self._asked = reading_of, {}, {}

    def __call__(self, line, confidence=1.0):
        """Returns the text of a Reading or a line of markup, which is read so from now on."""
        if isinstance(line, str) and not line.startswith("<"):
            self._asked = {}
            return line
        reading = self._reading_of(line, confidence) if isinstance(line, str) else line
        self._given[reading.text] = reading
        self._asked = {part.text: part.attribute for part in reading.parts if part.attribute}
        return reading.text

    def read(self, text, context=""):
        return self._given.get(text)

    def ends(self, value, told_in, later):
        """A labelled turn ends only the facts that it marks as ended."""
        return 0.0 if later in self._given else None

    def answers(self, question, remark):
        """Any value of the attribute that was last asked for answers, whoever's it is."""
        if not self._asked:
            return None
        wanted = self._asked.get(question) or next(iter(self._asked.values()))
        parts = (part for reading in self._given.values() for part in reading.parts)
        for told in (told for part in parts for told in part.tellings):
            if told.attribute == wanted and (at := remark.find(told.value.text)) >= 0:
                return Verdict(3.0, Span(at, at + len(told.value.text), told.value.text))
        return Verdict(-6.0, Span(0, len(remark), remark))


@pytest.fixture
def labelled(monkeypatch, reading_of):
    """What it has not been given labels for goes to the real readers."""
    labels = Labels(reading_of)

    def stand_in(owner, name):
        real = getattr(owner, name)

        def method(reader, *arguments):
            given = getattr(labels, name)(*arguments)
            return real(reader, *arguments) if given is None else given

        monkeypatch.setattr(owner, name, method)

    for owner, name in ((Reader, "read"), (PairReader, "ends"), (PairReader, "answers")):
        stand_in(owner, name)
    return labels


@pytest.fixture
def run():
    """Runs an installed command, such as run("lumen", "memory", "export")."""

    def run_command(program, *arguments, stdin="", **options):
        command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=600, **options
        )

    return run_command


@pytest.fixture
def files_holding(home):
    def holders(text, folder=home):
        paths = (path for path in folder.rglob("*") if path.is_file())
        return [path.name for path in paths if text.lower().encode() in path.read_bytes().lower()]

    return holders
