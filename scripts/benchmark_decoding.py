"""Echo's rate of decoding with the screen and the microphone on, beside bare llama-cpp-python's.

The bare library gets the same file, cores, prompts and number of tokens, once Echo has stopped.
"""

import sys
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median
from typing import Any
from unittest.mock import patch

from llama_cpp import Llama
from timed_companion import LONG_REQUESTS, model_parser, new_home, settled_companion

from lumen_models._chat import Message
from lumen_models._fetch import locate, tell_stderr
from lumen_models._llama import usable_cores

LEAST_SHARE = 0.95


@dataclass
class Run:
    prompt: str
    moments: list[float] = field(default_factory=list)  # of each token

    @property
    def rate(self) -> float:
        return (len(self.moments) - 1) / (self.moments[-1] - self.moments[0])


def in_echo(choice: str, tokens: int) -> list[Run]:
    runs: list[Run] = []

    def timed_reply(messages: Sequence[Message], **options: Any) -> Generator[str, None, None]:
        runs.append(run := Run(model.render(messages)))
        options["max_tokens"] = tokens
        with closing(reply(messages, **options)) as pieces:
            for piece in pieces:
                run.moments.append(time.perf_counter())
                yield piece

    with new_home() as home, settled_companion(home, choice) as echo:
        model = echo.mind.window.model
        reply = model.reply
        with patch.object(model, "reply", timed_reply):
            for request in LONG_REQUESTS:
                echo.send(request)
                echo.reply()
                echo.settle()
    return runs


def bare(llama: Llama, like: Run) -> Run:
    run = Run(like.prompt)
    for _ in llama.generate(llama.tokenize(run.prompt.encode(), False, True), temp=0):
        run.moments.append(time.perf_counter())
        if len(run.moments) == len(like.moments):
            break
    return run


def main() -> None:
    parser = model_parser(__doc__)
    parser.add_argument("--tokens", type=int, default=64, help="the most in each of three replies")
    parser.add_argument("--rounds", type=int, default=3, help="the two sides take turns")
    options = parser.parse_args()

    path, threads = str(locate(options.model, "chat", tell_stderr)[0]), usable_cores()
    pairs = []
    for _ in range(max(options.rounds, 1)):
        ours = in_echo(options.model, options.tokens)
        llama = Llama(path, n_ctx=2048, n_threads=threads, n_threads_batch=threads, verbose=False)
        with closing(llama):
            pairs += [(run, bare(llama, run)) for run in ours]
    for echo, plain in pairs:
        print(f"{len(echo.moments)} tokens: Echo {echo.rate:.2f} a second, bare {plain.rate:.2f}")
    share = median(echo.rate / plain.rate for echo, plain in pairs)
    print(f"Echo decodes at {share:.1%} of the bare rate")
    sys.exit(share < LEAST_SHARE)


if __name__ == "__main__":
    main()
