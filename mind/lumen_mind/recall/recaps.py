"""Answers about the talk itself: what was said, when, and where an answer came from."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from lumen_common import listed
from lumen_common.dates import find_periods, format_date
from lumen_common.text import shortened
from lumen_memory.store import (
    CARD_CHARACTERS,
    Entry,
    Store,
    choose_sentences,
    entries_between,
    get_entry,
)
from lumen_mind.dialogue import Answer, Conversation, Snippet, Turn
from lumen_mind.learn import as_sentence, joined
from lumen_mind.understand import Part

_MOST_ENTRIES, _MOST_SENTENCES = 2000, 4


def recap(part: Part, turn: Turn, store: Store, conversation: Conversation) -> Answer:
    """What was said at some time, in this conversation, or in the last."""
    entries = here = [entry for entry in conversation.path() if entry != turn.entry]
    if periods := find_periods(part.text, turn.now, prefer="past"):
        days = (periods[0].first, periods[0].last + timedelta(days=1))
        start, end = (datetime.combine(day, time(), turn.now.tzinfo) for day in days)
        entries = [e for e in entries_between(store, start, end, _MOST_ENTRIES) if e != turn.entry]
    elif part.act != "ask.sofar" or not here or turn.aside:
        own = f"conversation:{conversation.id}"
        card = next((card for card in conversation.recent_cards(2) if card.id != own), None)
        if card and card.edited:
            return Answer(
                "memory.answer", card.text, [Snippet(card.text, kind="card", ref=card.id)]
            )
        if card:
            entries = [entry for source in card.sources if (entry := get_entry(store, source))]
    text, sources = choose_sentences(store, entries, CARD_CHARACTERS, _MOST_SENTENCES)
    if not (quoted := [entry for entry in entries if entry.id in sources]):
        return Answer("memory.unknown", turn.say("recall.no_talk"))
    first, last = (_day(entry, turn) for entry in (quoted[0], quoted[-1]))
    words = turn.say("quote.plain", words=joined([as_sentence(line) for line in text.splitlines()]))
    snippets = [
        Snippet(e.shown, False, "turn", e.id, e.id, e.source_id or e.id, "said at that time")
        for e in quoted
    ]
    key = "recall.recap" if first == last else "recall.recap_between"
    return Answer("memory.answer", turn.say(key, first=first, last=last, words=words), snippets)


def earlier_turn(position: int, turn: Turn, conversation: Conversation) -> Answer:
    """The user's turn at a position in this conversation, from 1; -1 is the one before this."""
    spoken = [e for e in conversation.path() if e.kind == "turn" and e != turn.entry]
    asked = [at for at, entry in enumerate(spoken) if entry.role == "user" and not entry.erased]
    if not asked or position > len(asked) or turn.aside:
        return Answer("memory.unknown", turn.say("recall.no_talk"))
    at = asked[position - 1 if position > 0 else -1]
    said, *reply = (shortened(entry.shown, 200) for entry in spoken[at : at + 2])
    return Answer("memory.answer", turn.say("recall.exchange", said=said, reply="".join(reply)))


def source_of(snippets: Sequence[Snippet], turn: Turn, store: Store) -> Answer:
    """Where the last answer came from."""
    say = turn.say("recall.from_nowhere")
    if names := list(
        dict.fromkeys(snippet.source for snippet in snippets if snippet.kind == "document")
    ):
        say = turn.say("recall.from_document", names=listed(turn.language, names))
    elif entry := next(
        filter(None, (get_entry(store, snippet.turn) for snippet in snippets)), None
    ):
        key = "recall.from_speaker" if entry.speaker else "recall.from_you"
        say = turn.say(key, who=entry.speaker, day=_day(entry, turn))
    return Answer("memory.answer", say, list(snippets))


def _day(entry: Entry, turn: Turn) -> str:
    return format_date(entry.at.date(), turn.language == "zh")
