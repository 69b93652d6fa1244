"""Chooses the recalled words that go beside a question, within a budget of tokens."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime

from lumen_common import say
from lumen_common.dates import Period, find_periods, format_date, made_absolute, with_dates
from lumen_common.odds import softmax
from lumen_common.text import (
    has_question_mark,
    is_chinese,
    language_of,
    sentences,
    shortened,
    terms,
)
from lumen_memory.search import Hit, Searcher, Vectors, speakers_named
from lumen_memory.store import (
    SECRET,
    USER,
    Entry,
    Fact,
    Store,
    facts_from,
    get_entry,
    get_fact,
    is_secret,
    owners_facts_on,
    speakers,
)
from lumen_mind.dialogue import BY_CODE, Count, Cues, Piece, Snippet
from lumen_mind.recall.excerpts import best_excerpts, sentence_chances
from lumen_mind.recall.quotes import quote_of

# In tokens. Speakers' sentences fill their room to the brim, and whole snippets seldom do.
_ROOM, _ROOM_FOR_SPEAKERS = 220, 200
_PASSAGE_CHARACTERS = 420
_LEAST_WORTH = 0.0002  # the chance of holding the answer that pays for a token
_DOUBT = 1.3  # divides the scores: an answer often takes several turns
# The cosine that makes a memory worth its tokens: alone, and with a word in common.
_RELATED, _RELATED_IN_WORDS = 0.52, 0.33


@dataclass(frozen=True)
class _Asked:
    terms: set[str]
    people: set[str]  # the terms of all speakers' names
    for_a_time: bool
    about_time: bool  # such as "first" or "lately"
    periods: list[Period]
    question: bool
    times: set[str]  # the terms of those periods

    def shares_a_word(self, text: str) -> bool:
        """For a remark, which asks for no memory, a shared hanzi or "today" is too little."""
        shared = self.terms & set(terms(text))
        return any(self.question or (len(term) > 1 and term not in self.times) for term in shared)

    def needs_date(self, said_at: datetime) -> bool:
        """A date costs a dozen tokens. An undated snippet is taken as of the time asked about."""
        day = said_at.date()
        elsewhen = any(not period.first <= day <= period.last for period in self.periods)
        return self.for_a_time or self.about_time or elsewhen


class SnippetFinder:
    def __init__(
        self,
        store: Store,
        searcher: Searcher,
        vector: Callable[[str], Vectors],
        tells: Callable[[Entry, str], bool],
    ) -> None:
        """`tells` says whether some words of a turn that gave no fact are worth recalling."""
        self._store, self._searcher, self._vector, self._tells = store, searcher, vector, tells

    def of_fact(self, fact: Fact, why: str) -> Snippet:
        entry = get_entry(self._store, fact.entry)
        source = (entry.source_id if entry else None) or fact.entry
        kind, ref = ("fact", fact.id) if fact.id else ("turn", fact.entry)
        own = not (entry and entry.speaker)
        quote = quote_of(self._store, fact, language_of(fact.statement)) if own else ""
        return Snippet(fact.statement, own, kind, ref, fact.entry, source, why, quote=quote)

    def still_true(self, snippets: list[Snippet]) -> list[Snippet]:
        """Those that were recalled, unless they have been superseded since."""
        return [
            snippet
            for snippet in snippets
            if snippet.kind in ("turn", "document")
            or (
                snippet.kind == "fact"
                and (fact := get_fact(self._store, snippet.ref))
                and fact.current
            )
        ]

    def names_a_speaker(self, text: str, but: str | None = None) -> bool:
        """A question that names someone from an imported talk can only be about that talk."""
        return any(name != but for name in speakers_named(text[:600], speakers(self._store)))

    def find(self, text: str, cues: Cues, count: Count, seen: Collection[str]) -> list[Snippet]:
        """Best first. `seen` are the turns already in the window."""
        hits = self._searcher.search(
            text,
            limit=12,
            kinds=("turn", "fact", "document"),
            vector=self._vector(text[:600]),
            exclude=seen,
        )
        asked, snippets, named = (
            self._asked(text, cues),
            list[Snippet](),
            self.names_a_speaker(text),
        )
        room = _ROOM_FOR_SPEAKERS if named else _ROOM
        for hit, chance in zip(hits, _chances(hits), strict=True):
            related = hit.similarity >= (
                _RELATED_IN_WORDS if asked.shares_a_word(hit.passage) else _RELATED
            )
            if not (
                related
                or (named and hit.speaker)
                or (cues.again and hit.role == "assistant" and not snippets)
            ):
                continue
            for snippet in self._worded(hit, chance, asked, cues.again):
                fresh = snippet.turn not in seen and all(
                    snippet.text != other.text for other in snippets
                )
                if fresh and any(count(piece.text) < room for piece in snippet.pieces):
                    snippets.append(snippet)
            if snippets and not named and (len(snippets) >= 3 or hit.similarity >= 0.7):
                break
        if not named:
            snippets = [snippet for snippet in snippets if not self._is_the_users_name(snippet)]
            needed = self._for_food() if cues.food else []
            snippets = [
                *needed,
                *(n for n in snippets if all(n.ref != each.ref for each in needed)),
            ]
        return best_excerpts(snippets, count, room, _LEAST_WORTH)

    def _is_the_users_name(self, snippet: Snippet) -> bool:
        """The prompt always holds it, and every greeting would recall it."""
        fact = get_fact(self._store, snippet.ref) if snippet.kind == "fact" else None
        return fact is not None and (fact.subject, fact.topic) == (USER, "name")

    def _for_food(self) -> list[Snippet]:
        """What a suggestion of food must respect, though it shares no word with the request."""
        facts = owners_facts_on(self._store, ["allergy", "diet"], newest=6)
        facts = [fact for fact in facts if not is_secret(self._store, fact)]
        return [self.of_fact(fact, "a suggestion should suit it") for fact in facts]

    def _asked(self, text: str, cues: Cues) -> _Asked:
        periods = find_periods(text[:2000], self._store.clock.now())
        return _Asked(
            set(terms(text[:2000])),
            set(terms(" ".join(speakers(self._store)))),
            cues.when,
            cues.order,
            periods,
            cues.question or cues.again,
            set(terms(" ".join(text[slice(*period.span)] for period in periods))),
        )

    def _worded(self, hit: Hit, chance: float, asked: _Asked, replies: bool) -> list[Snippet]:
        why = ", ".join(f"{name} {value:.2f}" for name, value in hit.why.items())
        if hit.kind == "document":
            text = f"{hit.source_id}: {shortened(hit.passage, 2 * _PASSAGE_CHARACTERS)}"
            return [
                Snippet(
                    text, False, hit.kind, hit.ref, source=hit.source_id, why=why, chance=chance
                )
            ]
        if hit.kind == "fact":
            fact = get_fact(self._store, hit.ref)
            is_open = fact and fact.current and not is_secret(self._store, fact)
            snippet = self.of_fact(fact, why) if fact and is_open else None
            # A speaker's facts come as turns.
            return [snippet] if snippet and snippet.own_voice else []
        entry = get_entry(self._store, hit.ref)
        if not entry or entry.data.get(BY_CODE) or entry.data.get(SECRET):
            return []
        if entry.role == "assistant" and not entry.speaker and not replies:
            return []
        words = hit.passage
        if entry.role == "user" and not entry.speaker:
            facts = [f for f in facts_from(self._store, entry.id) if f.quote in words]
            # In small talk, one goodnight would recall the last, which is like it and no use.
            bears = asked.question or asked.shares_a_word(words)
            if facts or not (bears and self._tells(entry, words)):
                return [self.of_fact(fact, why) for fact in facts if fact.current]
        snippet = Snippet("", False, "turn", entry.id, entry.id, hit.source_id, why, chance=chance)
        if entry.speaker:
            return [_with_their_words(snippet, entry, words, asked)]
        language = language_of(words)
        quote = with_dates(_gist(words, asked.terms), entry.at, language)
        if entry.role == "assistant":
            text = say(language, "prompt.you_said", quote=quote)
            return [replace(snippet, text=text, own_voice=True)]
        day = format_date(entry.at.date(), language == "zh")
        text = say(language, "prompt.on_day", quote=quote, day=day)
        return [replace(snippet, text=text, own_voice=True, quote=text)]


def _chances(hits: list[Hit]) -> list[float]:
    """Among those that can be quoted. The ranking was fitted so that its scores are log-odds."""
    chances = map(float, softmax([hit.score / _DOUBT for hit in hits if hit.kind != "fact"]))
    return [1.0 if hit.kind == "fact" else next(chances) for hit in hits]


def _with_their_words(snippet: Snippet, entry: Entry, words: str, asked: _Asked) -> Snippet:
    parts = (shortened(words[slice(*span)], _PASSAGE_CHARACTERS) for span in sentences(words))
    said = list(dict.fromkeys(parts))
    lead, shown = f"{entry.speaker}: ", said
    if asked.needs_date(entry.at):
        chinese = is_chinese(words)
        day = format_date(entry.at.date(), chinese)
        lead = f"{entry.speaker}（{day}）：" if chinese else f"{entry.speaker} ({day}): "
        shown = [made_absolute(sentence, entry.at) for sentence in said]
    chances = sentence_chances(shown if asked.for_a_time else said, asked.terms, asked.people)
    pieces = tuple(
        Piece(text, snippet.chance * chance, lead + text if asked.for_a_time else sentence)
        for sentence, text, chance in zip(said, shown, chances, strict=True)
    )
    when = _time_told(_gist(words, asked.terms), asked.terms, entry.at)
    return replace(snippet, lead=lead, sentences=pieces, when=when).cut_to(pieces)


def _gist(passage: str, asked: set[str]) -> str:
    """Leaves out the pleasantries and counter-questions that share nothing with the question."""
    parts = [passage[slice(*span)] for span in sentences(passage)]
    kept = [
        part
        for part in parts
        if asked & set(terms(part)) or (len(terms(part)) > 2 and not has_question_mark(part))
    ]
    gist = " ".join(part if part in kept else "…" for part in parts) if kept else passage
    return shortened(gist.strip("… "), _PASSAGE_CHARACTERS)


def _time_told(words: str, asked: set[str], said_at: datetime) -> str:
    """The time named nearest to what is asked about, or else the day when it was said."""
    parts = [words[slice(*span)] for span in sentences(words)]
    for part in sorted(parts, key=lambda part: -len(asked & set(terms(part)))):
        if periods := find_periods(part, said_at):
            return periods[0].wording
    return format_date(said_at.date(), is_chinese(words))


def time_snippet(text: str, cues: Cues, now: datetime) -> list[Snippet]:
    """The time costs tokens, so it comes only with a question that may need it."""
    day = format_date(now.date(), cues.language == "zh")
    said = say(cues.language, "prompt.clock", now=now, day=day)
    needed = cues.question and any(period.relative for period in find_periods(text[-600:], now))
    return [Snippet(said, True, "clock", why="the question may depend on the time")] * needed
