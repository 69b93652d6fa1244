"""The frame as a pure function of the view."""

from importlib.metadata import version

from PIL import Image, ImageChops, ImageDraw

from lumen_device.screen import faces
from lumen_device.screen.glyphs import LINE_HEIGHT, text_width, write
from lumen_device.screen.view import HEIGHT, MAX_SHIFT, ROWS, WIDTH, Picker, View
from lumen_device.screen.wrap import line_spans

BANNER = f"> ECHO v{version('lumen-echo')}"
_RIGHT, _BOTTOM = WIDTH - MAX_SHIFT, HEIGHT - MAX_SHIFT
_INPUT_TOP = _BOTTOM - LINE_HEIGHT
_MAX_INPUT_ROWS = 3
_NEAR_CURSOR = 200  # characters; the rest of a long paste is not laid out


def draw(view: View) -> Image.Image:
    picture = Image.new("1", (_RIGHT, _BOTTOM))
    match view.scene:
        case "rest":
            _draw_rest(picture, view)
        case "chat":
            _draw_chat(picture, view)
        case "code":
            _draw_code(picture, view)
    frame = Image.new("1", (WIDTH, HEIGHT))
    frame.paste(picture, view.shift)
    flashes = view.scene == "chat" and view.mood == "ringing" and view.beat % 4 < 2
    return ImageChops.invert(frame) if flashes else frame


def _draw_rest(picture: Image.Image, view: View) -> None:
    picture.paste(faces.large_face(view.mood, view.beat), ((_RIGHT - faces.LARGE_SIZE[0]) // 2, 0))
    if view.muted:
        picture.paste(faces.muted_icon(), (0, 1))
    write(picture, 0, _INPUT_TOP - LINE_HEIGHT, BANNER)
    end = write(
        picture, 0, _INPUT_TOP, "// waking..." if view.mood == "waking" else "// waiting..."
    )
    if view.cursor_lit:
        picture.paste(255, (end + 1, _INPUT_TOP + 1, end + 6, _BOTTOM - 1))
    write(picture, _RIGHT - text_width(view.clock), 0, view.clock)


def _draw_code(picture: Image.Image, view: View) -> None:
    scale = 2 if 2 * text_width(view.code) <= _RIGHT else 1
    code = Image.new("1", (text_width(view.code), LINE_HEIGHT))
    write(code, 0, 0, view.code)
    code = code.resize((code.width * scale, code.height * scale), Image.Resampling.NEAREST)
    picture.paste(code, ((_RIGHT - code.width) // 2, (_BOTTOM - code.height) // 2))
    for y, line in zip((2, _INPUT_TOP - 2), view.lines, strict=True):
        write(picture, (_RIGHT - text_width(line)) // 2, y, line)


def _draw_chat(picture: Image.Image, view: View) -> None:
    right = _draw_status(picture, view)
    if view.picker:
        _draw_picker(picture, view.picker)
    bottom = _INPUT_TOP if view.picker else _BOTTOM
    if view.caption and not view.typed and not view.picker:
        write(picture, 0, _INPUT_TOP, _tail(view.caption, right))
        top = _INPUT_TOP
    else:
        top = _draw_input(picture, view, bottom, right)
    rows = top // LINE_HEIGHT
    for row, line in enumerate(view.lines[-rows:]):
        write(picture, 0, row * LINE_HEIGHT, line)
    pen = ImageDraw.Draw(picture)
    pen.point([(x, top - 2) for x in range(0, _RIGHT, 3)], fill=255)
    first, total = view.scroll
    if total > ROWS:
        track = top - 4
        thumb = max(3, track * ROWS // total)
        y = (track - thumb) * first // (total - ROWS)
        pen.line((_RIGHT - 1, y, _RIGHT - 1, y + thumb), fill=255)


def _draw_status(picture: Image.Image, view: View) -> int:
    """Returns the width that is left for the input line."""
    x = _RIGHT - faces.SMALL_WIDTH
    if not view.picker:
        picture.paste(faces.small_face(view.mood, view.beat), (x, _INPUT_TOP))
        if view.mood == "remembering" and not view.typed:
            picture.paste(faces.sparkle(view.beat), (x - 6, _INPUT_TOP + view.beat % 2))
    if view.muted:
        x -= faces.muted_icon().width + 7
        y = _INPUT_TOP - LINE_HEIGHT if view.picker else _INPUT_TOP
        picture.paste(faces.muted_icon(), (x, y + 1))
    return x - 3


def _draw_input(picture: Image.Image, view: View, bottom: int, right: int) -> int:
    """Grows upwards as the text does, and returns its top."""
    start = max(0, view.cursor // _NEAR_CURSOR - 1) * _NEAR_CURSOR
    letters = view.picker.letters if view.picker else ""
    before = view.typed[start : view.cursor] + letters
    text = before + view.typed[view.cursor : view.cursor + _NEAR_CURSOR]
    prompt = "中" if view.pinyin else ">"
    left = text_width(prompt) + 3
    spans = line_spans(text, right - left)
    cursor_row = max(row for row, (first, _) in enumerate(spans) if first <= len(before))
    first_row = max(0, cursor_row - _MAX_INPUT_ROWS + 1)
    shown = spans[first_row : first_row + _MAX_INPUT_ROWS]
    top = bottom - len(shown) * LINE_HEIGHT
    write(picture, 0, top, prompt)
    for row, (first, last) in enumerate(shown):
        y = top + row * LINE_HEIGHT
        write(picture, left, y, text[first:last])
        if row == cursor_row - first_row and view.cursor_lit:
            x = min(right, left + text_width(text[first : len(before)]))
            picture.paste(255, (x, y + 1, x + 1, y + LINE_HEIGHT))
    return top


def _draw_picker(picture: Image.Image, picker: Picker) -> None:
    x = 0
    for index, candidate in enumerate(picker.candidates):
        label = f"{index + 1}{_tail(candidate, 9 * LINE_HEIGHT)}"
        ink = 0 if index == picker.chosen else 255
        picture.paste(255 - ink, (x, _INPUT_TOP, x + text_width(label) + 1, _BOTTOM))
        x = write(picture, x + 1, _INPUT_TOP, label, ink) + 2
    if picker.more:
        y = _INPUT_TOP + 5
        arrow = [(_RIGHT - 3, y - 2), (_RIGHT - 1, y), (_RIGHT - 3, y + 2)]
        ImageDraw.Draw(picture).polygon(arrow, fill=255)


def _tail(text: str, width: int) -> str:
    """As much of the end as fits."""
    text = text[-width:]
    while text_width(text) > width:
        text = text[1:]
    return text
