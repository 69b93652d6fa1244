"""How often the wake phrase is missed, and how often other speech wakes Echo.

Piper's voices do the speaking, varied in pitch, pace and level, in a simulated noisy room.
"""

import argparse
import time
from collections.abc import Sequence
from itertools import cycle, product
from pathlib import Path

import numpy as np

from lumen_common.settings import VoiceSettings
from lumen_device.voice.listener import Listener, Woke, split_frames
from lumen_device.voice.loading import load_listener
from lumen_device.voice.speakable import speakable
from lumen_models.catalogue import fetch, listing, tell_stderr
from lumen_models.hearing import RATE, Samples, resampled
from lumen_models.speech import Piper

VOICES = ("piper-ljspeech", "piper-john", "piper-cori")
PACES = (0.9, 1.15)
PITCHES = (0.9, 1.0, 1.12)
CALLS = ("{}!", "{}?", "{}, where did I park?", "{} add rice to the list.")
RHYMES = (
    "Hey Petco.",
    "Hey, Marco!",
    "Play techno.",
    "A gecko.",
    "Hey, hello.",
    "The echo.",
    "Hey gecko!",
    "Hey, I can go.",
)
random = np.random.default_rng(7)


def in_a_room(speech: Samples, rate: float) -> Samples:
    """With 0.3 s of reverberation, and noise 15 to 30 dB below the speech."""
    dry = resampled(speech, int(rate))
    decay = np.arange(int(0.3 * RATE)) / (0.3 * RATE)
    response = random.normal(0, 0.02, len(decay)) * 1000**-decay
    response[0] = 1
    size = len(dry) + 3 * RATE // 2
    wet = np.fft.irfft(np.fft.rfft(dry, size) * np.fft.rfft(response, size), size)
    wet = np.roll(wet, RATE // 4) * random.uniform(0.1, 0.6)
    noise = random.normal(0, wet.std() * 10 ** (-random.uniform(15, 30) / 20), size)
    return np.asarray(wet + noise, np.float32)


def wakes(listener: Listener, sound: Samples) -> bool:
    woke = any(isinstance(s, Woke) for frame in split_frames(sound) for s in listener.feed(frame))
    if woke:
        list(listener.shut())
    return woke


def calls(
    listener: Listener, voices: list[Piper], texts: list[str], pitches: Sequence[float]
) -> list[bool]:
    woken = []
    for voice, text in product(voices, texts):
        dry = voice.speak(text)
        woken += [wakes(listener, in_a_room(dry, voice.rate * pitch)) for pitch in pitches]
    return woken


def other_speech(listener: Listener, voices: list[Piper], lines: list[str], minutes: float) -> None:
    seconds, false_wakes, busy = 0.0, 0, 0.0
    for line, voice in zip(lines, cycle(voices), strict=False):
        words = " ".join(words for _, words in speakable(line[:300], "en"))
        dry, before = voice.speak(words), seconds
        for pitch in PITCHES:
            sound, started = in_a_room(dry, voice.rate * pitch), time.process_time()
            if wakes(listener, sound):
                false_wakes += 1
                print(f"  woke on: {words}", flush=True)
            busy += time.process_time() - started
            seconds += len(dry) / voice.rate / pitch
        if seconds // 120 > before // 120:
            print(f"  {false_wakes} wakes in {seconds / 60:.1f} minutes so far", flush=True)
        if seconds >= 60 * minutes:
            break
    print(f"Other speech: {false_wakes} wakes in {seconds / 60:.1f} minutes")
    print(f"Listening to it took {busy / seconds:.0%} of one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the other speech: English, a remark a line")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--phrase", default=VoiceSettings.wake_phrase)
    options = parser.parse_args()

    listener = load_listener(VoiceSettings(wake_phrase=options.phrase), tell_stderr)
    voices = [Piper(fetch(listing(name)), pace=pace) for name in VOICES for pace in PACES]
    woken = calls(listener, voices, [call.format(options.phrase) for call in CALLS], PITCHES)
    print(f"Missed: {woken.count(False)} of {len(woken)} calls", flush=True)
    for name, share in zip(VOICES, np.split(np.array(woken), len(VOICES)), strict=True):
        print(f"  {name}: {np.sum(~share)} of {len(share)}", flush=True)
    woken = calls(listener, voices[:4], list(RHYMES), [1.0])
    print(f"Rhymes: {sum(woken)} wakes in {len(woken)}", flush=True)
    # The third voice takes several times as long to speak.
    other_speech(
        listener, voices[:4], options.text.read_text(encoding="utf-8").splitlines(), options.minutes
    )


if __name__ == "__main__":
    main()
