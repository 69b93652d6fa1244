"""Measures the share of labelled evidence turns that search ranks first, or nearly.

    python evals/search_recall.py locomo10.json
    python evals/search_recall.py memory_bank_cn.json --questions probing_questions_cn.jsonl

MemoryBank as published has no evidence labels, so its hits are printed for you to judge.
"""

import argparse
from pathlib import Path

import numpy as np
from support.recall_data import having_lived, read_lives

from lumen_common.home import find_home
from lumen_common.text import shortened
from lumen_memory.search import Searcher
from lumen_mind.startup import load_embedder

CUTS = (1, 3, 5, 10)
SHOWN = 3


def figures(recalls: list[list[float]]) -> str:
    means = zip(CUTS, np.mean(recalls, axis=0), strict=True)
    return f"recall{', '.join(f'@{k} {mean:.3f}' for k, mean in means)} ({len(recalls)} questions)"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--questions", type=Path, help="MemoryBank's file of questions")
    parser.add_argument("--words-alone", action="store_true", help="as on a laptop: no embedder")
    arguments = parser.parse_args()
    lives = [life for life in read_lives(arguments.file, arguments.questions) if life.questions]
    if not lives:
        parser.error("there are no questions. MemoryBank keeps them apart: give --questions")
    embedder = None if arguments.words_alone else load_embedder(find_home())
    overall: list[list[float]] = []
    for life in lives:
        recalls = []
        with having_lived(life, embedder) as store:
            searcher = Searcher(store, embedder)
            for question in life.questions:
                hits = searcher.search(question.text, limit=max(CUTS), kinds=["turn"])
                if evidence := question.evidence:
                    refs = [hit.ref for hit in hits]
                    recalls.append([len(evidence & {*refs[:k]}) / len(evidence) for k in CUTS])
                    continue
                print(f"{life.name}: {question.text}")
                for hit in hits[:SHOWN]:
                    print(f"    {hit.ref}  {shortened(hit.passage, 70)}")
        if recalls:
            print(f"{life.name}: {figures(recalls)}", flush=True)
        overall += recalls
    print(f"All: {figures(overall)}" if overall else "No evidence labels, so no recall figure.")


if __name__ == "__main__":
    main()
