"""Gathers an epoch of labelled turns, and varies them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import public
from markup import CUES, TELLING, Part, Span, Turn, is_chinese, lines_of, parse
from remarks import Block, Remark, blocks_in

# The remarks' topics are coarser than the reader's attributes.
_ATTRIBUTES = {
    "kin": "name kin", "friend": "name", "pet": "name pet", "health": "health medicine dose",
    "like": "like favourite hobby", "event": "event date did", "plan": "plan date event",
    "routine": "routine date detail", "code": "code detail", "contact": "contact home",
    "thing": "thing place detail", "trait": "trait detail", "hobby": "hobby routine",
}  # fmt: skip
_NAMES_SOMEONE = ("kin", "friend", "pet")
_ASKING = tuple("ask ask.before ask.list ask.count ask.total ask.since ask.address".split())
_IDLE = (*public.TALK.split(), "quote", "cannot", "home", "calculate")
_NEEDS_ITS_CUE = ("answer", "yes", "no")
_PUNCTUATION = ",.!?，。！？、"
_SHORT = 30  # characters
_REMARKS = ("remarks", "plain", "lives")
# The shares of older turns, human text and the rest: in the second round, and in later ones.
_REHEARSED = (0.52, 0.65, 0.33)
_REHEARSED_LATER = (0.33, 0.9, 0.2)


def written(*paths: Path) -> list[Turn]:
    return [parse(line) for path in paths for _, line in lines_of(path)]


def epoch(data: Path, rounds: Sequence[Path], public_data: Path) -> list[Turn]:
    """All of the last round's turns, which are new, and a new sample of the rest."""
    older = written(*(path for folder in rounds[:-1] for path in sorted(folder.glob("*.txt"))))
    new = written(*sorted(rounds[-1].glob("*.txt")))
    questions = [turn.context for turn in older + new if turn.context and turn.context not in CUES]
    plain = [turn for turn in older + new if not turn.context]
    human = [*map(_closed_up, public.personachat(public_data, data / "personachat.labels"))]
    remarks = sorted(path for kind in _REMARKS for path in data.glob(f"pairs/1/*-{kind}*.txt"))
    rest = list(public.requests(public_data))
    rest += (turn for block in blocks_in(*remarks) for turn in _turns(block))
    rest += (_run_together(plain) for _ in range(len(plain) // 22))
    if older:
        new, shares = (new, _REHEARSED) if len(rounds) == 2 else (new * 2, _REHEARSED_LATER)
        older, human, rest = (
            random.sample(turns, int(len(turns) * share))
            for turns, share in zip((older, human, rest), shares, strict=True)
        )
    return [_varied(turn, questions) for turn in (*new, *older, *human, *rest)]


def _turns(block: Block) -> Iterator[Turn]:
    def whole(text: str, acts: tuple[str, ...], attributes: tuple[str, ...] = ()) -> Turn:
        return Turn(text, "", [Part(0, acts, attributes)], [], ("", "who", "what", "time"), False)

    if random.random() < 0.7:
        yield _told(block.told)
    if block.answered and random.random() < 0.6:
        question, answer = random.choice(block.answered)
        topic = block.told.topic_of(answer)
        yield whole(question, _ASKING, tuple(_ATTRIBUTES.get(topic, topic).split()))
    if block.unanswered and random.random() < 0.25:
        yield whole(random.choice(block.unanswered), _ASKING)
    if block.idle and random.random() < 0.6:
        yield whole(block.idle[0], _IDLE)
    if block.ending and block.ending[0].marks and random.random() < 0.3:
        yield replace(_told(block.ending[0], ("now", "fix", "soon")), unmarked=())


def _told(remark: Remark, states: tuple[str, ...] = ("now", "soon", "not")) -> Turn:
    """Only the values are known to be told: the words between may ask or chat."""
    parts, spans = [Part(0, ())], []
    for mark in remark.marks:
        parts += [Part(mark.start, TELLING), Part(mark.end, ())]
        kinds = [f"={name}" for name in _ATTRIBUTES.get(mark.topic, mark.topic).split()]
        kinds += ["who"] * (mark.topic in _NAMES_SOMEONE) + ["=same"] * ("fix" in states)
        owner = -1 if mark.mine and mark.topic not in _NAMES_SOMEONE else None
        spans.append(Span(mark.start, mark.end, tuple(kinds), states, owner))
    return Turn(remark.text, "", parts, spans, ("", "who", "key"), cut_into_parts=False)


def _run_together(turns: Sequence[Turn]) -> Turn:
    """Several turns as one, so that an act is found anywhere in a long message."""
    whole = Turn("")
    chinese = is_chinese(random.choice(turns).text)
    wanted = random.choice((2, 2, 3, 4, 6))
    while wanted:
        turn = random.choice(turns)
        stands_alone = any(part.acts[0] in ("quote", "task", "play") for part in turn.parts)
        if is_chinese(turn.text) != chinese or stands_alone or len(turn.text) > 110:
            continue
        wanted, at = wanted - 1, len(whole.text)
        whole.parts += [replace(part, start=part.start + at) for part in turn.parts]
        whole.spans += [_moved(span, range(at, at + len(turn.text) + 1)) for span in turn.spans]
        stop = "" if not turn.text[-1].isalnum() else "。" if chinese else "."
        whole.text += turn.text + stop + " " * (not chinese)
    return whole


def _varied(turn: Turn, questions: Sequence[str]) -> Turn:
    """Neither capitals, punctuation nor an unrelated cue may change what a turn means."""
    text, luck = turn.text, random.random()
    if luck < 0.1 and len(text.lower()) == len(text):
        turn = replace(turn, text=text.lower())
    elif luck < 0.2:
        turn = _unpunctuated(turn)
    elif luck < 0.4 and text[-1].isalnum() and text[0].isascii():
        turn = replace(turn, text=text[0].upper() + text[1:] + "." * (luck < 0.28))
    if turn.context or any(act in _NEEDS_ITS_CUE for part in turn.parts for act in part.acts):
        return turn
    luck = random.random()
    if luck < 0.16:
        return replace(turn, context=random.choice(CUES))
    if luck < 0.26 and len(text) < _SHORT:
        return replace(turn, context=random.choice(questions))
    return turn


def _unpunctuated(turn: Turn) -> Turn:
    text = turn.text
    marks = (at for at, character in enumerate(text) if character in _PUNCTUATION)
    return _without(turn, {n for n in marks if not (text[n - 1] + text[n + 1 : n + 2]).isdigit()})


def _closed_up(turn: Turn) -> Turn:
    """PersonaChat has a space before each mark, which people do not type."""
    pairs = enumerate(pairwise(turn.text))
    return _without(turn, {at for at, (one, two) in pairs if one == " " and two in _PUNCTUATION})


def _without(turn: Turn, dropped: set[int]) -> Turn:
    kept = "".join(character for at, character in enumerate(turn.text) if at not in dropped)
    places = [0, *accumulate(at not in dropped for at in range(len(turn.text)))]
    parts = [replace(part, start=places[part.start]) for part in turn.parts]
    spans = [_moved(span, places) for span in turn.spans]
    return replace(turn, text=kept, parts=parts, spans=spans) if kept.strip() else turn


def _moved(span: Span, places: Sequence[int]) -> Span:
    owner = span.owner if span.owner in (None, -1) else places[span.owner or 0]
    return replace(span, start=places[span.start], end=places[span.end], owner=owner)
