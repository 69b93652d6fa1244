"""The chat model's speed beside a busy program, with and without leaving it a core."""

import argparse
import subprocess
import sys
import time
from contextlib import closing, nullcontext
from unittest.mock import patch

from lumen_models.catalogue import locate
from lumen_models.chat import LocalChat, Message
from lumen_models.runtime import Load

ASKING = [
    Message("system", "You are a patient teacher, who explains things at length and in order."),
    Message("user", "Please tell me how a sailing boat can make its way against the wind."),
]


def measure(model: LocalChat) -> str:
    model.wipe()
    start = time.perf_counter()
    stamps = [time.perf_counter() for _ in model.reply(ASKING, max_tokens=16)]
    reading = model.measure(ASKING) / (stamps[0] - start)
    decoding = (len(stamps) - 1) / (stamps[-1] - stamps[0])
    return f"reads {reading:.1f} and decodes {decoding:.1f} tokens a second"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    with closing(LocalChat(locate(parser.parse_args().model, "chat")[0])) as model:
        print(f"Alone: {measure(model)}", flush=True)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                for label, choice in (
                    ("leaving it a core", nullcontext()),
                    ("on every core", patch.object(Load, "free_cores", return_value=64)),
                ):
                    with choice:
                        print(f"Beside a busy program, {label}: {measure(model)}", flush=True)
            finally:
                busy.kill()


if __name__ == "__main__":
    main()
