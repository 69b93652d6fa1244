"""A thin hold on llama.cpp's C interface.

The library's `Llama` class can't be interrupted within a prompt, and keeps a batch of logits
that takes hundreds of megabytes.
"""

import ctypes
import os
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp as lib
import numpy as np
import psutil
from numpy.typing import NDArray

from lumen_common import Cancelled, never
from lumen_models._errors import ModelError
from lumen_models.runtime.free_cores import allowed_cores

_LOG_LEVEL_ERROR = 4
_ABORTED = 2
_NO_CALLBACK = lib.ggml_abort_callback()
_complaints: deque[str] = deque(maxlen=8)


@lib.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_complaints(level: int, text: bytes, _: object) -> None:
    if level == _LOG_LEVEL_ERROR:
        _complaints.append(text.decode(errors="replace").strip())


lib.llama_log_set(_keep_complaints, ctypes.c_void_p(0))
lib.llama_backend_init()


def last_complaint() -> str:
    """The first error since this was last asked, which names the cause best."""
    first = _complaints[0].rpartition(": ")[2] if _complaints else "no reason was given"
    _complaints.clear()
    return first


def usable_cores() -> int:
    return min(len(allowed_cores()), psutil.cpu_count(logical=False) or 1, 8)


def _built_with_amx() -> bool:
    """GCC 12 miscompiles llama.cpp's kernels for Intel's AMX, and they crash the process."""
    return b"AMX_INT8 = 1" in lib.llama_print_system_info()


class Llama:
    """One loaded GGUF file with one context."""

    def __init__(self, path: Path, *, mapped: bool, **context_options: int) -> None:
        _complaints.clear()
        options = lib.llama_model_default_params()
        options.load_mode = lib.LLAMA_LOAD_MODE_MMAP if mapped else lib.LLAMA_LOAD_MODE_NONE
        # Only repacked weights reach those kernels. pip does not read our flags that omit them.
        options.use_extra_bufts = not _built_with_amx()
        self.model: Any = lib.llama_model_load_from_file(os.fsencode(path), options)
        if not self.model:
            raise ModelError(
                f"{path} is not a usable model: {last_complaint()}. "
                "Remove it with `lumen models remove`, or choose another with --model."
            )
        self.vocabulary: Any = lib.llama_model_get_vocab(self.model)
        self.context: Any = None
        self._path = path
        try:
            self.open_context(**context_options)
        except ModelError:
            self.close()
            raise

    def open_context(self, **options: int) -> None:
        """In place of the one before."""
        self._close_context()
        settings = lib.llama_context_default_params()
        for name, value in options.items():
            setattr(settings, name, value)
        self.context = lib.llama_init_from_model(self.model, settings)
        if not self.context:
            raise ModelError(
                f"Can't run {self._path}: {last_complaint()}. "
                "Try a smaller context, or remove [tuning] from the settings."
            )
        self.memory: Any = lib.llama_get_memory(self.context)
        self._batch = lib.llama_batch_init(settings.n_batch, 0, 1)

    def close(self) -> None:
        self._close_context()
        if self.model:
            lib.llama_model_free(self.model)
            self.model = None

    def _close_context(self) -> None:
        if self.context:
            lib.llama_batch_free(self._batch)
            lib.llama_free(self.context)
            self.context = None

    def tokenize(self, text: str, *, markup: bool = False, framed: bool = False) -> list[int]:
        """Only with `markup` can the text hold control tokens, such as `<|im_end|>`."""
        data = text.encode(errors="replace")
        room = 2 * len(data) + 8
        while True:
            tokens = (lib.llama_token * room)()
            count = lib.llama_tokenize(
                self.vocabulary, data, len(data), tokens, room, framed, markup
            )
            if count >= 0:
                return list(tokens[:count])
            room = -count

    def piece(self, token: int, *, markup: bool = False) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        length = lib.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, markup)
        return buffer.raw[: max(length, 0)]

    def state_size(self, sequence: int) -> int:
        return int(lib.llama_state_seq_get_size(self.context, sequence))

    def state(self, sequence: int) -> bytes:
        buffer = (ctypes.c_uint8 * self.state_size(sequence))()
        length = lib.llama_state_seq_get_data(self.context, buffer, len(buffer), sequence)
        return bytes(memoryview(buffer)[:length])

    def set_state(self, state: bytes) -> bool:
        """llama.cpp trusts these bytes, and may abort the process if they are not its own."""
        start: Any = ctypes.cast(ctypes.c_char_p(state), ctypes.POINTER(ctypes.c_uint8))
        return bool(lib.llama_state_seq_set_data(self.context, start, len(state), 0))

    def token_states(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """An encoder's last layer, from the word vectors. Both have a row for each token."""
        vectors = np.ascontiguousarray(vectors, np.float32)
        start = vectors.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
        # llama.cpp fills in the positions, and an embedding context outputs every token.
        if lib.llama_encode(self.context, lib.llama_batch(n_tokens=len(vectors), embd=start)):
            raise ModelError(f"The model failed: {last_complaint()}. Restart Echo.")
        states = lib.llama_get_embeddings(self.context)
        return np.array(np.ctypeslib.as_array(states, vectors.shape))

    def decode(
        self,
        sequences: Sequence[Sequence[int]],
        start: int = 0,
        *,
        output: bool,
        cancelled: Cancelled = never,
    ) -> bool:
        """Reads each sequence from position `start`, with an output for its last token.

        `cancelled` is asked after each operation of each layer. False if it cut the batch short.
        """
        batch, row = self._batch, 0
        for number, tokens in enumerate(sequences):
            for position, token in enumerate(tokens, start):
                batch.token[row], batch.pos[row], batch.logits[row] = token, position, False
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, number
                row += 1
            batch.logits[row - 1] = output
        batch.n_tokens = row
        run = lib.llama_decode if self.memory else lib.llama_encode
        callback: Any = _NO_CALLBACK
        if cancelled is not never:
            callback = lib.ggml_abort_callback(lambda _: cancelled())
        lib.llama_set_abort_callback(self.context, callback, ctypes.c_void_p(0))
        status = run(self.context, batch)
        if status == _ABORTED:
            _complaints.clear()
        elif status:
            raise ModelError(f"The model failed: {last_complaint()}. Restart Echo.")
        return not status
