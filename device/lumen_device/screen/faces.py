"""Echo's face: large when it rests, and small beside the input line."""

from functools import cache

from PIL import Image, ImageDraw

from lumen_device.screen.view import Mood

SMALL_WIDTH = 15
LARGE_SIZE = (64, 34)

_EYES = {
    "open": ".##./####/####/####/.##.",
    "wide": ".##./#..#/#..#/#..#/#..#/.##.",
    "shut": "..../..../..../####",
    "happy": "..../.##./#..#/#..#",
    "left": "##../##../##..",
    "right": "..##/..##/..##",
}
_MOUTHS = {
    "smile": "#...#/.###.",
    "grin": "#####/#...#/.###.",
    "flat": "...../.###.",
    "round": ".###./#...#/.###.",
    "small": "..#../.#.#./..#..",
}
_SPARKLES = ("...../..#../.###./..#..", "..#../..#../##.##/..#../..#..")
_MUTED = (
    "..###......../..###......../..###...#...#/..###....#.#./#.###.#...#../"
    "#.....#..#.#./.#####..#...#/...#........./..###........"
)


@cache
def _sprite(art: str) -> Image.Image:
    rows = art.split("/")
    dots = bytes(255 * (dot == "#") for dot in "".join(rows))
    return Image.frombytes("L", (len(rows[0]), len(rows)), dots).convert("1")


def muted_icon() -> Image.Image:
    return _sprite(_MUTED)


def _blinks(beat: int) -> bool:
    return beat % 53 in (14, 33, 35)  # uneven, as a living thing's are


def small_face(mood: Mood, beat: int) -> Image.Image:
    eyes, mouth = {
        "waking": ("shut", "small" if beat // 3 % 2 else "flat"),
        "sleepy": ("shut", "flat"),
        "idle": ("shut" if _blinks(beat) else "open", "smile"),
        "listening": ("wide", "smile"),
        "thinking": ("left" if beat // 3 % 2 else "right", "flat"),
        "speaking": ("open", ("round", "flat", "grin", "small")[beat % 4]),
        "remembering": ("happy", "grin"),
        "ringing": ("wide", "round"),
    }[mood]
    face = Image.new("1", (SMALL_WIDTH, 11))
    face.paste(_sprite(_EYES[eyes]), (1, 1))
    face.paste(_sprite(_EYES[eyes]), (10, 1))
    face.paste(_sprite(_MOUTHS[mouth]), (5, 8))
    return face


def sparkle(beat: int) -> Image.Image:
    return _sprite(_SPARKLES[beat % 2])


def large_face(mood: Mood, beat: int) -> Image.Image:
    face = Image.new("1", LARGE_SIZE)
    pen = ImageDraw.Draw(face)
    asleep = mood in ("waking", "sleepy")
    glance = 0 if asleep else {5: -4, 11: 4}.get(beat // 5 % 14, 0)
    for x in (9 + glance, 39 + glance):
        if asleep:
            pen.arc((x, 7, x + 15, 19), 10, 170, fill=255, width=2)
        elif _blinks(beat):
            pen.rounded_rectangle((x, 13, x + 15, 15), 1, fill=255)
        else:
            pen.rounded_rectangle((x, 2, x + 15, 22), 6, fill=255)
            pen.rounded_rectangle((x + 9, 6, x + 12, 10), 1, fill=0)
    if asleep:
        pen.ellipse((29, 25, 34, 28 + beat // 4 % 2 * 2), outline=255)
        for step in range(beat // 3 % 3):
            x, y, size = 54 + 5 * step, 6 - 6 * step, 3 + step
            pen.line([(x, y), (x + size, y), (x, y + size), (x + size, y + size)], fill=255)
    else:
        pen.arc((25 + glance, 20, 38 + glance, 30), 25, 155, fill=255, width=2)
    return face
