"""The reader may give any act and mark any words. No reading makes a turn fail."""

from contextlib import closing

from hypothesis import strategies as st

from lumen_mind.dialogue import Reply
from lumen_mind.run import Mind
from lumen_mind.understand import Part, Reading, Span, Telling
from lumen_models.encoder import ACTS, ATTRIBUTES, SLOTS, STATES

WORDS = [*"I my son Ollie she 's is not 7 two all code the Dr . , ? ( * % \" {".split(), "\ufffc"]
WORDS += [*"我的她猫叫，。²İ🙂", "儿子", "tomorrow", "9" * 30, "\n"]
LIKELY = ["tell"] * 40 + ["yes", "ask", "forget", "task", "task.do", "speaker", "remember"] * 5


@st.composite
def readings(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9))
    text = draw(st.sampled_from([" ", ""])).join(words).strip() or "x"
    cut, parts = draw(st.integers(0, len(text))), []

    def span_in(start, end):
        first = draw(st.integers(start, end - 1))
        span = text[first : draw(st.integers(first + 1, end))]
        first += len(span) - len(span.lstrip())
        return Span(first, first + len(span.strip()), span.strip()) if span.strip() else None

    stretches = [(start, end) for start, end in ((0, cut), (cut, len(text))) if start < end]
    for start, end in stretches:
        if not (words := text[start:end].strip()):
            continue
        start = text.index(words, start)
        end, act = start + len(words), draw(st.sampled_from(LIKELY + ACTS))
        names = draw(
            st.lists(st.sampled_from(SLOTS + ["who", "what", "text", "task"] * 4), max_size=3)
        )
        slots = {name: (span,) for name in names if (span := span_in(start, end))}
        attributes = st.sampled_from(ATTRIBUTES + ["name"] * 8)
        tellings = tuple(
            Telling(
                attribute,
                value,
                draw(st.sampled_from(STATES + ["now"] * 5)),
                span_in(*draw(st.sampled_from(stretches))) if draw(st.booleans()) else None,
                span_in(start, end) if draw(st.booleans()) else None,
            )
            for attribute in draw(st.lists(attributes, max_size=3 * (act in ("tell", "remember"))))
            if (value := span_in(start, end))
        )
        odds = {act: draw(st.sampled_from([1.0, 1.0, 0.5]))}
        asked = draw(st.just("") | attributes)
        parts.append(Part(act, Span(start, end, words), slots, tellings, asked, odds))
    return Reading(text, tuple(parts))


def test_any_reading_gets_a_reply(fuzz, home, labelled, monkeypatch):
    monkeypatch.setenv("LUMEN_NOW", "2027-06-16T10:00+00:00")
    with closing(Mind(home, "smollm2-135m")) as mind:
        mind.store.query("pragma synchronous = off")
        monkeypatch.setattr(mind.model, "reply", lambda *_, **__: (word for word in ["Mm."]))

        @fuzz(150, readings())
        def check(reading):
            mind.privacy.off_record = False
            *_, reply = mind.respond(labelled(reading))
            assert isinstance(reply, Reply)
