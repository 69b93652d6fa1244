"""`lumen wake enrol`: takes the owner's three tries, from the microphone or from files."""

import queue
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from lumen_common.errors import InputError
from lumen_common.settings import VoiceSettings
from lumen_device.voice.enrolment import TRIES, enrol, sample_of
from lumen_device.voice.listener import split_frames
from lumen_device.voice.loading import load_keyword, load_recognizer
from lumen_device.voice.playback import Playback
from lumen_device.voice.sound_card import SoundCard
from lumen_device.voice.wav import read_wav
from lumen_models.catalogue import Tell
from lumen_models.hearing import FRAME, RATE, Keyword, Resampler, Samples

_PATIENCE_S = 15


def enrol_owner(home: Path, recordings: Sequence[Path], tell: Tell) -> None:
    if len(recordings) not in (0, TRIES):
        raise InputError(f"Give {TRIES} recordings, or none to speak to the microphone.")
    settings = VoiceSettings.load(home)
    recognizer = load_recognizer(settings, tell)
    if not (keyword := load_keyword(settings.wake_phrase, recognizer)):
        raise InputError(
            f'Only "{Keyword.PHRASE.title()}" can be enrolled, and only with {Keyword.RECOGNIZER} '
            "for hearing. Check `wake_phrase` and `hearing` under [voice] in settings.toml."
        )
    samples = []
    for number in range(TRIES):
        ask = partial(tell, f'Say "{settings.wake_phrase}" ({number + 1} of {TRIES}).')
        source = _from_file(recordings[number]) if recordings else _from_microphone(settings, ask)
        with closing(source):
            samples.append(sample_of(source, recognizer, keyword))
    enrol(home, samples)


def _from_file(path: Path) -> Generator[Samples, None, None]:
    sound = read_wav(path)
    level = min(0.5 / max(float(np.abs(sound).max(initial=0)), 1e-9), 30.0)
    yield from split_frames(np.pad(sound * level, FRAME))


def _from_microphone(
    settings: VoiceSettings, on_open: Callable[[], None]
) -> Generator[Samples, None, None]:
    blocks: queue.SimpleQueue[tuple[Samples, int]] = queue.SimpleQueue()
    resampler, sound = Resampler(), np.zeros(0, np.float32)
    with closing(SoundCard()) as card:
        card.attach(settings, lambda samples, rate, _: blocks.put((samples, rate)), Playback())
        card.mend(idle=True)
        if not card.hears:
            raise InputError(f"{card.microphone.trouble} If Echo is running, stop it first.")
        on_open()
        deadline = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline:
            try:
                sound = np.concatenate([sound, resampler(*blocks.get(timeout=FRAME / RATE))])
            except queue.Empty:
                continue
            whole = len(sound) - len(sound) % FRAME
            yield from sound[:whole].reshape(-1, FRAME)
            sound = sound[whole:]
