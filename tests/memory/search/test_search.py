from dataclasses import replace

import numpy as np
import pytest

from lumen_common.errors import EchoError
from lumen_memory.search import Searcher, postings, update_index
from lumen_memory.store import add_entry, add_fact, amend_fact, edit_card, get_card, update_card


def test_a_newborn_finds_nothing(search):
    assert search("anything at all") == []


def test_a_memory_of_three_turns(store, search, talk):
    told = talk(store, "My padlock opens with 7142.", "Noted.", "我对荞麦过敏。")
    hit = search("what opens my padlock?")[0]
    assert (hit.kind, hit.ref, hit.source_id) == ("turn", told[0].id, told[0].id)
    assert (hit.text, hit.role, hit.at) == (told[0].text, "user", told[0].at)
    assert any("words" in reason for reason in hit.why)
    assert search("我对什么过敏")[0].ref == told[2].id


def test_meaning_finds_other_words_and_the_other_language(store, embedder, talk, small_talk):
    talk(store, *small_talk)
    (told,) = talk(store, "We adopted a kitten from the shelter.")
    update_index(store, embedder)
    for query in ("do I have a pet?", "我养猫了吗"):
        hit = Searcher(store, embedder).search(query)[0]
        assert hit.ref == told.id
        cosine = np.prod(embedder.embed([query, told.text]), axis=0).sum()
        assert hit.similarity == pytest.approx(cosine, abs=0.01)


def test_only_the_current_version_of_a_fact_is_found(store, search, talk, claim):
    first, second = talk(store, "I drive a van.")[0], talk(store, "I drive a coupe.")[0]
    old = add_fact(store, claim("You drive a van."), first)
    assert [hit.ref for hit in search("what do I drive", kinds=["fact"])] == [old.id]
    new = add_fact(store, claim("You drive a coupe."), second, after=old)
    assert [hit.text for hit in search("what do I drive", kinds=["fact"])] == [new.statement]
    assert search("what do I drive", kinds=["turn"])[0].ref == second.id
    amend_fact(store, new, thread=new.id)
    assert {hit.ref for hit in search("what do I drive", kinds=["fact"])} == {old.id, new.id}


def test_a_fact_is_a_key_to_its_turn(store, search, talk, small_talk, claim):
    talk(store, *small_talk)
    (told,) = talk(store, "She took up fencing.")
    add_fact(store, claim("Your niece took up fencing."), told)
    assert search("my niece", kinds=["turn"])[0].ref == told.id


def test_a_long_turn_is_one_hit_with_its_best_passage(store, search, talk):
    text = (
        "The meeting dragged on and on. " * 40
        + "The vault opens with a brass key. "
        + "Fine. " * 99
    )
    talk(store, text)
    (hit,) = search("what opens the vault?")
    assert hit.text == text
    assert "brass key" in hit.passage
    assert len(hit.passage) < 500


def test_a_documents_passage_keeps_its_heading(store, search, talk, small_talk, add_document):
    talk(store, *small_talk)
    filler = "Wipe the outside with a dry cloth. " * 20
    text = (
        f"# Kettle\n## Descaling\n{filler}\n```\n# no heading\n```\nLeave vinegar in for an hour.\n"
    )
    add_document(store, "kettle.md", text + "## Warranty\nTwo years.")
    hit = search("how long do I leave the vinegar in?")[0]
    assert (hit.kind, hit.source_id) == ("document", "kettle.md")
    assert hit.text.startswith("Kettle: Descaling\n")
    assert hit.text.endswith("for an hour.")
    assert search("warranty")[0].text == "Kettle: Warranty\nTwo years."


def test_cards_are_found_until_emptied(store, search, talk):
    (told,) = talk(store, "I am restoring a wooden canoe in the garage this year.")
    update_card(store, told.conversation)
    card = get_card(store, f"conversation:{told.conversation}")
    assert search("canoe")[0].ref == told.id
    assert card.id in [hit.ref for hit in search("canoe", kinds=["card"])]
    edit_card(store, card, "")
    assert card.id not in [hit.ref for hit in search("canoe", kinds=["card"])]


def test_exclude_limit_and_kinds(store, search, talk):
    told = [talk(store, f"Plum number {n} is ripe.")[0] for n in range(4)]
    add_entry(store, replace(told[0], id="a tool's", kind="tool"))
    assert len(search("plum", limit=2)) == 2
    assert {hit.ref for hit in search("plum", exclude={told[0].id})} == {e.id for e in told[1:]}
    with pytest.raises(EchoError, match="no kind 'turns'"):
        search("plum", kinds=["turns"])


@pytest.mark.parametrize(
    "query",
    ['hallway" OR NEAR(* ^:', "hallway \x00\ud800", "hallway " + "très 长 " * 50_000],
    ids=["operators", "unstorable", "huge"],
)
def test_a_query_is_only_text(store, search, query, talk, small_talk):
    told = talk(store, *small_talk)
    assert told[2].id in [hit.ref for hit in search(query, limit=2)]
    assert search(" ?! ") == []


def test_an_old_turn_is_found_by_common_words_together(store, monkeypatch, talk):
    monkeypatch.setattr(postings, "_BUDGET", 0)
    with store.transaction():
        (told,) = talk(store, "Rain on the roof.")
        for n in range(520):
            talk(store, f"Rain {n}.")
            talk(store, f"Roof {n}.")
    update_index(store, None)
    assert Searcher(store, None).search("rain roof")[0].ref == told.id
