"""Learns the ranking's weights from labelled questions, and cross-validates them by life.

python evals/fit_search_weights.py LOCOMO.json [MORE.json ...] [--write]

The examples of recall_examples.toml are always added.
"""

import argparse
import dbm
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from support.recall_data import DESK_EXAMPLES, Life, having_lived, read_lives

from lumen_common.home import find_home
from lumen_memory.search import Embedder, Vectors
from lumen_memory.search.ranking import WEIGHTS_FILE, Ranker, weight_tables
from lumen_mind.startup import load_embedder

PENALTY = 0.01  # on the squared weights of standardized features
DESK_PENALTY = 5  # times that, for the corrections that few examples bear on
CUTS = (1, 3, 5, 10)
HEADER = """\
# A candidate's score is the sum of its features (features.py), each times its weight.
# `fixed` is set by design, for what the public data has no examples of.
# evals/fit_search_weights.py learns the other tables.
"""

Array = NDArray[np.float64]


class CachedEmbedder:
    """Embedding takes most of the time, so it is kept between runs."""

    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self.name, self._embedder = embedder.name, embedder
        folder.mkdir(mode=0o700, exist_ok=True)
        self.cache = dbm.open(str(folder / self.name), "c")  # noqa: SIM115

    def embed(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in texts if text not in self.cache]:
            for text, vector in zip(new, self._embedder.embed(new), strict=True):
                self.cache[text] = vector.tobytes()
        return np.array([np.frombuffer(self.cache[text], np.float32) for text in texts])


@dataclass(frozen=True)
class Example:
    file: str
    life: str
    features: Array  # a row for each candidate
    fixed: Array  # what the fixed weights add
    refs: list[str]
    evidence: frozenset[str]

    @property
    def target(self) -> Array:
        """Each evidence turn's share, split among its passages."""
        shares = [ref in self.evidence and 1 / self.refs.count(ref) for ref in self.refs]
        return np.array([share / len(self.evidence) for share in shares])

    def recall(self, weights: Array) -> list[float]:
        order = np.argsort(-(self.features @ weights + self.fixed), kind="stable")
        ranked = list(dict.fromkeys(self.refs[index] for index in order))
        return [len(self.evidence.intersection(ranked[:k])) / len(self.evidence) for k in CUTS]


def gather(
    lives: Sequence[tuple[str, Life]], embedder: Embedder | None
) -> tuple[list[str], list[Example]]:
    fixed, examples = weight_tables()["fixed"], []
    names: list[str] = []
    for file, life in lives:
        with having_lived(life, embedder) as store:
            ranker = Ranker(store, embedder)
            for question in (question for question in life.questions if question.evidence):
                if not (found := ranker.candidates(question.text, ["turn"], max(CUTS))):
                    continue
                matches, features = found
                names = [name for name in features if name not in fixed]
                learned = np.stack([features[name] for name in names], axis=1).astype(float)
                offset = np.sum([features[name] * fixed[name] for name in fixed], axis=0)
                refs = [row["ref"] for row in matches.rows]
                examples.append(Example(file, life.name, learned, offset, refs, question.evidence))
    return names, examples


def fit(names: Sequence[str], examples: Sequence[Example], start: Array | None = None) -> Array:
    """Newton's method on the cross-entropy of a softmax over each question's candidates."""
    centred = [example.features - example.features.mean(axis=0) for example in examples]
    targets = [example.target for example in examples]
    penalty = 2 * PENALTY * (np.sum([rows.var(axis=0) for rows in centred], axis=0) + 1e-3)
    penalty *= [DESK_PENALTY if name.endswith("at the desk") else 1 for name in names]
    weights = np.zeros(len(names)) if start is None else start.copy()
    for _ in range(40):
        gradient, curvature = penalty * weights, np.diag(penalty)
        for example, rows, target in zip(examples, centred, targets, strict=True):
            scores = rows @ weights + example.fixed
            belief = np.exp(scores - scores.max())
            belief /= belief.sum()
            spread = rows - belief @ rows
            gradient += (belief * target.sum() - target) @ rows
            curvature += target.sum() * (spread.T * belief) @ spread
        step = np.linalg.solve(curvature, gradient)
        gain = float(step @ gradient) / len(examples)
        weights -= step / (1 + gain**0.5)  # damped, since a full step overshoots from afar
        if gain < 1e-5:
            break
    return weights


def cross_validate(
    names: Sequence[str], examples: Sequence[Example], start: Array
) -> dict[str, Array]:
    """Each life is scored with weights learned from all the others.

    The loss is convex, so `start` saves steps and changes no result.
    """
    scored: dict[str, list[list[float]]] = {}
    for file, life in dict.fromkeys((example.file, example.life) for example in examples):
        held = [(example.file, example.life) == (file, life) for example in examples]
        weights = fit(names, [e for e, out in zip(examples, held, strict=True) if not out], start)
        recalls = [e.recall(weights) for e, out in zip(examples, held, strict=True) if out]
        scored.setdefault(file, []).extend(recalls)
    return {file: np.sum(recalls, axis=0) for file, recalls in scored.items()}


def write(tables: dict[str, dict[str, float]]) -> None:
    lines = [HEADER]
    for table, weights in tables.items():
        lines += [f"[{table}]", *(f"{json.dumps(k)} = {v}" for k, v in weights.items()), ""]
    Path(str(WEIGHTS_FILE)).write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the weights that Echo uses")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir(), "lumen-vectors"))
    arguments = parser.parse_args()
    paths = [*arguments.files, DESK_EXAMPLES]
    lives = [(path.name, life) for path in paths for life in read_lives(path)]
    labelled = [file for file, life in lives for q in life.questions if q.evidence]
    cached = CachedEmbedder(load_embedder(find_home()), arguments.cache)
    tables = {"fixed": weight_tables()["fixed"]}
    with cached.cache:
        for table, embedder in (("with_meaning", cached), ("words_alone", None)):
            names, examples = gather(
                # The desk examples seldom share a word with their answers.
                [(file, life) for file, life in lives if embedder or file != DESK_EXAMPLES.name],
                embedder,
            )
            weights = fit(names, examples)
            for file, total in cross_validate(names, examples, weights).items():
                means = total / labelled.count(file)  # a question with no candidates scores 0
                figures = ", ".join(f"@{k} {mean:.3f}" for k, mean in zip(CUTS, means, strict=True))
                print(f"{table}, {file}, leaving one life out: recall{figures}", flush=True)
            tables[table] = dict(zip(names, weights.round(2).tolist(), strict=True))
    if arguments.write:
        write(tables)


if __name__ == "__main__":
    main()
