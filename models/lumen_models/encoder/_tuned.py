"""Runs an encoder that we trained, through llama.cpp."""

import hashlib
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lumen_models._errors import ModelError
from lumen_models.catalogue import Listing, Tell, fetch, listing, models_folder, tell_stderr
from lumen_models.encoder._tokens import TOKENIZER

MAX_TOKENS = 160
WEIGHTS = Path(__file__).with_name("weights")

Scores = Mapping[str, NDArray[np.float32]]  # each head's outputs, a row for each token


class Encoder:
    """`name` is `turn` or `pair`. Safe to share between threads."""

    def __init__(self, name: str, tell: Tell = tell_stderr) -> None:
        import llama_cpp

        from lumen_models.runtime import Llama

        with np.load(WEIGHTS / f"{name}.npz") as saved:
            self.extras: dict[str, NDArray[Any]] = {
                key: saved[key] for key in saved.files if not key.startswith("blk.")
            }
        names = {key.split(".")[1] for key in self.extras if key.startswith("head.")}
        self._heads = {name: self._head(name) for name in names}
        self._hidden = self._heads.pop("hidden")
        self._lock = threading.Lock()
        self._llama = Llama(
            _built(name, str(self.extras["base"]), self._hidden[0], tell),
            mapped=True,  # most of the file is the rows of words that are never seen
            embeddings=True,
            pooling_type=llama_cpp.LLAMA_POOLING_TYPE_NONE,
            n_ctx=MAX_TOKENS,
            n_batch=MAX_TOKENS,
            n_ubatch=MAX_TOKENS,
            n_threads=1,
            n_threads_batch=1,
        )

    def scores(self, ids: Sequence[int]) -> Scores:
        with self._lock:
            states = self._llama.token_states(ids)
        hidden = np.maximum(states @ self._hidden[0] + self._hidden[1], 0)
        features = np.concatenate([states, hidden], axis=1)
        return {name: features @ weight + bias for name, (weight, bias) in self._heads.items()}

    def _head(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Its weight and bias, scaled so that its outputs are calibrated log-odds."""
        temperature = float(self.extras.get(f"temperature.{name}", 1))
        weight, bias = (self.extras[f"head.{name}.{part}"] for part in ("weight", "bias"))
        return weight.T.astype(np.float32) / temperature, bias.astype(np.float32) / temperature


def made_from() -> list[Listing]:
    """The downloads that both encoders need."""
    names = [TOKENIZER]
    for path in sorted(WEIGHTS.glob("*.npz")):
        with np.load(path) as saved:
            names.append(str(saved["base"]))
    return [listing(name) for name in dict.fromkeys(names)]


def _built(name: str, base: str, signature: NDArray[np.float32], tell: Tell) -> Path:
    """The base with our changes in it, made on first use. New weights need no new download."""
    path = models_folder() / f"{name}-{hashlib.sha256(signature.tobytes()).hexdigest()[:12]}.gguf"
    if path.exists():
        return path
    from filelock import FileLock

    from lumen_models.encoder._merge import merge

    source = fetch(listing(base), tell)
    try:
        with FileLock(models_folder() / ".partial" / f"{name}.lock"):
            if not path.exists():
                tell(f"Preparing the {name} reader. This happens once, and takes up to a minute.")
                unfinished = models_folder() / ".partial" / path.name
                merge(source, WEIGHTS / f"{name}.npz", unfinished)
                for older in models_folder().glob(f"{name}-{'[0-9a-f]' * 12}.gguf"):
                    older.unlink()
                unfinished.replace(path)
    except OSError as error:
        raise ModelError(
            f"Can't write {path}: {error.strerror or error}. "
            "Make room there, or set LUMEN_MODELS to another folder."
        ) from error
    return path
