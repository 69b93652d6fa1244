"""The things that a question lists, adds up or compares."""

from itertools import pairwise

from lumen_common.text import content_words, has_word_of
from lumen_mind.recall.happenings import sets_apart
from lumen_mind.understand import Part

_COMPARING = ("ask", "ask.since", "ask.order")


def things_in(part: Part) -> list[str]:
    """The reader may mark one thing in pieces, such as "cities … visited"."""
    spans, start = part.slots.get("what", ()), part.span.start
    gaps = [part.text[one.end - start : other.start - start] for one, other in pairwise(spans)]
    cuts = _cuts(gaps, part.act)
    things = [span.text for span in spans[:1]]
    for at, (gap, span) in enumerate(zip(gaps, spans[1:], strict=True)):
        if at in cuts:
            things.append(span.text)
        else:
            is_whole = part.act in _COMPARING and len(content_words(gap)) < 2
            things[-1] += (gap if is_whole else " " * bool(gap and gap.isascii())) + span.text
    return things


def about_one(thing: str, part: Part) -> str:
    """The question with the other things left out."""
    spans, start = part.slots["what"], part.span.start
    return part.text[: spans[0].start - start] + thing + part.text[spans[-1].end - start :]


def _cuts(gaps: list[str], act: str) -> list[int]:
    """Which gaps part two things. Only an order can be of more than two that are compared."""
    listing = {at for at, gap in enumerate(gaps) if sets_apart(gap)}
    if act not in _COMPARING:
        return sorted(listing)
    comparing = {at for at, gap in enumerate(gaps) if has_word_of(gap, "comparing")}
    worded = (at for at, gap in enumerate(gaps) if any(map(str.isalnum, gap)))
    widest = sorted(worded, key=lambda at: len(gaps[at]))[-1:]
    return (sorted(comparing | listing) if act == "ask.order" else sorted(comparing)[-1:]) or widest
