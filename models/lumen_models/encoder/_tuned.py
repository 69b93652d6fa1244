"""Runs an encoder that we trained, through llama.cpp."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lumen_common.home import move
from lumen_models._errors import ModelError
from lumen_models.catalogue import Listing, Tell, fetch, listing, models_folder, tell_stderr
from lumen_models.encoder._tokens import TOKENIZER
from lumen_models.encoder._words import WordTable

MAX_TOKENS = 160
WEIGHTS = Path(__file__).with_name("weights")

Scores = Mapping[str, NDArray[np.float32]]  # each head's outputs, a row for each token


class Encoder:
    """`name` is `turn` or `pair`. Threads may share it, and `copies` of them run at once."""

    def __init__(self, name: str, tell: Tell = tell_stderr, *, copies: int = 1) -> None:
        import llama_cpp

        from lumen_models.runtime import Llama, usable_cores

        with np.load(WEIGHTS / f"{name}.npz") as saved:
            self.extras: dict[str, NDArray[Any]] = {
                key: saved[key] for key in saved.files if not key.startswith("blk.")
            }
        names = {key.split(".")[1] for key in self.extras if key.startswith("head.")}
        self._heads = {name: self._head(name) for name in names}
        self._hidden = self._heads.pop("hidden")
        layers, words = _built(name, str(self.extras["base"]), self._hidden[0], tell)
        self._words = WordTable(words, width=len(self._hidden[0]))
        self._idle = SimpleQueue[Llama]()
        for _ in range(min(copies, usable_cores())):
            llama = Llama(
                layers,
                mapped=False,  # mapped, the weights that llama.cpp repacks would be resident twice
                embeddings=True,
                pooling_type=llama_cpp.LLAMA_POOLING_TYPE_NONE,
                n_ctx=MAX_TOKENS,
                n_batch=MAX_TOKENS,
                n_ubatch=MAX_TOKENS,
                n_threads=1,  # two threads on one short text are slower than one
                n_threads_batch=1,
            )
            self._idle.put(llama)

    def scores(self, ids: Sequence[int]) -> Scores:
        llama = self._idle.get()
        try:
            states = llama.token_states(self._words.vectors(ids))
        finally:
            self._idle.put(llama)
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


def _built(name: str, base: str, signature: NDArray[np.float32], tell: Tell) -> tuple[Path, Path]:
    """The layers and the words of the base with our changes in it, made on first use.

    New weights need no new download.
    """
    stem = f"{name}-{hashlib.sha256(signature.tobytes()).hexdigest()[:12]}"
    paths = models_folder() / f"{stem}-layers.gguf", models_folder() / f"{stem}-words.bin"
    if all(path.exists() for path in paths):
        return paths
    from filelock import FileLock

    from lumen_models.encoder._merge import merge

    source = fetch(listing(base), tell)
    try:
        with FileLock(models_folder() / ".partial" / f"{name}.lock"):
            if not all(path.exists() for path in paths):
                tell(f"Preparing the {name} reader. This happens once, and takes up to a minute.")
                unfinished = [models_folder() / ".partial" / path.name for path in paths]
                merge(source, WEIGHTS / f"{name}.npz", *unfinished)
                for older in models_folder().glob(f"{name}-{'[0-9a-f]' * 12}[.-]*"):
                    older.unlink()
                for made, path in zip(unfinished, paths, strict=True):
                    move(made, path)
    except OSError as error:
        raise ModelError(
            f"Can't write {paths[0]}: {error.strerror or error}. "
            "Make room there, or set LUMEN_MODELS to another folder."
        ) from error
    return paths
