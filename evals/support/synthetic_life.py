"""A made-up memory of any size, for the benchmarks: the product's rows, with SYNTHETIC words."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import groupby, pairwise, product
from pathlib import Path

import numpy as np

from lumen_memory.store import USER, Claim, Entry, Fact, Store, add_fact, get_entry

TURNS_A_DAY = 137  # 500,000 in ten years
TURNS_A_CONVERSATION = 20
TURNS_A_FACT = 25
_WORDS = ["".join(parts) + "k" for parts in product(*["bdfgklmnprstvz", "aiou"] * 3)][::4]
_BEINGS = "sister brother neighbour colleague friend cousin dog cat".split()


class Language:
    """Words by Zipf's law, less the commonest, which are function words and never indexed."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._words = np.random.default_rng(0).permutation(np.array(_WORDS, object))
        self._odds = np.cumsum(1 / (np.arange(len(_WORDS)) + 10))

    def words(self, count: int) -> list[str]:
        draws = self.random.random(count) * self._odds[-1]
        return list(self._words[np.searchsorted(self._odds, draws)].tolist())

    def phrases(self, count: int) -> Iterator[str]:
        edges = [0, *np.cumsum(self.random.integers(4, 21, count)).tolist()]
        words = self.words(edges[-1])
        return (" ".join(words[start:stop]) for start, stop in pairwise(edges))


@contextmanager
def in_a_hurry(home: Path) -> Iterator[Store]:
    """A store that is not safe against a crash."""
    home.mkdir(parents=True, exist_ok=True)
    with Store(home) as store:
        for pragma in ("journal_mode = off", "synchronous = off", "cache_size = -900000"):
            store.query(f"pragma {pragma}")
        with store.transaction():
            yield store


def insert(store: Store, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
    marks = ", ".join("?" for _ in columns.split(","))
    store.connection.executemany(f"insert into {table} ({columns}) values ({marks})", rows)


def turn_id(number: int) -> str:
    """As scattered as real ids, which matters to an index."""
    return hashlib.sha256(b"%d" % number).hexdigest()[:32]


def add_turns(store: Store, first: int, count: int, *, with_facts: bool = True) -> None:
    """Up to now. Echo has learned from them all."""
    language, now = Language(first + 1), store.clock.now()

    def rows(seq: int) -> Iterator[tuple[object, ...]]:
        for n, phrase in enumerate(language.phrases(count), first):
            text = f"I {phrase}{' yesterday' * (n % 14 == 0)}{'?' if n % 6 == 0 else '.'}"
            parent = turn_id(n - 1) if n % TURNS_A_CONVERSATION else None
            place = turn_id(n), parent, turn_id(-1 - n // TURNS_A_CONVERSATION)
            said = "turn", "assistant" if n % 2 else "user", text, "{}"
            at = now - timedelta(days=(first + count - n) / TURNS_A_DAY)
            yield *place, *said, at.isoformat(), at.timestamp(), store.replica, seq + n - first

    columns = "id, parent, conversation, kind, role, text, data, at, epoch, origin, seq"
    with store.transaction():
        insert(store, "entries", columns, rows(seq := store.stamp()["seq"]))
        store.witness(seq + count)
        store.query("delete from unlearned")
        store.set_local("compared_up_to", turn_id(first + count - 1))
        if with_facts:
            _add_facts(store, language, range(first + 2, first + count, 2 * TURNS_A_FACT))


def _add_facts(store: Store, language: Language, turns: range) -> None:
    """Two from each of the turns. One in eleven supersedes an earlier one."""
    facts: list[Fact] = []
    for entry in filter(None, (get_entry(store, turn_id(n)) for n in turns)):
        for thing in language.words(2):
            revised = facts[len(facts) // 2] if len(facts) % 11 == 10 else None
            facts.append(add_fact(store, _claim(len(facts), thing, entry), entry, after=revised))


def _claim(number: int, thing: str, entry: Entry) -> Claim:
    """Of 50 facts, one is a name, 5 are about others, 10 about things and 34 about the user."""
    value = " ".join(entry.text.split()[1 + number % 2 :][:2])
    being, place = _BEINGS[number // 50 % len(_BEINGS)], number % 50
    if place == 0:
        name = thing.title()
        return Claim(being, "is called", name, f"Your {being} is called {name}.", "name")
    if place <= 5:
        return Claim(being, "has", value, f"Your {being} has {value}.")
    if place <= 15:
        return Claim(thing, "is", value, f"The {thing} is {value}.")
    if place <= 25:
        return Claim(USER, "likes", value, f"You like {value}.", "likes")
    held = entry.at.date().isoformat() if place <= 30 else None
    return Claim(USER, "has", value, f"You have {value}.", held=held)


def add_cards(store: Store) -> None:
    """One for each conversation, which quotes two of its turns."""

    def rows(seq: int) -> Iterator[tuple[object, ...]]:
        told = "select conversation, id, text, at from entries where role = 'user' order by rowid"
        for number, (name, group) in enumerate(groupby(store.query(told), lambda row: row[0])):
            _, ids, texts, times = zip(*group, strict=True)
            card = f"conversation:{name}", "conversation", "\n".join(texts[:2]), json.dumps(ids[:2])
            yield *card, times[0], times[-1], "", False, store.replica, seq + number

    columns = "id, level, text, sources, first_at, last_at, basis, edited, origin, seq"
    insert(store, "cards", columns, rows(store.stamp()["seq"]))
    store.witness(store.value("select max(seq) from cards"))
    store.query("delete from uncarded")
