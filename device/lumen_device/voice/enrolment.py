"""How the owner says the wake phrase: the keyword model's features of three tries, and no sound."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from lumen_common.errors import InputError, explained
from lumen_common.home import write_privately
from lumen_device.voice.listener import frames
from lumen_device.voice.wake import LEAD_IN
from lumen_models.hearing import (
    FRAME,
    Keyword,
    Recognizer,
    Samples,
    SpeechDetector,
    States,
    likeness,
)

ENROLMENT, TRIES = "wake.npz", 3
_SHORTEST, _LONGEST, _PAUSE = frames(0.3), frames(1.65), frames(0.7)
_NOTICED_LATE = frames(0.06)
_ALIKE = 0.35  # two tries at the same words by one voice are more so


def read_enrolment(home: Path) -> list[States]:
    if not (path := home / ENROLMENT).exists():
        return []
    try:
        with explained(path), np.load(path) as file:
            return [sample.astype(np.float32) for sample in file.values()]
    except (ValueError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged. Run `lumen wake enrol` again.") from None


def enrol(home: Path, samples: Sequence[States]) -> None:
    if min(likeness(*pair) for pair in permutations(samples, 2)) < _ALIKE:
        raise InputError("The tries are not alike. Say only the wake phrase, in a quiet room.")
    content = io.BytesIO()
    np.savez(content, *(sample.astype(np.float16) for sample in samples))
    write_privately(home / ENROLMENT, content.getvalue())


def sample_of(sound: Iterable[Samples], recognizer: Recognizer, keyword: Keyword) -> States:
    """Of the first speech in these frames. It takes no more of them than it needs."""
    detector, heard, voiced = SpeechDetector(), [np.zeros(FRAME, np.float32)] * LEAD_IN, []
    for at, frame in enumerate(sound):
        heard.append(frame)
        if detector(frame) > 0.5:
            voiced.append(at)
        if voiced and (at - voiced[-1] >= _PAUSE or voiced[-1] - voiced[0] > _LONGEST):
            if len(voiced) >= _SHORTEST:
                break
            voiced = []
    if len(voiced) < _SHORTEST:
        raise InputError("I heard no speech. `lumen doctor` tests the microphone.")
    if (length := voiced[-1] - voiced[0]) > _LONGEST:
        raise InputError("That was too long. Say only the wake phrase.")
    states = recognizer.states(np.concatenate(heard[voiced[0] :]))
    assert states is not None  # a recognizer with a keyword model has an encoder
    first, last = (n * FRAME // keyword.STEP for n in (LEAD_IN - _NOTICED_LATE, LEAD_IN + length))
    return keyword.features(states)[first:last]
