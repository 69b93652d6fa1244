"""Line breaking: English between words, Chinese anywhere but next to punctuation that clings."""

import re
from collections.abc import Iterator

from lumen_device.screen.glyphs import text_width

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_OPENING = re.escape("（《〈「『【“‘([")
_CLOSING = re.escape("，。、；：？！）》〉」』】”’…%,.;:?!)]")
_UNBREAKABLE = re.compile(
    rf"\n|[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}](?:[^\s{_WIDE}—-]*[—-]?))[{_CLOSING}]*[^\S\n]*"
    r"|[^\S\n]+"
)


def line_spans(text: str, width: int) -> list[tuple[int, int]]:
    """The start and end of each line. Together they cover the text; spaces may overhang."""
    spans, start, used = [], 0, 0
    for first, last in _pieces(text, width):
        piece = text[first:last]
        if piece == "\n":
            spans.append((start, last))
            start, used = last, 0
            continue
        if used and piece.strip() and used + text_width(piece.rstrip()) > width:
            spans.append((start, first))
            start, used = first, 0
        used += text_width(piece)
    return [*spans, (start, len(text))]


def wrap(text: str, width: int) -> list[str]:
    """Without empty lines, for which the screen has no room."""
    lines = (text[start:end].rstrip() for start, end in line_spans(text, width))
    return [line for line in lines if text_width(line)]


def _pieces(text: str, width: int) -> Iterator[tuple[int, int]]:
    for match in _UNBREAKABLE.finditer(text):
        if text_width(match[0].rstrip()) <= width:
            yield match.span()
        else:
            yield from ((at, at + 1) for at in range(*match.span()))
