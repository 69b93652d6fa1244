"""Records the OLED during a real conversation, as a GIF.

The typed lines are scripted. The replies are Echo's own, and the frames are decoded from the
display driver's bytes. Echo is restarted before the last lines. A wait is cut to a few seconds.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageOps

from lumen_device.companion.console import Console
from lumen_device.mocks.bench import running_on
from lumen_device.mocks.board import MockBoard

# Tab switches to pinyin and back.
BEFORE_RESTART = ("My sister Wren keeps bees.", "\t12chengyi212dengyuduoshao?\t")
AFTER_RESTART = ("What is my sister called?",)
FRAME_S, LONGEST_WAIT_S, PATIENCE_S = 0.1, 1.5, 600
SCALE, BORDER = 3, 12
DARK, LIGHT = (8, 12, 20), (150, 225, 255)


class Camera:
    def __init__(self, board: MockBoard) -> None:
        self.board = board
        self.frames: list[Image.Image] = []

    def film(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME_S)):
            time.sleep(FRAME_S)
            self.frames.append(self.board.oled.image())

    def film_until(self, done: Callable[[], bool], keep_s: float = PATIENCE_S) -> None:
        kept, deadline = len(self.frames) + round(keep_s / FRAME_S), time.monotonic() + PATIENCE_S
        while not done():
            if time.monotonic() > deadline:
                raise SystemExit("Echo stopped responding.")
            self.film(FRAME_S)
        del self.frames[kept:]

    def save(self, path: Path) -> None:
        pictures = []
        for frame in self.frames:
            large = frame.resize((frame.width * SCALE, frame.height * SCALE))
            picture = ImageOps.expand(large, BORDER).convert("L").point([0] + [1] * 255)
            picture.putpalette([*DARK, *LIGHT])
            pictures.append(picture)
        pictures[0].save(
            path, save_all=True, append_images=pictures[1:], duration=1000 * FRAME_S, loop=0
        )


def converse(camera: Camera, console: Console, lines: tuple[str, ...]) -> None:
    keyboard = camera.board.keyboard
    camera.film_until(lambda: console.ready, LONGEST_WAIT_S)
    camera.film(2)
    for line in lines:
        camera.film_until(lambda: not console.scrolling)
        camera.film(1)
        for character in line:
            keyboard.press("pinyin") if character == "\t" else keyboard.type(character)
            camera.film(FRAME_S)
        camera.film(0.4)
        keyboard.press("enter")
        camera.film(0.3)
        camera.film_until(lambda: console.writing or not console.busy, LONGEST_WAIT_S)
        camera.film_until(lambda: not console.busy and not console.scrolling)
        camera.film(1.5)
    camera.film(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--out", type=Path, default=Path("docs/images/conversation.gif"))
    options = parser.parse_args()

    camera = Camera(MockBoard())
    with tempfile.TemporaryDirectory() as home:
        for lines in (BEFORE_RESTART, AFTER_RESTART):
            with running_on(camera.board, Path(home), options.model) as companion:
                converse(camera, companion.console, lines)
    camera.save(options.out)
    print(
        f"{options.out}: {len(camera.frames) * FRAME_S:.0f} s, {options.out.stat().st_size} bytes"
    )


if __name__ == "__main__":
    main()
