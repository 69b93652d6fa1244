"""The Markdown of the editable files: text that stays text, and the marks that tie it to memory."""

import re
from dataclasses import dataclass

_MARK = re.compile(r"<!--\s*([0-9a-f]{10})\.([0-9a-f]{6})\s*-->")
_END = re.compile(r"<!--\s*revision (\d{1,15})\b[^>]*-->")
# Ours, whole or damaged. A comment of the user's own is left in their text.
_OUR_COMMENT = re.compile(r"\s*<!--\s*(?:[0-9a-f]{4}[0-9a-f.]*\s*-*>?|not understood:[^>]*>)")


@dataclass(frozen=True)
class Block:
    """A line under its heading, or a card with its own."""

    heading: str
    text: str
    marks: tuple[tuple[str, str], ...] = ()  # each: whose line it was, and a digest of it then
    line: int = 0


def mark(key: str, seal: str) -> str:
    return f"<!-- {key}.{seal} -->"


def end_mark(revision: int) -> str:
    return f"<!-- revision {revision}: keep this line -->"


def split_end_mark(text: str) -> tuple[str, int | None]:
    match = _END.search(text)
    return _END.sub("", text), int(match[1]) if match else None


def split_marks(line: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    return _OUR_COMMENT.sub("", line).strip(), tuple(_MARK.findall(line))


def escaped(text: str) -> str:
    """No tag, link, image or heading can form in it."""
    text = re.sub(r"[\\<\[`]", r"\\\g<0>", text).replace("<!--", "<\\!--")
    return re.sub(r"(?m)^([ \t]*)(#|~~~|[=-]+[ \t]*$)", r"\1\\\2", text)


def unescaped(text: str) -> str:
    return re.sub(r"\\([\\<\[`#!~=*_-])", r"\1", text)


def one_line(text: str) -> str:
    return escaped(" ".join(text.split()))
