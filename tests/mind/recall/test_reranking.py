from dataclasses import replace

from lumen_memory.search import RERANKED, Searcher, update_index
from lumen_memory.store import append
from lumen_mind.recall import reranked

QUESTION = "What is my neighbour's dog called?"
ANSWER = "My neighbour's dog is called Pepper."


def test_the_hit_that_answers_comes_first_and_none_is_lost(store, readers):
    talk = [f"What my neighbour's dog is called, I ask myself on day {n}." for n in range(20)]
    for text in (ANSWER, *talk):
        append(store, text, None, "user", text)
    update_index(store, None)
    found = Searcher(store, None).search(QUESTION, limit=30)
    level = sorted((replace(hit, score=0) for hit in found), key=lambda hit: hit.text == ANSWER)
    hits = level[-RERANKED:] + level[:-RERANKED]
    better = reranked(readers[1], QUESTION, hits)
    assert better[0].text == ANSWER
    assert {hit.ref for hit in better} == {hit.ref for hit in hits}
    assert better[RERANKED:] == hits[RERANKED:]
