"""How well Echo tells words meant for it from talk in the room, when nobody has called it."""

import argparse
import random
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "models" / "training"))
from markup import lines_of, parse

from lumen_mind.privacy import Addressee
from lumen_mind.session import Session
from lumen_mind.understand import load_readers

ROOT = Path(__file__).parents[1]
REMARKS = {"chat", "tell", "quote", "secret", "speaker", "refrain", "yes", "no", "answer"}


def requests() -> list[str]:
    """The reader's validation turns that ask something of Echo."""
    files = sorted((ROOT / "models" / "training" / "data" / "validation").glob("*-turns.txt"))
    turns = [parse(line) for path in files for _, line in lines_of(path)]
    return [t.text for t in turns if not t.context and {p.acts[0] for p in t.parts} - REMARKS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("talk", type=Path, nargs="?", help="more room talk, a remark a line")
    parser.add_argument("--most", type=int, default=150, help="of the requests, and of that talk")
    options = parser.parse_args()
    reader, pairs = load_readers()
    addressee = Addressee(reader, pairs)

    def sample(lines: list[str]) -> list[str]:
        return random.Random(0).sample(lines, min(len(lines), options.most))

    def count(name: str, exchanges: Sequence[Sequence[str]], wanted: bool) -> None:
        taken = telling = 0
        for said, heard in exchanges:
            session = Session(last_words=said)
            reading = reader.read(heard, session.context(heard))
            verdict = addressee.is_echo(heard, session)
            taken += verdict
            telling += verdict and any(part.tellings for part in reading.parts)
            if verdict != wanted:
                acts = " ".join(f"{part.act} {part.confidence:.2f}" for part in reading.parts)
                print(f"  {said} {heard} ({acts})", file=sys.stderr)
        print(f"{name}: {taken} of {len(exchanges)} taken, {telling} with a fact", flush=True)

    data = tomllib.loads((ROOT / "evals" / "data" / "follow_ups.toml").read_text("utf-8"))
    count("Requests", [("", text) for text in sample(requests())], True)
    count("Answers to Echo's question", data["answers"], True)
    count("Small talk", [("", text) for text in data["small_talk"]], True)
    rooms = {"Room talk": data["room"]}
    if options.talk:
        rooms[options.talk.name] = sample(options.talk.read_text("utf-8").splitlines())
    for name, room in rooms.items():
        count(name, [("", text) for text in room], False)
        choose = random.Random(0).choice
        asked = [
            (choose([q for q, _ in data["answers"] if q.isascii() == text.isascii()]), text)
            for text in room
        ]
        count(f"{name}, after a question of Echo's", asked, False)


if __name__ == "__main__":
    main()
