"""Chooses the recalled words that go beside a question, within a budget of tokens."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime

from lumen_memory._facts import Fact, get_fact, select_facts
from lumen_memory._log import Entry, get_entry, speakers
from lumen_memory._search import Hit, Searcher
from lumen_memory._store import Store
from lumen_memory._when import find_periods, format_date, with_dates
from lumen_memory._words import is_chinese, sentences, shortened, terms, units
from lumen_mind._language.clauses import is_question
from lumen_mind._learning.claims import is_request
from lumen_mind._learning.learner import Learner
from lumen_mind._reader import Reader

BUDGET_TOKENS = 220
_PASSAGE_CHARACTERS = 420
_ASKS_A_TIME = re.compile(
    r"\b(?:when|how long|wh(?:at|ich) (?:date|day|month|year))\b|时候|哪[天年]|多久", re.I
)
_TOUCHES_ON_TIME = re.compile(r"\b(?:date|day|month|year|first|last|recent\w*)\b", re.I)
_LEAST_CHANCE = 0.005  # of holding the answer, for a quote to be worth its tokens
# The cosine that makes a memory worth its tokens: alone, and with a word in common.
_RELATED, _RELATED_IN_WORDS = 0.52, 0.33


@dataclass(frozen=True)
class Note:
    text: str
    own_voice: bool = False  # worded as Echo would say it: "You live in Ely."
    kind: str = ""
    ref: str = ""
    turn: str = ""  # the id of the turn that it came from
    source: str = ""  # that turn's source id, or the document's name
    why: str = ""
    when: str = ""  # for a named speaker's turn, the time that it tells of
    chance: float = 1.0  # that it holds the answer
    essence: str = ""  # the part of the text that the question needs, if not all of it


class NoteFinder:
    def __init__(self, store: Store, reader: Reader, searcher: Searcher, learner: Learner) -> None:
        self._store, self._reader, self._searcher, self._learner = store, reader, searcher, learner

    def of_fact(self, fact: Fact, why: str) -> Note:
        entry = get_entry(self._store, fact.entry)
        source = (entry.source_id if entry else None) or fact.entry
        kind, ref = ("fact", fact.id) if fact.id else ("turn", fact.entry)
        return Note(
            fact.statement, not (entry and entry.speaker), kind, ref, fact.entry, source, why
        )

    def still_true(self, notes: list[Note]) -> list[Note]:
        """Those that were recalled, unless they have been superseded since."""
        return [
            note
            for note in notes
            if note.kind in ("turn", "document")
            or (note.kind == "fact" and (fact := get_fact(self._store, note.ref)) and fact.current)
        ]

    def names_a_speaker(self, text: str, but: str | None = None) -> bool:
        """A question that names someone from an imported talk can only be about that talk."""
        words = {word.removesuffix("'s") for word in units(text[:600])}
        return any(name != but and set(units(name)[:1]) & words for name in speakers(self._store))

    def find(
        self,
        text: str,
        count: Callable[[str], int],
        seen: Collection[str],
        *,
        replies: bool = False,
    ) -> list[Note]:
        """Best first. `seen` are the turns already in the window; `replies` lets in Echo's own."""
        hits = self._searcher.search(
            text,
            limit=12,
            kinds=("turn", "fact", "document"),
            vector=self._reader.vector(text[:600]),
            exclude=seen,
        )
        asked, notes, room = set(terms(text[:2000])), list[Note](), BUDGET_TOKENS
        named = self.names_a_speaker(text)
        asks_a_time = bool(_ASKS_A_TIME.search(text))
        dated = asks_a_time or bool(
            _TOUCHES_ON_TIME.search(text) or find_periods(text, self._store.clock.now())
        )
        for hit, chance in zip(hits, _chances(hits), strict=True):
            if hit.speaker and notes and chance < _LEAST_CHANCE:
                continue
            related = hit.similarity >= (
                _RELATED_IN_WORDS if asked & set(terms(hit.passage)) else _RELATED
            )
            if not (
                related
                or (named and hit.speaker)
                or (replies and hit.role == "assistant" and not notes)
            ):
                continue
            for note in self._worded(hit, asked, replies, dated):
                fresh = note.turn not in seen and all(note.text != other.text for other in notes)
                if fresh and (cost := count(note.text) + 1) <= room:
                    essence = "" if asks_a_time else note.essence
                    notes.append(replace(note, chance=chance, essence=essence))
                    room -= cost
            if notes and not named and (len(notes) >= 3 or hit.similarity >= 0.7):
                break
        return notes

    def _worded(self, hit: Hit, asked: set[str], replies: bool, dated: bool) -> list[Note]:
        why = ", ".join(f"{name} {value:.2f}" for name, value in hit.why.items())
        if hit.kind == "document":
            text = f"{hit.source_id}: {shortened(hit.passage, 2 * _PASSAGE_CHARACTERS)}"
            return [Note(text, False, hit.kind, hit.ref, source=hit.source_id, why=why)]
        if hit.kind == "fact":
            fact = get_fact(self._store, hit.ref)
            note = fact and fact.current and self.of_fact(fact, why)
            return [note] if note and note.own_voice else []  # a speaker's facts come as turns
        entry = get_entry(self._store, hit.ref)
        if not entry or (entry.role == "assistant" and not entry.speaker and not replies):
            return []
        words = hit.passage
        if entry.role == "user" and not entry.speaker:
            facts = [
                f for f in select_facts(self._store, "entry = ?", [entry.id]) if f.quote in words
            ]
            if (
                facts
                or is_question(words)
                or is_request(words)
                or entry.data.get("directive")
                or self._learner.is_pretence(entry)
            ):
                return [self.of_fact(fact, why) for fact in facts if fact.current]
        words = _gist(words, asked)
        text = _quoted(
            entry, with_dates(words, entry.at) if dated or not entry.speaker else words, dated
        )
        when = _time_told(words, asked, entry.at) if entry.speaker else ""
        source = (entry.id, entry.id, hit.source_id)
        return [Note(text, not entry.speaker, "turn", *source, why, when, essence=words)]


def _chances(hits: list[Hit]) -> list[float]:
    """Among those that can be quoted. The ranking was fitted so that its scores are log-odds."""
    scores = [hit.score for hit in hits if hit.kind != "fact"]
    best = max(scores, default=0.0)
    total = sum(math.exp(score - best) for score in scores)
    return [1.0 if hit.kind == "fact" else math.exp(hit.score - best) / total for hit in hits]


def _gist(passage: str, asked: set[str]) -> str:
    """Leaves out the pleasantries and counter-questions that share nothing with the question."""
    parts = [passage[slice(*span)] for span in sentences(passage)]
    kept = [
        part
        for part in parts
        if asked & set(terms(part)) or (len(terms(part)) > 2 and not part.endswith(("?", "？")))
    ]
    return shortened(" ".join(kept or parts), _PASSAGE_CHARACTERS)


def _time_told(words: str, asked: set[str], said_at: datetime) -> str:
    """The time named nearest to what is asked about, or else the day when it was said."""
    parts = [words[slice(*span)] for span in sentences(words)]
    for part in sorted(parts, key=lambda part: -len(asked & set(terms(part)))):
        if periods := find_periods(part, said_at):
            return periods[0].wording
    return format_date(said_at.date(), is_chinese(words))


def _quoted(entry: Entry, words: str, dated: bool) -> str:
    if entry.speaker and not dated:  # a date costs a dozen tokens
        return f"{entry.speaker}: {words}"
    chinese = is_chinese(words)
    day = format_date(entry.at.date(), chinese)
    if entry.speaker:
        return (
            f"{entry.speaker}（{day}）：{words}" if chinese else f"{entry.speaker} ({day}): {words}"
        )
    if chinese:
        return f"{day}{'你' if entry.role == 'user' else '我'}说过：“{words}”"
    return f'On {day} {"you" if entry.role == "user" else "I"} said: "{words}"'


def time_note(text: str, now: datetime, chinese: bool) -> list[Note]:
    """The time costs tokens, so it comes only with a question that may need it."""
    wanted = (
        r"\b(?:today|tonight|tomorrow|now|date|season|this (?:week|month|year)|how old|ago)\b"
        r"|今天|现在|明天|今年|几点"
    )
    if not (is_question(text) and re.search(wanted, text, re.I)):
        return []
    day = format_date(now.date(), chinese)
    said = f"现在是{day}{now:%H:%M}。" if chinese else f"It is {now:%H:%M on %A}, {day}."
    return [Note(said, True, "clock", why="the question may depend on the time")]
