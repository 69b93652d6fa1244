"""Tells a question for the memory from one for the model, and finds what either needs."""

import re
from dataclasses import replace

from lumen_memory._store import Store
from lumen_memory._words import content_words
from lumen_mind._deciding.cues import read_cues
from lumen_mind._deciding.directives import Directives
from lumen_mind._deciding.forms import read_form, without_form
from lumen_mind._deciding.remembering import Remembering, source_of
from lumen_mind._deciding.turn import LONGEST_REQUEST, Answer, Turn
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import clauses, is_question
from lumen_mind._language.person import as_sentence
from lumen_mind._reader import Reader
from lumen_mind.recall.note_finder import NoteFinder, time_note
from lumen_mind.recall.notes import Note
from lumen_mind.reply.window import Window

_ABOUT_ECHO = re.compile(
    r"\byour (?:name|creator|maker)|\bwho(?: are|'re| made| built| created) you|\bwhere are you"
    r"|\b(?:call|name)d? you\b"
    r"|you called|\b(?:call|address) me|\bam i (?:talking|speaking)|room are you"
    r"|你(?:的?名字|叫|是谁|在哪|的创造者)|(?:创造|制作|称呼|叫)了?你|(?:称呼|叫)我",
    re.I,
)
_ASKS_FOR_DATE = re.compile(
    r"\W*(?:when (?:did|was|were|is|are|will|has)|on (?:what|which) (?:date|day))\b", re.I
)
_DEFINITE = lex.cue("the who whos", "那 谁")
_ASKS_FOR_IDEAS = re.compile(r"\W*wh(?:at|ere) (?:could|might|shall) ", re.I)
_ADVICE = lex.cue(
    """should shall recommend suggest
    how_(?:do|can|could|would)_i(?!_(?:feel|like|take|know|get_to|make_a_living|earn))
    (?:can|could|would|may|must)_i do_i_(?:need|have_to) ideas? why tips?
    best_way good_\\w+_for""",
    "应该 该 怎么办 建议 推荐 如何 怎样 为什么 可以 怎么才?能",
)
_CARRIED_OVER = 2  # of the last reply's notes, for a question that leans on it


def _is_follow_up(text: str) -> bool:
    return is_question(text) and len(text) < 80 and bool(lex.POINTS_BACK.search(text))


class Inquiries:
    def __init__(
        self,
        store: Store,
        reader: Reader,
        notes: NoteFinder,
        remembering: Remembering,
        directives: Directives,
        window: Window,
    ) -> None:
        self._store, self._reader, self._notes = store, reader, notes
        self._remembering, self._directives, self._window = remembering, directives, window
        self.last_notes: list[Note] = []  # behind the last reply, for "where did you read that?"

    def recall(self, turn: Turn, *, replies: bool = False) -> list[Note]:
        """Changes nothing, so it can run on a draft."""
        seen = set() if turn.aside else self._window.turns_in_view()
        seen |= {turn.entry.id} if turn.entry else set()
        query = without_form(turn.text) if len(turn.text) <= LONGEST_REQUEST else turn.text
        cues = replace(read_cues(query, turn.chinese), again=replies)
        found = self._notes.find(query, cues, self._window.model.count, seen)
        if not (found or turn.aside) and _is_follow_up(query):
            found = self._notes.still_true(self.last_notes[:_CARRIED_OVER])
        return found + time_note(cues, self._store.clock.now())

    def from_memory(self, turn: Turn) -> Answer | None:
        asked = " ".join(clause.text for clause in clauses(turn.text) if clause.question)
        scores = self._reader.acts(asked or turn.text)
        return (
            self._about_the_talk(turn, scores, bool(asked))
            or self._about_their_life(turn, scores)
            or (self._before_that(turn) if asked and not turn.aside else None)
        )

    def with_notes(self, turn: Turn, notes: list[Note]) -> Answer:
        """A small model muddles dates, so code says when something in an imported talk was."""
        best = notes[0] if notes else Note("")
        if not (best.when and _ASKS_FOR_DATE.match(turn.text)):
            return Answer("model", ask=turn.text, notes=notes)
        when = re.sub("^(?:on|in) ", "", best.when, flags=re.I)
        said = when if read_form(turn.text).terse else f"{as_sentence(best.when)} {best.text}"
        return Answer("date", said, notes=notes)

    def _before_that(self, turn: Turn) -> Answer | None:
        most = 4 if turn.chinese else 1  # hanzi, or words
        rest, asks_past = lex.ASKS_PAST.subn("", turn.text)
        bare = asks_past and len(content_words(rest)) <= most
        names = re.search(r"(?<=\w )(?!I\b)[A-Z]", turn.text)
        return self._remembering.before_that(turn, self.last_notes) if bare and not names else None

    def _about_the_talk(self, turn: Turn, scores: dict[str, float], asks: bool) -> Answer | None:
        """About Echo, what it knows, and what the two have said."""
        act, score = next(iter(scores.items()))
        match act if score > 0.42 else "":
            case "list_instructions":
                return Answer("instruction", self._directives.listing(turn.chinese))
            case "source" if asks:
                return source_of(turn, self.last_notes, self._store)
            case "profile":
                return self._remembering.profile(turn)
            case "recall_reply" if asks:
                notes = self.recall(turn, replies=True)
                if notes or self._window.exchanges:
                    return Answer("model", ask=turn.text, notes=notes)
                return self._remembering.answer(turn, [])
        about_echo = scores["about_echo"] > 0.2 or re.search("you (?:call|address) me", turn.text)
        if asks and about_echo and _ABOUT_ECHO.search(turn.text):
            return self._directives.about_echo(turn)
        wants_recap = scores["recap"] > (0.2 if asks else 0.5)
        return self._remembering.recap(turn) if wants_recap else None

    def _about_their_life(self, turn: Turn, scores: dict[str, float]) -> Answer | None:
        text = turn.text
        own_life = scores["recall"] + scores["recap"] - scores["chat"]
        advice = _ASKS_FOR_IDEAS.match(text) or (_ADVICE.search(text) and own_life < 0.3)
        if advice or lex.SUPPOSING.search(text):
            return None
        questions = self._remembering.questions_in(text)
        if not questions or self._notes.names_a_speaker(text, turn.speaker):
            return None
        personal = any(q.subject or lex.FIRST_PERSON.search(q.text) for q in questions)
        if not personal and own_life < -0.6:
            return None
        answer = self._remembering.answer(turn, questions)
        definite = answer.exact and _DEFINITE.search(text)
        if answer.route == "memory" and (personal or definite or own_life > 0):
            return answer
        if not personal or own_life < (-0.45 if answer.notes else -0.25):
            return None
        if not turn.aside and any(not exchange.turns for exchange in self._window.exchanges):
            return None  # what was said off the record is in the window alone
        notes = self.recall(turn)  # a document, or someone else's words, may still answer
        return self.with_notes(turn, notes) if any(not n.own_voice for n in notes) else answer
