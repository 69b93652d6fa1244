"""How often the wake phrase is missed, and how often other speech wakes Echo.

Six synthetic voices that nothing was trained or tuned on call Echo in a simulated noisy room. The
other speech is people's recordings in the same room.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "models" / "training" / "wake"))
from voices import UNHEARD, in_a_room, trimmed

from lumen_device.voice import read_wav
from lumen_device.voice.enrolment import sample_of
from lumen_device.voice.listener import Listener, Woke, split_frames
from lumen_device.voice.wake import WakePhrase
from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import (
    RATE,
    Keyword,
    Samples,
    SpeechDetector,
    Whisper,
    spotter_for,
)

PHRASE = "Hey Echo"
PITCHES = (0.9, 0.95, 1.0, 1.06, 1.12)
CALLS = (
    "{hey} {echo}!",
    "{hey} {echo}?",
    "{hey} {echo}, where did I park?",
    "{hey} {echo} add rice.",
)
RHYMES = (
    "{hey} Petco.",
    "{hey}, Marco!",
    "Play techno.",
    "{hey}, hello.",
    "The {echo}.",
    "{hey} gecko!",
)
TRIES = ("{hey} {echo}.", "{hey}, {echo}.", "{hey} {echo}")
random = np.random.default_rng(7)


def wakes(whisper: Whisper, wake: WakePhrase, sound: Samples, chances: list[float]) -> bool:
    """`chances` are those of speech, for each frame."""
    wake.reset()
    waiting = iter(chances)
    listener = Listener(whisper, lambda frame: next(waiting), wake)
    return any(isinstance(s, Woke) for frame in split_frames(sound) for s in listener.feed(frame))


def calls(whisper: Whisper, cache: Path) -> None:
    keyword, spotter, detector = Keyword(), spotter_for(PHRASE), SpeechDetector()
    ways = ("recognizer alone", "keyword model", "enrolled")
    print(f"{'Calls missed, rhymes woken on':32}{''.join(f'{way:>18}' for way in ways)}")
    totals = np.zeros((len(ways), 2), int)
    for voice in UNHEARD:
        spoken = voice.say([*TRIES, *CALLS, *RHYMES], cache)
        tries = [
            sample_of(split_frames(in_a_room(dry, random)), whisper, keyword)
            for dry in spoken[: len(TRIES)]
        ]
        phrases = [
            WakePhrase(PHRASE, whisper, spotter, *given)
            for given in ((), (keyword,), (keyword, tries))
        ]
        errors = np.zeros_like(totals)
        for number, dry in enumerate(spoken[len(TRIES) :]):
            is_rhyme = number >= len(CALLS)
            for pitch in [1.0] if is_rhyme else PITCHES:
                sound = in_a_room(dry, random, pitch)
                chances = list(map(detector, split_frames(sound)))
                woken = [wakes(whisper, wake, sound, chances) for wake in phrases]
                errors[:, int(is_rhyme)] += np.array(woken) == is_rhyme
        totals += errors
        print(f"{voice.name:32}{''.join(f'{a:14},{b:3}' for a, b in errors)}", flush=True)
    sizes = f"Of {len(UNHEARD) * len(CALLS) * len(PITCHES)} and {len(UNHEARD) * len(RHYMES)}"
    print(f"{sizes:32}{''.join(f'{a:14},{b:3}' for a, b in totals)}")


def other_speech(whisper: Whisper, folder: Path, minutes: float, keyword: Keyword | None) -> None:
    """Silero would double the cost, so all that is loud in a recording counts as speech."""
    wake = WakePhrase(PHRASE, whisper, spotter_for(PHRASE), keyword)
    seconds, false_wakes = 0.0, 0
    for count, (path, dry) in enumerate(recordings(folder), 1):
        sound = in_a_room(dry, random)
        levels = split_frames(np.pad(dry, (RATE // 2, RATE))).std(axis=1)
        if wakes(whisper, wake, sound, list(levels > 0.05 * levels.max())):
            false_wakes += 1
            print(f"  woke on {path.name}", flush=True)
        before, seconds = seconds, seconds + len(dry) / RATE
        if seconds // 600 > before // 600 or seconds >= 60 * minutes:
            print(
                f"{false_wakes} wakes in {count} recordings, {seconds / 60:.1f} minutes", flush=True
            )
        if seconds >= 60 * minutes:
            return
    print(f"{false_wakes} wakes in all the recordings, {seconds / 60:.1f} minutes")


def recordings(folder: Path) -> Iterator[tuple[Path, Samples]]:
    paths = sorted(folder.iterdir())
    for number in random.permutation(len(paths)):
        if (sound := read_wav(paths[number])).any():
            yield paths[number], trimmed(sound)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--calls", type=Path, metavar="CACHE", help="a folder for the voices' sound"
    )
    parser.add_argument("--speech", type=Path, help="a folder of recordings, a remark each")
    parser.add_argument("--minutes", type=float, default=120)
    parser.add_argument("--no-keyword", action="store_true", help="for the other speech")
    options = parser.parse_args()
    if not (options.calls or options.speech):
        parser.error("give --calls, --speech or both")
    whisper = Whisper(fetch(listing(Keyword.RECOGNIZER)))
    if options.calls:
        calls(whisper, options.calls)
    if options.speech:
        keyword = None if options.no_keyword else Keyword()
        other_speech(whisper, options.speech, options.minutes, keyword)


if __name__ == "__main__":
    main()
