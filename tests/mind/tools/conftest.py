import time
from datetime import datetime, timedelta

import pytest

from lumen_common.clock import Clock
from lumen_common.text import is_chinese
from lumen_memory.calendars import pending
from lumen_memory.store import Store, append
from lumen_mind.dialogue import Turn
from lumen_mind.tools import Toolbox, ToolMemory


@pytest.fixture(autouse=True)
def zone():
    """A zone whose clocks change."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


class Desk:
    """A toolbox as the mind uses it. Its clock starts on Wednesday 16 June 2027, at ten."""

    def __init__(self, home, embedder, reading_of):
        self.reading_of = reading_of
        self.home, self.embedder, self.model = home, embedder, None
        self.store = self.toolbox = self._leaf = None
        self.start("2027-06-16T10:00")

    def start(self, at=None):
        now = datetime.fromisoformat(at).astimezone() if at else self.store.clock.now()
        self.close()
        self.store = Store(self.home, Clock(now))
        self.store.query("pragma synchronous = off")
        self.toolbox = Toolbox(self.store, self.embedder, lambda: self.model)
        self.memory, self.question = ToolMemory(), None

    def close(self):
        if self.toolbox:
            self.toolbox.close()
            self.store.close()

    def handle(self, line, aside=False, confidence=1.0):
        """The last answer of the turn."""
        reading, entry = self.reading_of(line, confidence), None
        if not aside:
            entry = append(self.store, "talk", self._leaf, "user", reading.text)
            self._leaf = entry.id
        language = "zh" if is_chinese(reading.text) else "en"
        turn = Turn(reading, language, self.store.clock.now(), entry)
        question, answer = self.question, None
        for part in reading.parts:
            if part.act in Toolbox.ACTS:
                answer = self.toolbox.handle(part, turn, self.memory)
            elif question and part.act == ("yes" if question.cue == "confirm" else "answer"):
                answer = question.on_answer(part, turn)
            elif part.act == "tell":
                answer = self.toolbox.offer(part, turn, self.memory)
            elif part.act == "world":
                answer = self.toolbox.extend(turn, self.memory, self._perform)
        self.question = answer and answer.question
        return answer

    def say(self, line, **options):
        answer = self.handle(line, **options)
        return answer and (answer.say or "\n".join(snippet.text for snippet in answer.snippets))

    def _perform(self, step):
        return self.handle(self.marked[step])

    def due(self):
        return [(r.text, f"{r.due:%m-%d %H:%M}") for r in pending(self.store)]

    def jump(self, **length):
        """The clock is set, and no time passes."""
        self.store.clock.set_time(self.store.clock.now() + timedelta(**length))

    def announced(self):
        return [announcement.text for announcement in self.toolbox.due(self.memory)]


@pytest.fixture
def desk(home, embedder, zone, reading_of):
    opened = Desk(home, embedder, reading_of)
    yield opened
    opened.close()


@pytest.fixture
def label(monkeypatch, reading_of):
    """Gives the text of a line of markup, which a whole mind then reads as it is marked."""
    known = {}
    monkeypatch.setattr(
        "lumen_mind.understand.Reader.read",
        lambda _, text, context="": known.get(text) or reading_of(f"<chat>{text}"),
    )

    def learn(line):
        reading = reading_of(line)
        known[reading.text] = reading
        return reading.text

    return learn
