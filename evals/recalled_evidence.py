"""What Echo's snippets hold of LoCoMo's answers, beside the five best turns. No reply is generated.

A snippet may be only a part of its turn, so the answers' words are counted as well as the turns.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import mean

from support.recall_data import Question, having_lived, read_lives

from lumen_common.home import find_home
from lumen_common.text import terms
from lumen_memory.search import Searcher
from lumen_mind.dialogue import cues_of
from lumen_mind.recall import RecentVectors, SnippetFinder
from lumen_mind.startup import load_models
from lumen_models.catalogue import tell_stderr

TEMPORAL = 2  # LoCoMo's category whose answers are worked out, not said


def shares(question: Question, refs: Iterable[str], text: str) -> dict[str, float]:
    found = {"evidence": len(question.evidence.intersection(refs)) / len(question.evidence)}
    if question.category != TEMPORAL and (answer := set(terms(question.answer))):
        found["answers' words"] = len(answer.intersection(terms(text))) / len(answer)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="smollm2-135m", help="whose tokens are counted")
    options = parser.parse_args()
    lives = read_lives(options.file)
    model, embedder, (reader, _) = load_models(find_home(), options.model, tell_stderr)
    vectors = RecentVectors(embedder)
    figures = defaultdict[tuple[str, str], list[float]](list)
    with closing(model):
        for life in lives:
            with having_lived(life, embedder) as store:
                searcher = Searcher(store, embedder)
                finder = SnippetFinder(store, searcher, vectors.vector, lambda entry, words: True)
                for question in life.questions:
                    hits = searcher.search(question.text, limit=5, kinds=["turn"])
                    cues = cues_of(reader.read(question.text), "en")
                    snippets = finder.find(question.text, cues, model.count, ())
                    for side, quotes in (("Five best turns", hits), ("Echo's notes", snippets)):
                        text = "\n".join(quote.text for quote in quotes)
                        held = shares(question, (quote.ref for quote in quotes), text)
                        for name, value in {"tokens": model.count(text), **held}.items():
                            figures[side, name].append(value)
    for (side, name), values in sorted(figures.items()):
        print(f"{side}, {name}: {mean(values):.3f} over {len(values)} questions")


if __name__ == "__main__":
    main()
