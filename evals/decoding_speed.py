"""Echo's rate of decoding with the screen and the microphone on, beside bare llama-cpp-python's.

The bare library gets the same file, cores and prompts. A machine's speed drifts by more than the
difference, so the two take turns every few tokens, and Echo's process is frozen while it waits.
"""

import multiprocessing
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from multiprocessing.connection import Connection
from statistics import quantiles
from typing import Any
from unittest.mock import patch

import psutil
from llama_cpp import Llama
from support.timed_companion import LONG_REQUESTS, model_parser, new_home, settled_companion

from lumen_models.catalogue import locate, tell_stderr
from lumen_models.chat import Message
from lumen_models.runtime import Load, usable_cores

LEAST_SHARE = 0.95
TOKENS_A_TURN = 8  # and one before them, untimed, while the process gets going again


def run_echo(choice: str, tokens: int, line: Connection) -> None:
    """Sends the prompt and the seconds of each turn, and waits to be let on."""

    def timed_reply(messages: Sequence[Message], **options: Any) -> Generator[str, None, None]:
        moments, options["max_tokens"] = [], tokens
        with closing(reply(messages, **options)) as pieces:
            for piece in pieces:
                moments.append(time.perf_counter())
                yield piece
                if len(moments) > TOKENS_A_TURN:
                    line.send((model.render(messages), moments[-1] - moments[0]))
                    line.recv()
                    moments.clear()
                    # Or Echo would leave a core to the bare side, which it saw at work.
                    vars(model).update(_load=Load())

    with new_home() as home, settled_companion(home, choice) as echo:
        model = echo.mind.window.model
        reply = model.reply
        with patch.object(model, "reply", timed_reply):
            for request in LONG_REQUESTS:
                echo.send(request)
                echo.reply()
                echo.settle()


def time_turn(tokens: Iterator[int]) -> float:
    moments = [time.perf_counter() for _ in islice(tokens, TOKENS_A_TURN + 1)]
    return moments[-1] - moments[0]


def compare(choice: str, tokens: int) -> list[tuple[float, float]]:
    """The seconds of each turn: Echo's, and the bare library's."""
    path, threads = str(locate(choice, "chat", tell_stderr)[0]), usable_cores()
    llama = Llama(path, n_ctx=2048, n_threads=threads, n_threads_batch=threads, verbose=False)
    line, its_line = multiprocessing.Pipe()
    echo = multiprocessing.get_context("spawn").Process(
        target=run_echo, args=(choice, tokens, its_line), daemon=True
    )
    echo.start()
    its_line.close()
    pairs, replies = [], dict[str, Iterator[int]]()
    with closing(llama), suppress(EOFError):
        while True:
            prompt, seconds = line.recv()
            if prompt not in replies:
                replies[prompt] = llama.generate(
                    llama.tokenize(prompt.encode(), False, True), temp=0
                )
            psutil.Process(echo.pid).suspend()
            try:
                pairs.append((seconds, time_turn(replies[prompt])))
            finally:
                psutil.Process(echo.pid).resume()
            line.send(None)
    echo.join()
    if echo.exitcode or len(pairs) < 2:
        sys.exit("Echo wrote too little to time.")
    return pairs


def main() -> None:
    parser = model_parser(__doc__)
    parser.add_argument("--tokens", type=int, default=72, help="the most in each of three replies")
    parser.add_argument("--rounds", type=int, default=3, help="each loads both sides anew")
    options = parser.parse_args()

    pairs = []
    for _ in range(max(options.rounds, 1)):
        pairs += (turns := compare(options.model, options.tokens))
        echo, bare = (TOKENS_A_TURN * len(turns) / sum(side) for side in zip(*turns, strict=True))
        print(f"Echo {echo:.2f} tokens a second, bare {bare:.2f}", flush=True)
    low, share, high = quantiles(bare / echo for echo, bare in pairs)
    print(
        f"Echo decodes at {share:.1%} of the bare rate: the median of {len(pairs)} turns, "
        f"half of them from {low:.0%} to {high:.0%}"
    )
    sys.exit(share < LEAST_SHARE)


if __name__ == "__main__":
    main()
