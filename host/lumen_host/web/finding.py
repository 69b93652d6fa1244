"""Search: what holds the very words, and then what is related to them."""

from collections.abc import Iterator

from lumen_common.text import shortened, terms
from lumen_host.web.history import Chats, marked
from lumen_host.web.lists import TEXT_KINDS, as_text
from lumen_host.web.people import facts_by_being, person
from lumen_host.web.routes import routes, typed
from lumen_memory.calendars import EVENT, REMINDER
from lumen_memory.forget import visible_text
from lumen_memory.merge import Message
from lumen_memory.search import Hit, Phrase, Searcher, literal_hits, update_index
from lumen_memory.store import TITLE_OF_CHAT, Store, get_entry, list_records

HITS_OF_A_KIND = 20
_RECORDS = (REMINDER, EVENT, *TEXT_KINDS, TITLE_OF_CHAT)


def search(store: Store, message: Message) -> Message:
    """After a large sync the index is behind: the page asks again while `indexing` is true."""
    query, indexing = typed(message, "query"), update_index(store, None, limit=2000)
    phrase, chats = Phrase(query), Chats(store)
    literal = literal_hits(store, phrase, HITS_OF_A_KIND)
    exact = [*_people(store, phrase), *_records(store, phrase)]
    exact += [_hit(store, chats, hit) for hit in literal]
    related = [_hit(store, chats, hit) for hit in _related(store, query, literal)]
    words = [Phrase(term) for term in dict.fromkeys(terms(query)[:40])]
    exact += [hit for hit in related if phrase.fit(hit["text"])]
    return {
        "exact": [_marked(hit, [phrase]) for hit in exact],
        "related": [_marked(hit, words) for hit in related if not phrase.fit(hit["text"])],
        "indexing": indexing,
    }


def _marked(hit: Message, phrases: list[Phrase]) -> Message:
    spans = [span for phrase in phrases for span in phrase.spans(hit["text"])]
    return hit | {"pieces": marked(hit["text"], spans)}


def _related(store: Store, query: str, literal: list[Hit]) -> list[Hit]:
    """Cards repeat their turns, and a week's or a month's often just one conversation's."""
    listed, phrase = {hit.ref for hit in literal}, Phrase(query)
    hits = Searcher(store, None).search(query, limit=30, exclude=listed)
    unique = {hit.passage if hit.kind == "card" else hit.ref: hit for hit in reversed(hits)}
    kept = (hit for hit in hits if any(hit is each for each in unique.values()))
    return [hit for hit in kept if hit.kind != "card" or not phrase.fit(hit.passage)]


def _people(store: Store, phrase: Phrase) -> Iterator[Message]:
    for shown in (person(store, being) for being in facts_by_being(store)):
        text = " · ".join(filter(None, (shown["name"], shown["tie"])))
        if shown["words"] and phrase.fit(" ".join([text, *shown["words"]])):
            yield {"kind": "pet" if shown["pet"] else "person", "ref": shown["key"], "text": text}


def _records(store: Store, phrase: Phrase) -> Iterator[Message]:
    for kind in _RECORDS:
        texts = ((r, visible_text(r.data)) for r in reversed(list_records(store, kind)))
        for record, text in [each for each in texts if phrase.fit(each[1])][:HITS_OF_A_KIND]:
            yield {
                "kind": kind,
                "ref": record.id,
                "text": shortened(text.replace("\n", " · "), 300),
                "record": as_text(record) if kind in TEXT_KINDS else None,
                "conversation": record.data.get("id"),
            }


def _hit(store: Store, chats: Chats, hit: Hit) -> Message:
    turn = get_entry(store, hit.ref) if hit.kind == "turn" else None
    return {
        "kind": hit.kind,
        "ref": hit.ref,
        "text": hit.passage,
        "at": hit.at.isoformat(),
        "source": chats.speaker(turn) if turn else hit.source_id,
        "conversation": hit.conversation,
        "title": chats.title(hit.conversation),
    }


ROUTES = routes(reading=(search,), changing=())
