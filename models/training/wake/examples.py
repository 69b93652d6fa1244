"""Has the voices call Echo and say other things, and stores what Whisper's encoder makes of it.

No person's voice is among the other things. If only they were human, the keyword model would learn
that people never call.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from voices import TRAINING, TUNING, Voice, in_a_room

sys.path.append(str(Path(__file__).parents[1]))
from markup import lines_of, parse

from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import RATE, Samples, States, Whisper

CALLS = (
    "{hey} {echo}.", "{hey} {echo}!", "{hey} {echo}?", "{hey}, {echo}.", "{hey} {echo}, {more}",
    "{hey} {echo} {more}", "{hey} {echo}, {more}", "{hey} {echo} {more}", "{hey}, {echo}, {more}",
    "Oh {hey} {echo}.",
)  # fmt: skip
NEAR_MISSES = (
    "{hey} {rhyme}.", "{hey} {rhyme}, {more}", "{hey}, {rhyme} {more}", "{hey} {rhyme}!",
    "{hey} {more}", "{hey}, {more}", "{lead} {echo} {more}", "{echo} {more}",
    "{lead} {rhyme} {more}",
)  # fmt: skip
RHYMES = """gecko|Beko|deco|Nico|Rico|Jacko|Paco|taco|cocoa|Elmo|Enzo|Ella|Emma|Eddie|Edgar|Eric|\
Ethel|Becky|Becca|Otto|metro|retro|fellow|yellow|meadow|elbow|let go|let's go|extra|excellent|exit|\
everyone|Alexa|Google|Michael|uncle|ankle|heckle|check on|take a|back off|look out|OK|you go|Joe|\
Diego|Costco|Tesco|psycho|espresso|next door|I know|what for|a cold|it's cold|a coat""".split("|")
LEADS = "an|the|no|that|they|my|big|faint|will|to|of|can|his|may".split("|")
# For each engine: calls, other lines, and the takes of each. Piper is the slowest to speak.
SIZES = {
    "piper": (40, 80, 4),
    "espeak": (110, 190, 1),
    "flite": (24, 90, 2),
    "festival": (14, 50, 2),
}


def openings() -> list[str]:
    """The first words of the reader's English turns."""
    files = sorted((Path(__file__).parents[1] / "data" / "turns" / "1").glob("en-*.txt"))
    texts = (parse(line).text for path in files for _, line in lines_of(path))
    return [found[0] for text in texts if (found := re.match(r"(?:[A-Za-z',]+ ){4}", text))]


def written(forms: Sequence[str], count: int, more: list[str], random: Generator) -> list[str]:
    return [
        forms[number % len(forms)].format(
            hey="{hey}",
            echo="{echo}",
            more=" ".join(more[random.integers(len(more))].split()[:3]),
            most=more[random.integers(len(more))],
            rhyme=random.choice(RHYMES),
            lead=random.choice(LEADS),
        )
        for number in range(count)
    ]


def store(voice: Voice, whisper: Whisper, more: list[str], folder: Path) -> None:
    random = np.random.default_rng(list(voice.name.encode()))
    calls, others, takes = SIZES[voice.engine]
    texts = written(CALLS, calls, more, random)
    texts += written([*NEAR_MISSES, *["{most}"] * 4], others, more, random)
    lines = [(dry, at < calls) for at, dry in enumerate(voice.say(texts, folder / "speech"))]
    part, takes = ("training", takes) if voice in TRAINING else ("tuning", 1)
    sets = {voice.name: [(dry, call) for dry, call in lines for _ in range(takes + call)]}
    if voice in TRAINING and voice.engine in ("piper", "flite"):
        # Played backwards, they are sounds of speech in orders that the texts lack.
        sets[f"{voice.name}-backwards"] = [(dry[::-1].copy(), False) for dry, _ in lines]
    for name, examples in sets.items():
        if not (path := folder / f"{part}-{name}.npz").exists():
            states = [heard(dry, whisper, random).astype(np.float16) for dry, _ in examples]
            np.savez(path, states=states, labels=[call for _, call in examples])
            print(f"{name}: {len(examples)} takes", flush=True)


def heard(dry: Samples, whisper: Whisper, random: Generator) -> States:
    sound = in_a_room(dry, random, random.uniform(0.85, 1.2), harsh=True)
    start = int(RATE * random.uniform(0.05, 0.4))
    return whisper.states(sound[start : start + int(RATE * random.uniform(1.7, 2))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the sound and the states")
    folder = parser.parse_args().folder
    whisper, more = Whisper(fetch(listing("whisper-base"))), openings()
    for voice in (*TRAINING, *TUNING):
        store(voice, whisper, more, folder)


if __name__ == "__main__":
    main()
