"""Whether Smart Turn would tell the end of an utterance better than Echo's pauses do.

In people's recordings it takes each end, and pauses after which the speaker went on. Each rule
gives the silence that it would wait for there. Nothing is timed.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor

from lumen_common.settings import VoiceSettings
from lumen_device.voice import read_wav
from lumen_device.voice.listener import BREATH, frames, split_frames
from lumen_device.voice.loading import load_recognizer
from lumen_device.voice.orders import patience
from lumen_models.catalogue import tell_stderr
from lumen_models.hearing import FRAME, RATE, Samples

WINDOW = 8 * RATE
THINKING_S = (0.5, 0.8, 1.2, 2.0)  # each pause is taken to last each of these


class SmartTurn:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options)
        self._spectrogram = FeatureExtractor()

    def is_over(self, sound: Samples) -> bool:
        sound = np.pad(sound, (WINDOW, 0))[-WINDOW:]
        features = self._spectrogram((sound - sound.mean()) / (sound.std() + 1e-7), padding=0)
        return bool(self._session.run(None, {"input_features": features[None]})[0].item() > 0.5)


def moments(folder: Path) -> Iterator[tuple[Samples, Samples]]:
    """Of each recording that has a pause: the sound up to that, and all of it."""
    paths, noise = sorted(folder.iterdir()), np.random.default_rng(0)
    for path in random.Random(0).sample(paths, len(paths)):
        rows = split_frames(read_wav(path))
        levels = rows.std(axis=1)
        loud = np.flatnonzero(levels > 0.05 * levels.max())
        before_a_pause = loud[:-1][np.diff(loud) > frames(0.16)]
        if late := [at for at in before_a_pause if at - loud[0] > frames(0.8)]:
            part, whole = (
                np.pad(rows[: at + 2].ravel(), BREATH * FRAME) for at in (late[0], loud[-1])
            )
            for sound in (part, whole):
                sound += noise.normal(0, 0.001, len(sound))
            yield part, whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of recordings, a remark each")
    parser.add_argument("weights", type=Path, help="Smart Turn v3's ONNX file")
    parser.add_argument("--recordings", type=int, default=40)
    options = parser.parse_args()
    recognizer, smart = load_recognizer(VoiceSettings(), tell_stderr), SmartTurn(options.weights)

    def waits(sound: Samples) -> dict[str, float]:
        take = recognizer.begin()
        take.feed(sound)
        today, over = patience(take.text()), smart.is_over(sound)
        return {
            "Echo's pauses": today,
            "Smart Turn: 0.6 s, or else 2.5 s": 0.6 if over else 2.5,
            "Smart Turn: 0.6 s, or else Echo's pauses": 0.6 if over else today,
            "Both: 0.6 s if they agree, or else 1 s, or 2.5 s": (
                today if today > 1 else 0.6 if over else 1.0
            ),
        }

    taken = zip(range(options.recordings), moments(options.speech), strict=False)
    found = [(waits(part), waits(whole)) for _, (part, whole) in taken]
    for rule in found[0][0]:
        wait = np.mean([at_the_end[rule] for _, at_the_end in found])
        cut = [sum(within[rule] <= pause for within, _ in found) for pause in THINKING_S]
        print(
            f"{rule}: waits {wait:.2f} s; of {len(found)}, cuts off {cut} in pauses of {THINKING_S}"
        )


if __name__ == "__main__":
    main()
