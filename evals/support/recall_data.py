"""Reads the LoCoMo and MemoryBank files, and gives each life in them a memory of its own."""

import json
import random
import re
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from lumen_common.clock import Clock
from lumen_memory.search import Embedder, update_index
from lumen_memory.store import Entry, Store, add_entry

DESK_EXAMPLES = Path(__file__).parents[1] / "data" / "recall_examples.toml"
_DESK_LIVES = 4  # for each language
_UNANSWERABLE = 5  # LoCoMo's category of trick questions


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]  # ids of turns; empty where the file has no labels
    answer: str = ""
    category: int = 0  # LoCoMo's


@dataclass(frozen=True)
class Life:
    name: str
    turns: list[dict[str, Any]]  # as in a transcript
    questions: list[Question]


def read_lives(path: Path, questions: Path | None = None) -> list[Life]:
    """`questions` is MemoryBank's separate file of them."""
    try:
        if path.suffix == ".toml":
            return list(_desk_lives(tomllib.loads(path.read_text(encoding="utf-8"))))
        data = json.loads(path.read_text(encoding="utf-8"))
        if isinstance(data, dict):
            return _memorybank(data, questions)
        return [_locomo(life) if "qa" in life else _reformatted(life) for life in data]
    except OSError as error:
        raise SystemExit(f"Can't read {error.filename}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SystemExit(f"{path} is in no format of docs/recall.md ({error!r}).") from None


def _question(labels: dict[str, Any], evidence: Iterable[str]) -> Question:
    answer, category = str(labels.get("answer", "")), labels.get("category", 0)
    return Question(labels["question"], frozenset(evidence), answer, category)


def _reformatted(life: dict[str, Any]) -> Life:
    asked = [_question(labels, labels["evidence"]) for labels in life["questions"]]
    return Life(life["name"], life["turns"], asked)


def _locomo(life: dict[str, Any]) -> Life:
    talk, turns = life["conversation"], []
    sessions = [key for key in talk if re.fullmatch(r"session_\d+", key)]
    for session in sorted(sessions, key=lambda key: int(key.partition("_")[2])):
        start = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for index, turn in enumerate(talk[session]):
            photo = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            at = (start + timedelta(seconds=10 * index)).astimezone().isoformat()
            turns.append(
                {"id": turn["dia_id"], "conversation": session, "role": "user", "at": at}
                | {"speaker": turn["speaker"], "text": turn["text"] + photo}
            )
    known = {turn["id"] for turn in turns}
    asked = [
        _question(qa, known & {*re.findall(r"D\d+:\d+", str(qa["evidence"]))})
        for qa in life["qa"]
        if qa["category"] != _UNANSWERABLE
    ]
    return Life(life["sample_id"], turns, [question for question in asked if question.evidence])


def _memorybank(people: dict[str, Any], questions: Path | None) -> list[Life]:
    asked: dict[str, list[str]] = {}
    for line in questions.read_text(encoding="utf-8").splitlines() if questions else []:
        asked |= {name.strip(): texts for name, texts in json.loads(line or "{}").items()}
    lives = []
    for name, person in people.items():
        turns = []
        for day, exchanges in sorted(person["history"].items()):
            at = datetime.fromisoformat(f"{day}T10:00").astimezone()
            for index, exchange in enumerate(exchanges):
                for role, key in (("user", "query"), ("assistant", "response")):
                    turns.append(
                        {"id": f"{day}/{index}/{key[0]}", "conversation": day, "role": role}
                        | {"text": exchange[key], "at": at.isoformat()}
                    )
                    at += timedelta(seconds=30)
        texts = asked.get(name.strip(), [])
        lives.append(Life(name, turns, [Question(text, frozenset()) for text in texts]))
    return lives


def _desk_lives(languages: dict[str, Any]) -> Iterator[Life]:
    """Each life is told everything, in its own order, and is asked its own share of questions."""
    for language, examples in languages.items():
        told, chatter = (
            [line.split(" | ") for line in examples[part].strip().splitlines()]
            for part in ("told", "chatter")
        )
        for number in range(_DESK_LIVES):
            chance = random.Random(number)
            turns: list[dict[str, Any]] = []
            asked = []
            for place, index in enumerate(chance.sample(range(len(told)), len(told))):
                *said, question = told[index]
                texts = [*chance.choice(chatter) * chance.randrange(2), *said]
                if index % _DESK_LIVES == number:
                    asked.append(Question(question, frozenset({str(len(turns) + len(texts) - 1)})))
                for text in [*texts, chance.choice(examples["replies"])]:
                    at = datetime(2027, 1, 1, 9) + timedelta(days=place // 4, minutes=len(turns))
                    turns.append(
                        {"id": str(len(turns)), "conversation": str(place // 4), "text": text}
                        | {"role": "assistant" if len(turns) % 2 else "user"}
                        | {"at": at.astimezone().isoformat()}
                    )
            yield Life(f"{language} {number + 1}", turns, asked)


@contextmanager
def having_lived(life: Life, embedder: Embedder | None) -> Iterator[Store]:
    """A memory of the life's turns and nothing else, on the day after the last."""
    now = datetime.fromisoformat(life.turns[-1]["at"]) + timedelta(days=1)
    with tempfile.TemporaryDirectory() as home, Store(Path(home), Clock(now)) as store:
        leaves: dict[str, str] = {}
        with store.transaction():
            for turn in life.turns:
                talk, at = turn["conversation"], datetime.fromisoformat(turn["at"])
                said = (turn["role"], turn["text"], at, turn.get("speaker"))
                add_entry(store, Entry(turn["id"], leaves.get(talk), talk, "turn", *said))
                leaves[talk] = turn["id"]
        update_index(store, embedder)
        yield store
