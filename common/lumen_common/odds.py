"""From scores to chances."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def softmax(scores: ArrayLike) -> NDArray[Any]:
    """Along the last axis."""
    raised = np.exp(scores - np.max(scores, -1, keepdims=True, initial=-np.inf))
    return np.asarray(raised / raised.sum(-1, keepdims=True))
