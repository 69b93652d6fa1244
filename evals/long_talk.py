"""Talks for many turns, and shows that the tokens read per turn and the memory in use stay flat.

    uv run python evals/long_talk.py --model smollm2-1.7b

The talk mixes remarks, general questions and questions about earlier remarks. Echo is left to
finish its idle work between turns, and the tokens that it reads then are counted too.
"""

import argparse
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import psutil

from lumen_common import never
from lumen_mind.dialogue import Reply
from lumen_mind.run import Mind

MEMORY_LIMIT_GB = 2.8
THINGS = "torch atlas teapot kite ladder scarf violin stapler compass lantern easel thermos".split()
PLACES = "attic cellar garage porch pantry shed hallway study".split()
SUBJECTS = "otters glaciers comets bamboo volcanoes moths tides copper deserts yeast owls".split()
QUESTIONS = ("Tell me one fact about {}.", "Why do people study {}?", "What is odd about {}?")


def talk(chance: random.Random) -> Iterator[tuple[str, str]]:
    """What is said, and a word that the reply must hold."""
    kept: dict[str, str] = {}
    while True:
        thing = chance.choice(THINGS)
        kept[thing] = chance.choice(PLACES)
        yield f"My {thing} is in the {kept[thing]}.", ""
        for _ in range(2):
            yield chance.choice(QUESTIONS).format(chance.choice(SUBJECTS)), ""
        thing = chance.choice(sorted(kept))
        yield f"Where is my {thing}?", kept[thing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default=os.environ.get("LUMEN_MODEL", ""))
    parser.add_argument("--turns", type=int, default=200)
    options = parser.parse_args()
    waited, read, resident, right = [], [], [], []
    with tempfile.TemporaryDirectory() as home:
        mind = Mind(Path(home), options.model)
        mind.wake()
        model = mind.window.model
        for _, (text, wanted) in zip(range(options.turns), talk(random.Random(0)), strict=False):
            before = model.tokens_read
            reply = next(event.text for event in mind.respond(text) if isinstance(event, Reply))
            waited.append(model.tokens_read - before)
            while mind.idle(never):
                pass
            read.append(model.tokens_read - before)
            resident.append(psutil.Process().memory_info().rss / 1e9)
            right += [wanted in reply] if wanted else []
        mind.close()
    quarter = options.turns // 4
    print(f"{model.name}, context {model.context}\nturns    read before the reply  read in all  GB")
    for first in range(0, 4 * quarter, quarter):
        part = slice(first, first + quarter)
        print(
            f"{first + 1:3}-{first + quarter:<3}  {mean(waited[part]):21.1f}  "
            f"{mean(read[part]):11.1f}  {max(resident[part]):.2f}"
        )
    print(f"peak {max(resident):.2f} GB; {sum(right)} of {len(right)} recall questions right")
    sys.exit(max(resident) > MEMORY_LIMIT_GB)


if __name__ == "__main__":
    main()
