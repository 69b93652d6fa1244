"""Writes a set number of lines that hold the words that they must."""

from collections.abc import Iterator, Sequence

from lumen_common import Cancelled, Language, say
from lumen_models.chat import ChatModel, Draw, Message

_LINE_TOKENS = 24
_NEW_LINE = 'root ::= [A-Za-z\\u4e00-\\u9fff] [^\\n]{5} [^\\n]* "\\n"'
_REST_OF_LINE = 'root ::= [ ,\\uff0c\\u4e00-\\u9fff] [^\\n]{4} [^\\n]* "\\n"'


def write_lines(
    model: ChatModel,
    messages: Sequence[Message],
    count: int,
    keywords: Sequence[str],
    language: Language,
    draw: Draw,
    cancelled: Cancelled,
) -> Iterator[str]:
    """The model writes one line at a time. When lines run short, a missing word opens the next."""
    written = say(language, "prompt.verse") + "\n\n"  # so that line one is no preamble
    for left in range(count, 0, -1):
        missing = [word for word in keywords if word.casefold() not in written.casefold()]
        due = missing[: max(0, len(missing) - left + 1)]
        start = say(language, "words.comma").join(due)
        line = start[:1].upper() + start[1:]
        pieces = model.reply(
            messages,
            max_tokens=_LINE_TOKENS,
            opening=written + line,
            grammar=_REST_OF_LINE if line else _NEW_LINE,
            draw=draw,
            cancelled=cancelled,
        )
        if left < count:
            yield "\n"
        if line:
            yield line
        for piece in pieces:
            text = piece.splitlines()[0] if piece else ""
            line += text
            if text:
                yield text
            if text != piece:
                break
        pieces.close()
        if cancelled():
            return
        written += f"{line}\n"
