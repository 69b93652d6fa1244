"""Token F1 of Echo's answers to a fixed sample of LoCoMo's questions, by the paper's rules."""

import argparse
import random
import sqlite3
import string
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean

from support.imported_life import imported
from support.recall_data import Question, read_lives

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


def stems(text: str) -> Counter[str]:
    """By Porter's first algorithm, as in the paper, which SQLite has."""
    words = text.lower().translate(str.maketrans("", "", string.punctuation)).split()
    kept = " ".join(word for word in words if word not in ("a", "an", "the", "and"))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create virtual table said using fts5(text, tokenize=porter)")
        database.execute("create virtual table stems using fts5vocab(said, instance)")
        database.execute("insert into said values (?)", [kept])
        return Counter(term for (term,) in database.execute("select term from stems"))


def f1(reply: str, answer: str) -> float:
    said, wanted = stems(reply), stems(answer)
    return 2 * (said & wanted).total() / max(1, said.total() + wanted.total())


def score(reply: str, question: Question) -> float:
    category, answer = CATEGORIES.get(question.category), question.answer
    if category == "multi-hop":
        return mean(max(f1(part, item) for part in reply.split(",")) for item in answer.split(","))
    return f1(reply, answer.split(";")[0] if category == "open-domain" else answer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--each", type=int, default=30, help="questions for each life")
    options = parser.parse_args()

    scores: defaultdict[str, list[float]] = defaultdict(list)
    for life in read_lives(options.file):
        answered = [question for question in life.questions if question.answer]
        with imported(life, options.model) as echo, echo.chat() as chat:
            for question in random.Random(0).sample(answered, min(options.each, len(answered))):
                chat.send(text=f"{question.text} Answer in a few words.", aside=True)
                reply = chat.wait_for("reply")["reply"]
                points = 100 * score(reply, question)
                for group in ("all", CATEGORIES.get(question.category, "other")):
                    scores[group].append(points)
                print(f"{points:3.0f} {question.text} | {reply} | {question.answer}", flush=True)
    for group, points_of_group in scores.items():
        print(f"{group}: F1 {mean(points_of_group):.1f} over {len(points_of_group)} questions")


if __name__ == "__main__":
    main()
