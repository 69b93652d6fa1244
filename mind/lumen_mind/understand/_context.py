"""The little that the reader is told of what came before a turn."""

from lumen_common.text import has_question_mark, sentences
from lumen_memory.store import Entry, Store, get_entry

CUE = "cue"  # in a turn's data: what Echo had just asked or done
_SHORT_ANSWER = 32  # bytes: about six words, or ten hanzi


def context_after(cue: str, reply: str, text: str) -> str:
    """The cue, or else Echo's last question if the text may be a short answer to it."""
    if cue or len(text.encode()) > _SHORT_ANSWER or not has_question_mark(reply):
        return cue
    return reply[slice(*sentences(reply)[-1])]


def context_for(store: Store, entry: Entry, words: str) -> str:
    """The same, for words of a turn in the log."""
    before = get_entry(store, entry.parent) if len(words) <= _SHORT_ANSWER else None
    reply = before.shown if before and before.role == "assistant" else ""
    return context_after(entry.data.get(CUE, ""), reply, words)
