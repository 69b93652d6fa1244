"""Three copies under random use, with wrong clocks and a line that breaks."""

import os
import random
from contextlib import suppress
from datetime import timedelta

import pytest

from lumen_memory.merge import UnreachableError, batches
from lumen_memory.store import (
    Entry,
    amend_fact,
    current_facts,
    edit_card,
    edit_fact,
    is_buried,
    list_cards,
    list_records,
    put_record,
    remove_record,
    select_facts,
)

SEEDS = int(os.environ.get("SYNC_SEEDS", "12"))


class World:
    def __init__(self, seed, new_copy):
        self.random, self.new_copy = random.Random(seed), new_copy
        self.copies = [new_copy(timedelta(days=days)) for days in (0, -20_000, 400)]
        self.count = 0
        self.told, self.edits, self.forgotten = set(), set(), set()
        self.threads = {}  # of the edits

    def word(self):
        self.count += 1
        return f"thing{self.count:03}x"

    def tell(self, copy):
        first, second, talk = self.word(), self.word(), f"talk{self.random.randrange(3)}"
        entry = copy.say(f"I keep {first}. We lost {second}.", talk)
        copy.say(f"So {first} stays.", talk, "assistant", entry.id)
        self.told |= {first, second}

    def learn(self, copy):
        for row in copy.query("select * from unlearned join entries on id = entry limit 2"):
            if row["text"].startswith("I keep"):
                entry = Entry.from_row(row)
                copy.learn(entry, row["text"][7:16], span=(0, 17), identity=f"f{row['id']}")
            copy.query("delete from unlearned where entry = ?", [row["id"]])

    def edit(self, copy):
        if facts := current_facts(copy):
            value = self.word()
            edited = edit_fact(copy, "user", "keeps", value, self.random.choice(facts))
            self.threads[value] = edited.thread
            self.edits.add(value)

    def pin(self, copy):
        if facts := current_facts(copy):
            amend_fact(copy, self.random.choice(facts), pinned=True)

    def forget(self, copy):
        def held():
            text = " ".join(copy.texts())
            return {word for word in self.told | self.edits if word in text}

        if before := held():
            copy.forget(self.random.choice(sorted(before)))
            self.forgotten |= before - held()  # a fact takes its history with it

    def summarize(self, copy):
        copy.make_cards()

    def rewrite_card(self, copy):
        if found := sorted(list_cards(copy), key=lambda card: card.id):
            card = self.random.choice(found)
            edit_card(copy, card, f"Mine {self.random.randrange(99)}")

    def remind(self, copy):
        put_record(copy, "task", {"n": self.count}, identity=f"task{self.random.randrange(3)}")

    def finish_task(self, copy):
        if found := list_records(copy, "task"):
            remove_record(copy, self.random.choice(found))

    def sync(self, copy):
        other = self.random.choice([each for each in self.copies if each is not copy])
        with suppress(UnreachableError):
            copy.sync(other, self.random.choice([None, *range(12)]))

    def step(self):
        actions = [self.tell, self.learn, self.edit, self.summarize] * 2 + [self.sync] * 6
        actions += [self.pin, self.forget, self.rewrite_card, self.remind, self.finish_task]
        self.random.choice(actions)(self.random.choice(self.copies))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_three_copies_converge_and_lose_nothing(seed, new_copy, monkeypatch, files_holding):
    monkeypatch.setattr(batches, "BATCH_CHANGES", 3 + seed % 5)
    world = World(seed, new_copy)
    for step in range(70):
        if step == 8 and seed % 3 == 0:  # a copied home: two replicas with one id
            world.copies[0].sync(world.copies[2])
            world.copies[2] = new_copy(clone_of=world.copies[0])
        world.step()
    a, b, c = world.random.sample(world.copies, 3)
    for laptop, device in [(a, b), (b, c), (c, a)] * 2:
        laptop.sync(device)

    assert a.rows() == b.rows() == c.rows()
    assert len({tuple(fact.id for fact in current_facts(copy)) for copy in (a, b, c)}) == 1
    threads = [fact.thread for fact in current_facts(a)]
    assert sorted(threads) == sorted({fact.thread for fact in select_facts(a)})
    text = " ".join(a.texts())
    lost = {word for word in world.told | world.edits if word not in text}
    history = {word for word, thread in world.threads.items() if is_buried(a, thread)}
    assert world.forgotten <= lost <= world.forgotten | history
    for word in world.forgotten:
        assert [files_holding(word, copy.home) for copy in (a, b, c)] == [[], [], []]
    if not world.forgotten:
        assert world.edits <= {fact.value for fact in select_facts(a)}
