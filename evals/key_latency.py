"""Times a key from the keyboard to the OLED's pixels, while the model writes a reply."""

import random
import statistics
import sys
import time
from itertools import cycle

from PIL import Image
from support.timed_companion import (
    LONG_REQUESTS,
    TimedCompanion,
    model_parser,
    new_home,
    settled_companion,
)

from lumen_device.screen import text_width
from lumen_device.screen.glyphs import LINE_HEIGHT, write

LIMIT_MS = 50
# Where the first letter of the input line is, clear of the blinking cursor on its left.
LETTER_AT = (1 + text_width(">") + 3, 51)


def shows_letter(echo: TimedCompanion, letter: str) -> bool:
    wanted = Image.new("1", (text_width(letter), LINE_HEIGHT))
    write(wanted, 0, 0, letter)
    x, y = LETTER_AT
    seen = echo.board.oled.image().crop((x, y, x + wanted.width, y + LINE_HEIGHT))
    return seen.tobytes() == wanted.tobytes()


def time_one_key(echo: TimedCompanion) -> float | None:
    """In milliseconds, or None if the reply ended meanwhile."""
    started = time.perf_counter()
    echo.board.keyboard.type("W")
    echo.wait_for(lambda: shows_letter(echo, "W"), step_s=0.001)
    elapsed_ms, was_busy = 1000 * (time.perf_counter() - started), echo.console.busy
    echo.board.keyboard.press("backspace")
    echo.wait_for(lambda: not shows_letter(echo, "W"), step_s=0.01)
    return elapsed_ms if was_busy else None


def main() -> None:
    parser = model_parser(__doc__)
    parser.add_argument("--keys", type=int, default=100)
    options = parser.parse_args()

    pauses, requests, times = random.Random(0), cycle(LONG_REQUESTS), list[float]()
    with new_home() as home, settled_companion(home, options.model) as echo:
        while len(times) < options.keys:
            if not echo.console.busy:
                echo.send(next(requests))
                echo.wait_for(lambda: echo.console.busy)
            time.sleep(pauses.uniform(0.05, 0.2))
            if (elapsed_ms := time_one_key(echo)) is not None:
                times.append(elapsed_ms)
    median, slow = statistics.quantiles(times, n=20, method="inclusive")[9::9]
    print(
        f"key to screen, {len(times)} keys, {options.model} busy: median "
        f"{median:.0f} ms, 95th percentile {slow:.0f} ms, worst {max(times):.0f} ms"
    )
    sys.exit(slow > LIMIT_MS)


if __name__ == "__main__":
    main()
