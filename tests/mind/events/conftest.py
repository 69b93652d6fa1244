"""Turns labelled in the training markup stand in for the two readers, so no test needs weights."""

from datetime import timedelta

import pytest

from lumen_common.clock import Clock
from lumen_common.text import is_chinese
from lumen_memory.search import Searcher, update_index
from lumen_memory.store import SECRET, append
from lumen_mind.dialogue import Turn
from lumen_mind.learn import Learner
from lumen_mind.recall import EventFinder, Events, Lookup, Query, RecentVectors
from lumen_mind.understand import PairReader, Part, Reading, Span, Verdict


class Labels:
    """Both readers. Words that have no label are talk, and a new value ends the old."""

    def __init__(self, reading_of):
        self.reading_of = reading_of
        self.readings, self.read_so_far, self.harmless = {}, [], []
        self.pointing = []  # a word of a question, the words that answer it, and whether in part

    def add(self, *lines):
        readings = [self.reading_of(line) for line in lines]
        self.readings |= {reading.text.strip(): reading for reading in readings}
        return readings[-1]

    def read(self, text, context=""):
        self.read_so_far.append(text)
        parts = self.readings.get(text.strip(), Reading(text, ())).parts
        return Reading(text, parts or (Part("chat", Span(0, len(text), text)),))

    answers_each = PairReader.answers_each

    def answers(self, question, remark):
        for asked, words, in_part in self.pointing:
            if asked in question and (at := remark.find(words)) >= 0:
                return Verdict(4.0, Span(at, at + len(words), words), in_part)
        return Verdict(-3.0, Span(0, len(remark), remark))

    def ends(self, value, told_in, later):
        return 0.0 if later in self.harmless else 0.6


class Diary:
    """Its clock starts on Wednesday 16 June 2027."""

    def __init__(self, store, embedder, reader, pairs):
        self.store, self.embedder, self.reader, self.leaf = store, embedder, reader, None
        store.query("pragma synchronous = off")
        self.learner = learner = Learner(store, reader, pairs)
        vectors = RecentVectors(embedder)
        searcher = Searcher(store, vectors)
        lookup = Lookup(store, pairs, searcher, learner)
        finder = EventFinder(store, searcher, vectors.vector, pairs, lookup, learner.is_own)
        self.events = Events(store, finder, reader, learner.people)

    def _log(self, line):
        reading = self.reader.add(line) if line.startswith("<") else self.reader.read(line)
        data = {SECRET: True} if reading.of("secret") else {}
        entry = append(self.store, "talk", self.leaf, "user", reading.text, data=data)
        self.leaf = entry.id
        return entry, reading

    def tell(self, *steps):
        """A number lets so many days pass."""
        for step in steps:
            if isinstance(step, int):
                self.store.clock = Clock(self.store.clock.now() + timedelta(days=step))
            else:
                self.learner.learn(*self._log(step))

    def ask(self, line):
        update_index(self.store, self.embedder)
        entry, reading = self._log(line)
        language = "zh" if is_chinese(reading.text) else "en"
        turn = Turn(reading, language, self.store.clock.now(), entry)
        answer = self.events.answer(reading.parts[-1], turn, Query(entry.text, asked_in=entry.id))
        return answer and answer.say


@pytest.fixture
def labels(reading_of):
    return Labels(reading_of)


@pytest.fixture
def diary(store, embedder, labels):
    return Diary(store, embedder, labels, labels)


@pytest.fixture
def read_diary(store, embedder):
    """With the real readers."""
    from lumen_mind.understand import load_readers

    return Diary(store, embedder, *load_readers())
