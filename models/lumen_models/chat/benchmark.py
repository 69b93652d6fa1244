"""Finds the quickest way to run a chat model on this machine, one setting at a time."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

import llama_cpp as lib

from lumen_common.settings import Tuning
from lumen_models._errors import ModelError
from lumen_models.chat.local_chat import context_options
from lumen_models.runtime import Llama, usable_cores

_CONTEXT = 512
PROMPT_TOKENS = 384  # cached while the types of cache are timed, since attention's cost grows
_BATCHES = (8, 16, 32, 64)
_CACHES: tuple[tuple[Literal["f16", "q8_0"], bool], ...] = (
    ("f16", False),
    ("f16", True),
    ("q8_0", True),
)
_TURN_READ, _TURN_DECODED = 64, 12  # the tokens up to the end of a usual reply's first sentence
_WORTH_A_CHANGE = 1.05
_TRIES = 4


@dataclass(frozen=True)
class Speed:
    """In tokens a second."""

    read: float
    decode: float

    @property
    def turn_s(self) -> float:
        return _TURN_READ / self.read + _TURN_DECODED / self.decode


Report = Callable[[str, Speed], None]
Choice = TypeVar("Choice")


def tune(path: Path, report: Report) -> Tuning:
    cores = usable_cores()
    best = Tuning(path.stem, cores, cores)
    with closing(_load(path, best)) as llama:
        counts = [count for count in (1, 2, 3, 4, 6) if count < cores] + [cores]
        speeds = {}
        for count in counts:
            speeds[count] = _time(llama, replace(best, read_threads=count, decode_threads=count))
            report(f"{count} thread{'s' * (count > 1)}", speeds[count])
        best = replace(
            best,
            read_threads=_first_good(counts, lambda count: speeds[count].read),
            decode_threads=_first_good(counts, lambda count: speeds[count].decode),
        )
        for batch in _BATCHES:
            speeds[batch] = _time(llama, replace(best, batch=batch))
            report(f"batches of {batch}", speeds[batch])
        best = replace(best, batch=_first_good(_BATCHES, lambda batch: speeds[batch].read))
        caches = {}
        for cache, flash in _CACHES:
            tuning = replace(best, cache=cache, flash_attention=flash)
            try:
                caches[tuning] = _time(llama, tuning, PROMPT_TOKENS)
            except ModelError:  # not every model's cache can be quantized
                if caches:
                    continue
                raise
            report(f"{cache} cache{', flash attention' * flash}", caches[tuning])
        return _first_good(list(caches), lambda tuning: 1 / caches[tuning].turn_s)


def quickest(paths: Sequence[Path], report: Report) -> Path:
    """The first of these models, unless another is clearly quicker."""
    speeds = {}
    for path in paths:
        with closing(_load(path, Tuning())) as llama:
            speeds[path] = _time(llama, Tuning())
        report(path.stem, speeds[path])
    return _first_good(paths, lambda path: 1 / speeds[path].turn_s)


def _first_good(candidates: Sequence[Choice], rate: Callable[[Choice], float]) -> Choice:
    """They come in order of preference: fewer threads, shorter batches, more exact numbers."""
    best = max(map(rate, candidates))
    return next(choice for choice in candidates if rate(choice) * _WORTH_A_CHANGE >= best)


def _load(path: Path, tuning: Tuning) -> Llama:
    llama = Llama(path, mapped=False, **context_options(tuning, _CONTEXT))
    if not llama.memory:
        llama.close()
        raise ModelError(f"{path} is no chat model. See `lumen models`.")
    return llama


def _time(llama: Llama, tuning: Tuning, cached: int = 0) -> Speed:
    llama.open_context(**context_options(tuning, _CONTEXT))
    position = 0

    def rate(count: int) -> float:
        nonlocal position
        start = time.perf_counter()
        tokens = range(100 + position, 100 + position + count)  # any cost the same
        llama.decode([tokens], position, output=count == 1)
        lib.llama_synchronize(llama.context)
        position += count
        return count / (time.perf_counter() - start)

    rate(1)  # the first run touches the buffers
    while position < cached - 2 * tuning.batch:
        rate(tuning.batch)
    # Other work can only slow a try down, so the best is the truest.
    read = max(rate(tuning.batch) for _ in range(2 if tuning.batch > 32 else _TRIES))
    return Speed(read, max(rate(1) for _ in range(2 * _TRIES + 1)))
