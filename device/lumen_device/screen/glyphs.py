"""Text as pixels, in a 12-pixel font that has both Latin letters and hanzi."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

LINE_HEIGHT = 12
_EMPTY_ROWS_ABOVE = 4
_NOT_IN_ANY_FONT = "\U0010ffff"
# The font draws these as wide as a hanzi, which tears an English word apart.
_NARROWED = {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "\n": " ", "\t": " "}


@cache
def _font() -> ImageFont.FreeTypeFont:
    path = Path(__file__).with_name("font") / "fusion-pixel-12px.woff2"
    return ImageFont.truetype(path, LINE_HEIGHT, layout_engine=ImageFont.Layout.BASIC)


def _rendered(character: str) -> Image.Image:
    image = Image.new("1", (round(_font().getlength(character)), LINE_HEIGHT))
    # The accent of a capital rises above the line, so such a letter is drawn lower.
    top = min(_EMPTY_ROWS_ABOVE, _font().getbbox(character)[1])
    accented = character.isupper() and not character.isascii()
    y = -top if accented else -_EMPTY_ROWS_ABOVE
    ImageDraw.Draw(image).text((0, y), character, font=_font(), fill=255)
    return image


@lru_cache(maxsize=4096)
def glyph(character: str) -> Image.Image:
    """Emoji and invisible characters take no room. A letter that the font lacks is a box."""
    character = _NARROWED.get(character, character)
    category = unicodedata.category(character)
    if category == "Zs":
        return Image.new("1", (4, LINE_HEIGHT))
    if category[0] not in "CMZ":
        image = _rendered(character)
        if category not in ("So", "Sk") or image != _rendered(_NOT_IN_ANY_FONT):
            return image
    return Image.new("1", (0, LINE_HEIGHT))


def text_width(text: str) -> int:
    return sum(glyph(character).width for character in text)


def write(image: Image.Image, x: int, y: int, text: str, ink: int = 255) -> int:
    """Returns where the text ends."""
    for character in text:
        if width := glyph(character).width:
            image.paste(ink, (x, y), glyph(character))
            x += width
    return x
