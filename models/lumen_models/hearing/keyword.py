"""Our keyword model: a small network that finds "Hey Echo" in the states of Whisper's encoder.

`models/training/wake/` has its recipe.
"""

from pathlib import Path

import numpy as np

from lumen_models.hearing.interface import States

_DILATIONS = (1, 1, 2, 3, 1)
_SKIPPING = 0.1  # what it costs, in likeness, to match a sound that is said more slowly


class Keyword:
    PHRASE, RECOGNIZER = "hey echo", "whisper-base"
    STEP = 640  # samples to a row of `features`

    def __init__(self) -> None:
        with np.load(Path(__file__).with_suffix(".npz")) as file:
            self._weights = {name: array.astype(np.float32) for name, array in file.items()}

    def features(self, states: States) -> States:
        """The states in pairs, less what all speech has at that place in the window."""
        pairs = states.reshape(len(states) // 2, 2, -1).mean(1)
        return np.asarray((pairs - self._weights["mean"]) / self._weights["scale"], np.float32)

    def odds(self, features: States) -> float:
        """The log-odds that the phrase is in them: the mean of a few networks' best moments."""
        hidden = features
        for layer, dilation in enumerate(_DILATIONS):
            kernel, bias = (self._weights[f"{layer}.{name}"] for name in ("weight", "bias"))
            hidden = _convolved(hidden.clip(0) if layer else hidden, kernel, dilation) + bias
        return float(hidden.max(0).mean())


def _convolved(rows: States, kernel: States, dilation: int) -> States:
    """As torch's Conv1d does, in groups, and with padding that keeps the length."""
    _, width, taps = kernel.shape
    groups, margin = rows.shape[1] // width, taps // 2 * dilation
    padded = np.pad(rows, ((margin, margin), (0, 0)))
    shifted = np.stack([padded[tap * dilation :][: len(rows)] for tap in range(taps)], axis=2)
    given = shifted.reshape(len(rows), groups, -1).swapaxes(0, 1)
    return np.hstack([*given @ kernel.reshape(groups, -1, width * taps).swapaxes(1, 2)])


def likeness(sample: States, features: States) -> float:
    """The mean cosine between the sample and the stretch most like it, by dynamic time warping."""
    one, other = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (sample, features))
    best, *later = one @ other.T
    for cosines in later:
        before = np.concatenate([[-np.inf] * 2, best])
        best = cosines + np.max([before[2:], before[1:-1], before[:-2] - _SKIPPING], axis=0)
    return float(best.max() / len(sample))
