"""How often names are heard rightly, without and with the memory's lexicon.

Two Piper voices speak in a simulated room. The memory holds every name in `KNOWN`.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "models" / "training" / "wake"))
from voices import Voice, in_a_room

from lumen_common.settings import VoiceSettings
from lumen_common.text import units
from lumen_device.voice.loading import load_recognizer
from lumen_memory.store import USER, Store, edit_fact, read_lexicon
from lumen_models.catalogue import tell_stderr

KNOWN = {
    "Where is Ollie's EpiPen?": ("Ollie", "EpiPen"),
    "Remind me to call Priya about Tobias.": ("Priya", "Tobias"),
    "When did Marisol move to Kirkwall?": ("Marisol", "Kirkwall"),
    "Has Juno had her Apoquel today?": ("Juno", "Apoquel"),
    "Tell me what Anneke said to Dev.": ("Anneke", "Dev"),
    "Kwame starts at Ocado on Monday.": ("Kwame", "Ocado"),
    "How old are Isla and Rhys?": ("Isla", "Rhys"),
    "Add a present for Noor and Jonty.": ("Noor", "Jonty"),
    "Is Katryn still taking Eliquis?": ("Katryn", "Eliquis"),
    "Doctor Okafor works in Ludlow.": ("Okafor", "Ludlow"),
    "What does Yusuf feed Mochi?": ("Yusuf", "Mochi"),
    "Sarah is meeting Michael for lunch.": ("Sarah", "Michael"),
}
# Many sound like a known name, which must not be heard in them.
OTHERS = (
    "The alley behind the shop is closed.",
    "Do you know what the time is?",
    "Put rice and olives on the list.",
    "Molly and Kevin are coming in June.",
    "I need an avocado and some matcha.",
    "Yes.",
)
VOICES = (Voice("piper", "piper-ljspeech"), Voice("piper", "piper-john"))


def words_of(text: str) -> list[str]:
    return [word.removesuffix("'s") for word in units(text)]


def remembered(names: Sequence[str]) -> tuple[str, ...]:
    with tempfile.TemporaryDirectory() as home, Store(Path(home)) as store:
        for name in names:
            edit_fact(store, USER, "knows", name)
        return read_lexicon(store).names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder for the synthesized speech")
    cache, random = parser.parse_args().cache, np.random.default_rng(0)
    texts, names = [*KNOWN, *OTHERS], [name for pair in KNOWN.values() for name in pair]
    takes = [
        (text, in_a_room(dry, random))
        for voice in VOICES
        for text, dry in zip(texts, voice.say(texts, cache), strict=True)
    ]
    recognizer = load_recognizer(VoiceSettings(), tell_stderr)
    for label, lexicon in (("Without", ()), ("With", remembered(names))):
        recognizer.expect(lexicon)
        right = intruders = others = 0
        for text, sound in takes:
            take = recognizer.begin()
            take.feed(sound)
            heard, said = words_of(transcript := take.text()), words_of(text)
            right += sum(name.lower() in heard for name in KNOWN.get(text, ()))
            intruders += sum(name.lower() in heard and name.lower() not in said for name in names)
            others += sum(word in heard for word in said if word not in map(str.lower, names))
            if heard != said:
                print(f"  {transcript}", file=sys.stderr)
        words = sum(len(words_of(text)) for text, _ in takes) - len(names) * len(VOICES)
        print(
            f"{label} the lexicon: {right} of {len(names) * len(VOICES)} names right, "
            f"{intruders} heard but not said, {others} of {words} other words right",
            flush=True,
        )


if __name__ == "__main__":
    main()
