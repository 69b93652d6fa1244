"""Time to the first token on LoCoMo's questions: Echo, pasted and typed, beside the usual recipe.

That recipe is llama-cpp-python's chat call, with the five best turns in the system prompt and the
last four exchanges after it. Each side also says how much of the labelled evidence reached the
model, so that recalling less does not pass for speed.
"""

import argparse
import json
import random
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import mean, median
from typing import Any

from llama_cpp import Llama
from support.imported_life import ImportedLife, imported
from support.recall_data import Question, read_lives

from lumen_models.runtime import usable_cores

SECONDS_A_KEY = 0.2  # 60 words a minute
READING_S = 5.0


@dataclass
class Timings:
    waits: list[float] = field(default_factory=list)
    evidence: list[float] = field(default_factory=list)

    def add(self, wait: float, question: Question, recalled: Iterable[str]) -> None:
        self.waits.append(wait)
        self.evidence.append(len(question.evidence.intersection(recalled)) / len(question.evidence))

    @property
    def wait(self) -> float:
        """Without the first turn, which finds nothing cached."""
        return median(self.waits[1:])

    def __str__(self) -> str:
        return (
            f"{self.wait:.1f} s (mean {mean(self.waits[1:]):.1f}, longest "
            f"{max(self.waits[1:]):.1f}), evidence {mean(self.evidence):.2f}"
        )


def time_usual(echo: ImportedLife, questions: list[Question]) -> tuple[Timings, float]:
    """Also returns the time of one decoding step, which no wait can beat."""
    lines = "".join(f"{json.dumps({'query': question.text})}\n" for question in questions)
    found = echo.run("memory", "search", "--jsonl", "--limit", "5", "--kind", "turn", lines=lines)
    path = echo.run("models", "path").strip()
    timings, steps, history = Timings(), list[float](), list[Any]()
    with closing(Llama(path, n_ctx=2048, n_threads=usable_cores(), verbose=False)) as model:
        for question, line in zip(questions, found.splitlines(), strict=True):
            hits = json.loads(line)["hits"]
            snippets = "\n".join(hit["text"] for hit in hits)
            system = f"You are Echo. Be brief. /no_think\nMemories:\n{snippets}"
            history.append({"role": "user", "content": question.text})
            messages: Any = [{"role": "system", "content": system}, *history[-9:]]
            moments, reply = [time.perf_counter()], ""
            chunks: Any = model.create_chat_completion(
                messages, max_tokens=40, temperature=0, stream=True
            )
            for chunk in chunks:
                if piece := chunk["choices"][0]["delta"].get("content"):
                    moments.append(time.perf_counter())
                    reply += piece
            history.append({"role": "assistant", "content": reply})
            timings.add(moments[1] - moments[0], question, (hit["source_id"] for hit in hits))
            steps += [later - earlier for earlier, later in pairwise(moments[1:])]
    return timings, median(steps)


def time_echo(echo: ImportedLife, questions: list[Question], *, typed: bool) -> Timings:
    timings = Timings()
    with echo.chat() as chat:
        for question in questions:
            time.sleep(READING_S)
            for length in range(1, len(question.text) + 1) if typed else ():
                chat.send(draft=question.text[:length])
                time.sleep(SECONDS_A_KEY)
            sent = time.perf_counter()
            chat.send(text=question.text)
            line = chat.wait_for("token", "reply")
            wait = time.perf_counter() - sent
            line = line if "reply" in line else chat.wait_for("reply")
            timings.add(wait, question, line["recalled"])
    return timings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--life", type=int, default=1, help="its place in the file")
    parser.add_argument("--turns", type=int, default=16)
    options = parser.parse_args()
    lives = read_lives(options.file)
    if not 1 <= options.life <= len(lives):
        parser.error(f"--life must be from 1 to {len(lives)}")
    life = lives[options.life - 1]
    if not 2 <= options.turns <= len(life.questions):
        parser.error(f"--turns must be from 2 to {len(life.questions)}")

    questions = random.Random(0).sample(life.questions, options.turns)
    with imported(life, options.model) as echo:
        usual, step = time_usual(echo, questions)
        print(f"usual: {usual}", flush=True)
        pasted = time_echo(echo, questions, typed=False)
        print(f"pasted: {pasted}; {usual.wait / pasted.wait:.1f} times sooner", flush=True)
    with imported(life, options.model) as echo:
        typed = time_echo(echo, questions, typed=True)
    sooner, steps = usual.wait / typed.wait, typed.wait / step
    print(f"typed: {typed}; {sooner:.1f} times sooner, {steps:.0f} decoding steps")


if __name__ == "__main__":
    main()
