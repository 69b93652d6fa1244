"""Answers what is asked of the memory, and finds the snippets that the chat model may need."""

from collections.abc import Callable

from lumen_common.numbers import ordinal
from lumen_common.text import content_words
from lumen_memory.profile import MOSTLY_ONE_VALUE, ONE_VALUE, Being, People
from lumen_memory.store import Store, facts_from, speakers
from lumen_mind.dialogue import Answer, Conversation, Snippet, Turn, cues_of, without_form
from lumen_mind.learn import as_sentence, joined
from lumen_mind.recall import (
    Answers,
    Events,
    SnippetFinder,
    earlier_turn,
    portrait,
    recap,
    source_of,
    time_snippet,
    unknown,
)
from lumen_mind.reply import Window
from lumen_mind.session import Session
from lumen_mind.understand import Part

_OF_THEIR_LIFE = tuple(
    "ask ask.before ask.list ask.count ask.total ask.since ask.order ask.profile".split()
)
# The chance that a part asks about the user, above which Echo looks, and says if it finds nothing.
_LOOKS, _OWNS_UP = 0.12, 0.5
_OWNS_UP_ON_THEM = 0.3  # with an "I" or "my" in it, since the chat model would make something up
_PORTRAYS = 0.2  # the chance that all about someone is wanted
_CARRIED_OVER, _FOLLOW_UP = 2, 60  # of the last reply's snippets, for a question this short


class Inquiries:
    def __init__(
        self,
        store: Store,
        conversation: Conversation,
        window: Window,
        people: People,
        answers: Answers,
        events: Events,
        snippets: SnippetFinder,
        review: Callable[[], None],
    ) -> None:
        """`review` looks for facts that the latest turns have ended."""
        self._store, self._conversation, self._window = store, conversation, window
        self._people, self._answers, self._snippets, self._review = (
            people,
            answers,
            snippets,
            review,
        )
        self._events = events

    def answer(self, part: Part, turn: Turn, session: Session) -> Answer | None:
        """None leaves the part to the chat model."""
        if self._snippets.names_a_speaker(turn.text, turn.speaker) and part.act != "remember":
            return None
        match part.act:
            case "remember" if part.confidence > 0.6:
                return self._noted(turn)
            case "ask.recap" | "ask.sofar":
                return recap(part, turn, self._store, self._conversation)
            case "ask.turn":
                return earlier_turn(ordinal(part.slot("which")) or -1, turn, self._conversation)
            case "ask.source":
                return source_of(session.last_snippets, turn, self._store)
            case "ask.reply" if not (self._window.exchanges or self.snippets_for(turn, session)):
                return unknown(turn)
        if _wants_a_portrait(part) and (beings := self._portrayed(part, turn)):
            return portrait(beings, turn, self._store, self._people, self._snippets)
        names_someone = part.act == "world" and self._people.named_in(part.text)
        tool_found_nothing = part.act.endswith(".read")
        if part.chance(*_OF_THEIR_LIFE) > _LOOKS or names_someone or tool_found_nothing:
            return self._about_their_life(part, turn, session)
        return None

    def read_back(self, turn: Turn) -> Answer | None:
        """A new dose is confirmed by code, since a chat model would give its opinion of it."""
        facts = facts_from(self._store, turn.entry.id) if turn.entry else []
        return self._noted(turn) if any(fact.topic == "dose" for fact in facts) else None

    def with_snippets(self, turn: Turn, session: Session) -> Answer:
        """A small model muddles dates, so code says when something in an imported talk was."""
        snippets, cues = self.snippets_for(turn, session), cues_of(turn.reading, turn.language)
        if not (
            snippets and snippets[0].when and any(p.attribute == "date" for p in turn.reading.parts)
        ):
            return Answer("talk", snippets=snippets, asked=turn.reading)
        best = snippets[0]
        when = best.when.removeprefix("on ").removeprefix("in ")
        said = when if cues.form.terse else f"{as_sentence(best.when)} {best.text}"
        return Answer("memory.answer", said, snippets)

    def snippets_for(self, turn: Turn, session: Session) -> list[Snippet]:
        """Changes nothing, so it can run on a draft."""
        seen = set() if turn.aside else self._window.turns_in_view()
        seen |= {turn.entry.id} if turn.entry else set()
        cues = cues_of(turn.reading, turn.language)
        found = self._snippets.find(
            without_form(turn.reading), cues, self._window.model.count, seen
        )
        follows_up = cues.question and len(turn.text) < _FOLLOW_UP and not session.cue
        if follows_up and not (found or turn.aside):
            quoted = [snippet for snippet in session.last_snippets if not snippet.own_voice]
            found = self._snippets.still_true(quoted[:_CARRIED_OVER])
        return found + time_snippet(turn.text, cues, turn.now)

    def _about_their_life(self, part: Part, turn: Turn, session: Session) -> Answer | None:
        leaf = turn.entry.parent if turn.entry else self._conversation.leaf
        query, before = self._answers.query(part, turn, leaf), part.act == "ask.before"
        self._review()
        recalled = [] if turn.aside else session.last_snippets
        if before and (earlier := self._answers.before(turn, recalled, query)):
            return earlier
        answer = self._events.answer(part, turn, query)
        answer = answer or self._answers.answer(query, turn, recalled, before=before)
        if answer.did == "memory.answer":
            return answer
        if part.slot("time") and (part.chance("ask.recap") > _LOOKS or not part.attribute):
            return recap(part, turn, self._store, self._conversation)
        of_someone_known = query.beings and part.attribute in (*ONE_VALUE, *MOSTLY_ONE_VALUE)
        least = _OWNS_UP_ON_THEM if query.is_about_the_user else _OWNS_UP
        is_theirs = part.chance(*_OF_THEIR_LIFE) >= least or part.act.endswith(".read")
        if not (is_theirs or of_someone_known):
            return None
        if not turn.aside and any(not exchange.turns for exchange in self._window.exchanges):
            return None  # what was said off the record is in the window alone
        if found := self._answers.from_documents(query, turn):
            return found
        if not query.is_about_the_user and speakers(self._store):
            snippets = self.snippets_for(turn, session)
            if any(snippet.kind == "turn" and not snippet.own_voice for snippet in snippets):
                return None  # other people spoke of it, and the chat model reads their words
        return answer

    def _portrayed(self, part: Part, turn: Turn) -> list[Being]:
        if who := part.slot("who"):
            return self._people.called(who)
        return [self._people.of(turn.speaker)]

    def _noted(self, turn: Turn) -> Answer | None:
        """An outright "remember…" is confirmed from what is on disk, not by the model."""
        if not turn.entry:
            return Answer("private", turn.cannot_keep())
        facts = facts_from(self._store, turn.entry.id)
        said = [turn.say("recall.noted"), *dict.fromkeys(fact.statement for fact in facts)]
        keywords = [fact.value for fact in facts if len(fact.value) <= 24]
        return Answer("memory.keep", joined(said), keywords=keywords)


def _wants_a_portrait(part: Part) -> bool:
    """Only the memory knows whether "who is Ada?" is about a friend or about the world."""
    if not (who := part.slot("who")):
        return part.act == "ask.profile"
    besides = {*content_words(part.text)} - {*content_words(who)}
    only_names = part.act == "world" and len(besides) < 2
    return only_names or part.act == "ask.profile" or part.chance("ask.profile") > _PORTRAYS
