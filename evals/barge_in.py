"""How often Echo cuts itself off, and how often it misses a person who speaks over it.

Piper's voices play both parts, in simulated rooms, through a small speaker that distorts.
"""

import argparse
from statistics import median

import numpy as np

from lumen_device.voice.barge_in import BargeIn
from lumen_device.voice.listener import split_frames
from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import FRAME, RATE, Samples, resampled
from lumen_models.speech import Piper

VOICES = ("piper-ljspeech", "piper-john")
REPLIES = (
    "The library closes at half past five on Saturdays, so you should leave soon after lunch. "
    "Take the blue umbrella, because showers are expected.",
    "Bees find their way home by the sun. When it is cloudy, they read the pattern of light in "
    "the sky instead, which people can't see at all.",
)
PROTESTS = ("Be quiet.", "Hold on a second.", "No, I meant the other one.")
LENGTH, ONSET = 6 * RATE, 3 * RATE
random = np.random.default_rng(11)


def filtered(sound: Samples, response: Samples) -> Samples:
    size = len(sound) + len(response)
    whole = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size), size)
    return np.asarray(whole[: len(sound)], np.float32)


def reverberant(sound: Samples) -> Samples:
    length = int(random.uniform(0.15, 0.6) * RATE)
    response = random.normal(0, 1, length) * np.geomspace(1, 0.001, length)
    response *= 10 ** (-random.uniform(-2, 15) / 20) / np.linalg.norm(response)
    response[0] = 1
    return filtered(sound, response.astype(np.float32))


def echo_of(played: Samples, slips: int) -> Samples:
    """At each slip, the sound card loses or adds up to 70 ms."""
    drive, colour = random.uniform(1, 5), random.normal(0, 0.25, 24).astype(np.float32)
    colour[0] = 1
    echo = reverberant(filtered(np.tanh(drive * played) / drive, colour))
    echo = np.pad(echo * random.uniform(0.2, 1), (int(random.uniform(0.15, 0.3) * RATE), RATE))
    for at in random.integers(RATE // 2, LENGTH, slips):
        size = int(random.uniform(-0.04, 0.07) * RATE)
        echo = np.concatenate([echo[:at], np.zeros(max(size, 0)), echo[at - min(size, 0) :]])
    return np.asarray(echo[:LENGTH] + random.normal(0, 0.001, LENGTH), np.float32)


def clatter() -> Samples:
    bursts = np.tile(np.geomspace(1, 0.01, int(random.uniform(0.1, 0.5) * RATE)), 15)[:RATE]
    dullness = np.ones(random.integers(1, 40), np.float32)
    return filtered((random.normal(0, 1, RATE) * bursts).astype(np.float32), dullness)


def cut_at(played: Samples, slips: int, over: Samples | None = None, db: float = 0) -> float | None:
    """In seconds from when the sound `over` Echo begins, `db` louder than the echo."""
    heard, barge_in = echo_of(played, slips), BargeIn()
    if over is not None:
        over = reverberant(over)
        heard[ONSET : ONSET + len(over)] += over * heard.std() / over.std() * 10 ** (db / 20)
    for number, frame in enumerate(split_frames(heard)):
        barge_in.play(played[number * FRAME : (number + 1) * FRAME], RATE)
        if barge_in.hear(frame, echoing=True)[1]:
            return ((number + 1) * FRAME - ONSET) / RATE
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=48, help="for each figure")
    rooms = parser.parse_args().rooms
    voices = [Piper(fetch(listing(name)), steady=True) for name in VOICES]
    replies, protests = (
        [
            resampled(voice.speak(text), voice.rate)[:LENGTH] * np.float32(0.5)
            for voice in voices
            for text in texts
        ]
        for texts in (REPLIES, PROTESTS)
    )
    played = [replies[number % len(replies)] for number in range(rooms)]
    for name, cuts in (
        ("its own voice", [cut_at(reply, 0) for reply in played]),
        ("its own voice, with three slips", [cut_at(reply, 3) for reply in played]),
        ("clatter as loud", [cut_at(reply, 0, clatter()) for reply in played]),
    ):
        print(f"Cut off by {name}: {rooms - cuts.count(None)} of {rooms}", flush=True)
    for db in (-6, 0, 6):
        cuts = [cut_at(reply, 1, protests[random.integers(len(protests))], db) for reply in played]
        delays = [cut for cut in cuts if cut is not None and cut > 0]
        print(f"A person at {db:+} dB: {len(delays)} of {rooms}, after {median(delays):.2f} s")


if __name__ == "__main__":
    main()
