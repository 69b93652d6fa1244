from dataclasses import replace

import numpy as np

from lumen_memory.search import (
    Searcher,
    catch_up_index,
    purge_index,
    read_vectors,
    update_index,
    write_vectors,
)
from lumen_memory.search.tables import rebuild
from lumen_memory.store import MASK, Store, add_entry, add_fact, bury


class Renamed:
    """The real embedder as another model, with fewer dimensions, that counts its work."""

    name = "another"

    def __init__(self, embedder, meanwhile=lambda: None):
        self._embedder, self._meanwhile, self.texts = embedder, meanwhile, []

    def embed(self, texts):
        self.texts += texts
        self._meanwhile()
        vectors = self._embedder.embed(texts)[:, :200]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_a_fact_that_arrives_before_its_turn_is_found_with_it(store, talk, claim):
    (told,) = talk(store, "I grow leeks.")
    fact = add_fact(store, claim("You grow leeks."), told)
    store.query("delete from entries")
    update_index(store, None)
    add_entry(store, told)
    update_index(store, None)
    assert [hit.ref for hit in Searcher(store, None).search("leeks", kinds=["fact"])] == [fact.id]


def test_a_searcher_sees_another_connections_changes(store, embedder, talk, small_talk):
    talk(store, *small_talk)
    update_index(store, embedder)
    searcher = Searcher(store, embedder)
    searcher.search("pet")
    with Store(store.home, store.clock) as other:
        (told,) = talk(other, "We adopted a kitten.")
        update_index(other, embedder)
        assert searcher.search("pet")[0].ref == told.id
        bury(other, told.id)  # and the index has yet to hear of it
        assert told.id not in [hit.ref for hit in searcher.search("kitten")]
        rebuild(other)
        update_index(other, embedder)
    assert searcher.search("public transport")[0].text == small_talk[0]


def test_purging_leaves_no_trace(store, embedder, files_holding, talk, small_talk):
    talk(store, *small_talk)
    (partly,) = talk(store, "I keep bees. My password is zyzzyva.")
    (wholly,) = talk(store, "Quokkas bit me.", speakers=("Xiomara", "Bo"))
    update_index(store, embedder)
    store.query(
        "update entries set text = ? where id = ?", ["I keep bees. " + MASK * 23, partly.id]
    )
    store.query("delete from entries where id = ?", [wholly.id])
    purge_index(store)
    store.query("vacuum")
    store.query("pragma wal_checkpoint(truncate)")
    assert [files_holding(word) for word in ("zyzzyva", "quokka", "xiomara")] == [[], [], []]
    assert store.value("select count(*) from passage_vectors") == len(small_talk)
    signs = np.frombuffer(store.value("select bits from passage_signs"), np.uint8).reshape(64, -1)
    assert signs.any(axis=1).sum() == len(small_talk)
    assert Searcher(store, embedder).search("bees")[0].text == "I keep bees. …"


def test_nothing_is_written_when_nothing_is_due(store, either, talk, small_talk):
    told = talk(store, *small_talk)
    assert not update_index(store, either)
    searcher = Searcher(store, either)
    searcher.mark_used([told[0].id])
    written = store.connection.total_changes
    assert not update_index(store, either)
    assert searcher.search("bus")
    searcher.mark_used([told[0].id])
    assert store.connection.total_changes == written


def test_a_new_embedder_takes_over_bit_by_bit(store, embedder, talk, small_talk):
    told = talk(store, *small_talk)
    update_index(store, embedder)

    def holds_no_transaction():
        assert not store.connection.in_transaction

    other, remains = Renamed(embedder, holds_no_transaction), []
    searcher = Searcher(store, other)
    for _ in range(3):
        assert searcher.search("late bus")[0].ref == told[0].id
        remains.append(update_index(store, other, limit=2))
    assert remains == [True, True, False]
    assert searcher.search("public transport")[0].ref == told[0].id


def test_a_turn_forgotten_while_it_is_embedded_gets_no_vector(store, embedder, talk):
    (told,) = talk(store, "A secret.")

    def forget():
        bury(store, told.id)
        purge_index(store)

    update_index(store, Renamed(embedder, forget))
    assert store.value("select count(*) from passage_vectors") == 0


def test_progress_is_reported_and_unchanged_text_is_embedded_once(
    store, embedder, talk, small_talk
):
    counting, steps = Renamed(embedder), []
    talk(store, *small_talk)
    update_index(store, counting, progress=lambda *step: steps.append(step))
    store.query("update entries set batch = 'moved'")
    update_index(store, counting)
    assert steps == [(6, 6)]
    assert sorted(counting.texts) == sorted(small_talk)


def test_vectors_travel_only_to_the_same_text(store, embedder, tmp_path, talk):
    same, changed = talk(store, "We adopted a kitten.", "A fine choice.")
    update_index(store, embedder)
    with Store(tmp_path) as other:
        add_entry(other, same)
        add_entry(other, replace(changed, text=f"A {MASK * 4} choice."))
        taken = []
        for ref in (same.id, changed.id, same.id):
            vectors = read_vectors(store, embedder.name, "turn", ref)
            taken.append(write_vectors(other, embedder.name, {("turn", ref): vectors}))
        assert taken == [{("turn", same.id)}, set(), set()]
        assert Searcher(other, embedder).search("pet")[0].similarity > 0.3


def test_words_are_indexed_before_anything_is_embedded(store, embedder, talk):
    with store.transaction():
        told = talk(store, *(f"Plum number {n} is ripe." for n in range(40)))
    counting = Renamed(embedder)
    assert update_index(store, counting, limit=2)
    assert counting.texts == []
    assert update_index(store, counting, limit=2)
    assert counting.texts == [told[-1].text, told[-2].text]


def test_a_turn_does_not_wait_for_a_backlog(store, embedder, talk):
    counting = Renamed(embedder)
    (first,) = talk(store, "We adopted a kitten.")
    catch_up_index(store, counting)
    assert counting.texts == [first.text]
    with store.transaction():
        talk(store, *(f"Plum number {n} is ripe." for n in range(200)))
        (last,) = talk(store, "The quince is not.")
    catch_up_index(store, counting)
    assert counting.texts == [first.text]
    assert Searcher(store, counting).search("quince")[0].ref == last.id
