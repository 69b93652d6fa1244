"""Synthetic voices, and the rooms that they speak in.

Beside Piper's they come from Debian: espeak-ng, flite, festival and its festvox-* packages.
"""

import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from lumen_device.voice import read_wav
from lumen_models.catalogue import fetch, listing
from lumen_models.hearing import RATE, Samples, resampled
from lumen_models.speech import Piper

_ACCENTS = "en-us en-us en-gb en-gb-scotland en-gb-x-gbclan en-gb-x-rp en-029 en-us-nyc".split()
_TIMBRES = """m1 m2 m3 m4 m5 m6 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 klatt4 croak grandma grandpa
    Alex Alicia Andrea Annie Denis Gene Lee Michael anika aunty belinda linda steph zac""".split()


@dataclass(frozen=True)
class Voice:
    engine: str
    name: str
    hey: str = "Hey"  # spelt so that a voice of another language says it, with its accent
    echo: str = "Echo"

    def say(self, texts: Sequence[str], folder: Path) -> list[Samples]:
        """Each text at a pace of its own, without silence around it. `folder` keeps the sound."""
        texts = [text.format(hey=self.hey, echo=self.echo) for text in texts]
        digest = hashlib.sha256(repr((self, texts)).encode()).hexdigest()[:12]
        if not (path := folder / f"{self.name}-{digest}.npz").exists():
            random = np.random.default_rng(int(digest, 16))
            lines = list(zip(texts, random.uniform(0.8, 1.2, len(texts)), strict=True))
            folder.mkdir(parents=True, exist_ok=True)
            np.savez(path, *map(trimmed, self._synthesized(lines, random)))
        return list(np.load(path).values())

    def _synthesized(self, lines: list[tuple[str, float]], random: Generator) -> list[Samples]:
        if self.engine == "piper":
            piper = _piper(self.name)
            return [resampled(piper.speak(text, pace), piper.rate) for text, pace in lines]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.wav") for number in range(len(lines))]
            script = [f"(voice_{self.name})"]
            for (text, pace), path in zip(lines, paths, strict=True):
                if self.engine == "festival":
                    script += [
                        f"(Parameter.set 'Duration_Stretch {pace})",
                        f'(utt.save.wave (utt.synth (Utterance Text "{text}")) "{path}" \'riff)',
                    ]
                elif self.engine == "flite":
                    stretch = f"duration_stretch={pace}"
                    _run("flite", "-voice", self.name, "--setf", stretch, "-t", text, "-o", path)
                else:
                    voice = f"{random.choice(_ACCENTS)}+{random.choice(_TIMBRES)}"
                    pitch, speed = random.integers(20, 80), round(165 / pace)
                    _run("espeak-ng", "-v", voice, "-p", pitch, "-s", speed, "-w", path, text)
            if self.engine == "festival":
                _run("festival", "-b", *script)
            return [read_wav(path) for path in paths]


TRAINING = (
    Voice("piper", "piper-ljspeech"),
    Voice("piper", "piper-john"),
    Voice("espeak", "espeak"),
    Voice("flite", "slt"),
    Voice("flite", "kal16"),
    Voice("festival", "suo_fi_lj_diphone", "hei", "ekou"),
)
TUNING = (Voice("flite", "awb"), Voice("festival", "hy_fi_mv_diphone", "hei", "ekko"))
# Nothing is trained or chosen on these. The last three are a Czech woman, child and man.
UNHEARD = (
    Voice("piper", "piper-cori"),
    Voice("flite", "rms"),
    Voice("festival", "ked_diphone"),
    *(Voice("festival", f"czech_{name}", "hej", "ekou") for name in ("dita", "krb", "machac")),
)


@cache
def _piper(name: str) -> Piper:
    return Piper(fetch(listing(name)))


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def trimmed(sound: Samples) -> Samples:
    loud = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
    return sound[loud[0] : loud[-1] + 1]


def in_a_room(
    speech: Samples, random: Generator, pitch: float = 1.0, *, harsh: bool = False
) -> Samples:
    """With half a second before it and a second after, reverberation and noise.

    The usual room rings for 0.3 s, with white noise 15 to 30 dB down. A `harsh` one may ring twice
    as long, with noise of any colour from 5 dB down, through a microphone of any tone.
    """
    dry = np.pad(resampled(speech, int(RATE * pitch)), (RATE // 2, RATE))
    size = 1 << len(dry).bit_length()
    ringing = int(RATE * (random.uniform(0.1, 0.6) if harsh else 0.3))
    response = random.normal(0, random.uniform(0, 0.05) if harsh else 0.02, ringing)
    response *= 1000 ** -np.linspace(0, 1, ringing)
    response[0] = 1
    spectrum = np.fft.rfft(dry, size) * np.fft.rfft(response, size)
    noise = random.normal(0, 1, len(dry))
    if harsh:
        hertz = np.fft.rfftfreq(size, 1 / RATE)
        spectrum *= 10 ** np.interp(hertz, [0, 300, 1000, 3000, 8000], random.normal(0, 0.25, 5))
        spectrum /= 1 + (hertz / random.uniform(3500, 12000)) ** 12
        coloured = np.fft.rfft(noise, size) / (hertz + 50) ** random.uniform(0, 1)
        noise = np.fft.irfft(coloured)[: len(dry)]
    wet = np.fft.irfft(spectrum)[: len(dry)]
    below = random.uniform(5, 40) if harsh else random.uniform(15, 30)
    wet += noise / noise.std() * wet[RATE // 2 : -RATE].std() * 10 ** (-below / 20)
    return np.asarray(wet / np.abs(wet).max() * random.uniform(0.1, 0.6), np.float32)
