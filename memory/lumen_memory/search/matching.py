"""How each candidate, taken by itself, matches the query."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lumen_common.text import terms
from lumen_memory.search.embedder import Vectors
from lumen_memory.search.form import Form
from lumen_memory.search.postings import Postings
from lumen_memory.search.query import Query
from lumen_memory.search.vectors import unpacked

Column = NDArray[Any]

_PREFIX = 5  # letters that make two stems akin, such as "photographi" and "photo"
_AKIN = 0.6
_MATCHING_COSINE = 0.6  # typical of a passage that holds all of a query's terms


@dataclass(frozen=True)
class Meaning:
    """The query as the embedder sees it."""

    embedder: int
    whole: Vectors
    as_told: Vectors
    words: Vectors  # a row for each term, of zeros where it has no English word


class Matches:
    """Columns with a row for each candidate. Matrices have a column for each term."""

    def __init__(
        self, rows: Sequence[sqlite3.Row], query: Query, postings: Postings, meaning: Meaning | None
    ) -> None:
        self.rows, self.query, self.meaning = rows, query, meaning
        self.values = dict(zip(rows[0].keys(), zip(*rows, strict=True), strict=True))  # by column
        self.kind, self.role = self.column("kind", object), self.column("role", object)
        self.speaker, self._form = self.column("speaker", object), self.column("form", int)

        self.rarity = np.array([postings.rarity[term] for term in query.terms])
        self.shares = self.rarity / max(self.rarity.sum(), 1e-9)
        self.counts = np.zeros((len(rows), len(query.terms)))
        self.held = self.counts.copy()
        padded = [f" {held} " for held in self.values["terms"]]
        for index, term in enumerate(query.terms):
            start, whole = f" {term[:_PREFIX]}", f" {term} "
            akin = _AKIN if len(term) >= _PREFIX - 1 and term.isalpha() else 0
            for row in (row for row, text in enumerate(padded) if start in text):
                self.counts[row, index] = count = padded[row].count(whole)
                self.held[row, index] = 1 if count else akin
        self.coverage = self.held @ self.shares

        self.similarity = np.zeros(len(rows))
        self.cosine, self.implied = self.similarity.copy(), self.held.copy()
        self.vectors: Vectors | None = None
        if meaning:
            self._compare(meaning)
        self._lend_facts_to_turns()
        self.wrong_voice = self._wrong_voice(padded)
        self.said_within, self.said_after, self.about = self._times()

    @cached_property
    def terms(self) -> list[set[str]]:
        return [set(held.split()) for held in self.values["terms"]]

    @cached_property
    def length(self) -> Column:
        return np.array([held.count(" ") + bool(held) for held in self.values["terms"]])

    def column(self, name: str, kind: type = float) -> Column:
        """None becomes NaN in a column of floats."""
        return np.array(self.values[name], kind)

    def has(self, form: Form) -> Column:
        return np.asarray((self._form & int(form)) > 0)

    def rough_score(self) -> Column:
        """Enough to choose whose neighbours to look at."""
        timely = np.maximum(self.said_within, self.about) + self.said_after / 2
        return np.asarray(5 * self.coverage + 6 * self.cosine + 2 * timely - 1.5 * self.wrong_voice)

    def _compare(self, meaning: Meaning) -> None:
        width = len(meaning.whole)
        none, stored = (
            bytes(width),
            zip(self.values["embedder"], self.values["vector"], strict=True),
        )
        blobs = [
            v if by == meaning.embedder and v and len(v) == width else none for by, v in stored
        ]
        usable = np.array([blob is not none for blob in blobs])
        self.vectors = unpacked(blobs)
        self.similarity = (self.vectors @ meaning.whole).astype(float)
        told = self.vectors @ meaning.as_told
        if self.query.speakers:  # only a speaker says "I" for that name
            told = np.where(self.speaker.astype(bool), told, self.similarity)
        self.cosine = told.astype(float)
        if not usable.all():  # what is not embedded yet competes by its words
            typical = float(np.median(told[usable])) if usable.any() else 0.0
            guess = typical + max(_MATCHING_COSINE - typical, 0) * self.coverage
            self.cosine = np.where(usable, told, guess)
        # A passage about a puppy lies close to the word "dog", which it does not hold.
        closeness = (self.vectors @ meaning.words.T - 0.15) * 2
        self.implied = np.maximum(self.held, closeness.clip(0, 0.9))

    def _lend_facts_to_turns(self) -> None:
        """A fact's statement is one more way to find the turn that it came from."""
        turns = {ref: index for index, ref in enumerate(self.values["ref"])}
        for fact in np.flatnonzero(self.kind == "fact"):
            source = self.values["follows"][fact]
            if (turn := turns.get(source)) is not None:
                for values in (self.held, self.implied, self.cosine):
                    values[turn] = np.maximum(values[turn], values[fact])
        self.coverage = self.held @ self.shares

    def _wrong_voice(self, padded: Sequence[str]) -> Column:
        """From 0 to 1, how surely these are not the words of whom the query asks about."""
        query, by_echo = self.query, self.role == "assistant"
        if query.speakers:
            names = [f" {term} " for name in query.speakers for term in terms(name)[:1]]
            mentions = np.array([any(name in text for name in names) for text in padded])
            wrong = np.where(self.speaker.astype(bool), 1.0, 1.0 - mentions * (1 - by_echo / 2))
            for speaker in query.speakers[1:]:
                wrong[self.speaker == speaker] = 0.25
            wrong[self.speaker == query.speakers[0]] = 0
            return wrong
        if query.role == "assistant":
            return np.where(by_echo, 0.0, 1.0)
        if query.role == "user":
            others = (self.kind == "document") | self.speaker.astype(bool)
            return np.where(by_echo, 0.8, 0.2 * others)
        return np.where(by_echo, 0.4, 0.0)

    def _times(self) -> tuple[Column, Column, Column]:
        day, first, last = map(self.column, ("day", "about_first", "about_last"))
        within, after, about = np.zeros((3, len(self.rows)))
        for start, end in self.query.said:
            within = np.maximum(within, (day >= start) & (day <= end))
            after = np.maximum(after, (day > end) * np.exp(-(day - end).clip(0) / 7))
        for start, end in self.query.about:
            narrow = last - first <= max(31, end - start)
            about = np.maximum(about, (first <= end) & (last >= start) & narrow)
        return within, after * (1 - within), about
