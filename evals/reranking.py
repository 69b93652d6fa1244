"""Measures whether the pair reader, as a reranker, lifts labelled evidence into the first five.

python evals/reranking.py locomo10.json --lives 2 --questions 80
"""

import argparse
import random
from pathlib import Path

import numpy as np
from support.recall_data import having_lived, read_lives

from lumen_common.home import find_home
from lumen_memory.search import Searcher
from lumen_mind.startup import load_embedder
from lumen_mind.understand import load_readers

WEIGHTS = (0, 0.1, 0.2, 0.4, 0.8, 100)  # of the reader's log-odds, beside search's own score
FIRST, RERANKED = 5, 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--lives", type=int, default=2)
    parser.add_argument("--questions", type=int, default=80, help="of each life")
    options = parser.parse_args()
    embedder, pairs, recalls = load_embedder(find_home()), load_readers()[1], []
    for life in list(read_lives(options.file, None))[: options.lives]:
        labelled = [question for question in life.questions if question.evidence]
        with having_lived(life, embedder) as store:
            searcher = Searcher(store, embedder)
            for question in random.Random(0).sample(
                labelled, min(options.questions, len(labelled))
            ):
                hits = searcher.search(question.text, limit=RERANKED, kinds=["turn"])
                said = (f"{hit.speaker}: {hit.passage}" for hit in hits)
                odds = np.array([pairs.answers(question.text, words).odds for words in said])
                scores = np.array([hit.score for hit in hits])
                holds = np.array([hit.ref in question.evidence for hit in hits])
                firsts = (np.argsort(-scores - weight * odds)[:FIRST] for weight in WEIGHTS)
                recalls.append([holds[first].sum() / len(question.evidence) for first in firsts])
    for weight, recall in zip(WEIGHTS, np.mean(recalls, axis=0), strict=True):
        print(f"weight {weight}: recall@{FIRST} {recall:.3f} of {len(recalls)} questions")


if __name__ == "__main__":
    main()
