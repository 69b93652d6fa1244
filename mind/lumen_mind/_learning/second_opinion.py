"""Asks a larger model whether a turn ended an older fact, in words that the rules missed.

The model only says yes or no, so it can't invent a fact. Models that fit a Pi answer at chance, and
would retire true facts, so each must first pass a short exam.
"""

from collections.abc import Iterator
from itertools import islice

from lumen_memory._facts import Claim, Fact, add_fact, select_facts
from lumen_memory._log import Entry, ancestry
from lumen_memory._search import Searcher
from lumen_memory._store import Store
from lumen_memory._when import made_absolute
from lumen_memory._words import is_chinese
from lumen_mind._language.person import as_sentence, turned
from lumen_mind._learning.claims import MAX_CLAUSE_CHARACTERS, stated
from lumen_mind._learning.learner import Learner, fact_id
from lumen_models import ModelError
from lumen_models._chat import Cancelled, ChatModel, Message, never

_REVIEWED = "reviewed_up_to"  # the id of the last turn that was looked at
_MOST_ASKED = 3  # facts for each turn
_TASK = (
    "Someone says one thing, and later another. Can the first still be true of them now? "
    "Answer yes or no."
)
_EXAM = (
    ("I keep chickens.", "A fox got the last of the hens.", True),
    ("I keep chickens.", "The hens aren't laying much.", False),
    ("I sing in a band.", "My brother has left his band.", False),
    ("I'm a cashier.", "They've made me store manager.", True),
    ("I have a beard.", "Clean-shaven for the first time in years!", True),
    ("I'm saving for a tandem.", "I put another twenty aside today.", False),
)


def is_outdated(model: ChatModel, earlier: str, later: str, cancelled: Cancelled = never) -> bool:
    messages = [Message("system", _TASK), Message("user", f"First: {earlier}\nLater: {later}")]
    grammar = 'root ::= "yes" | "no"'
    answer = model.reply(messages, max_tokens=4, grammar=grammar, cancelled=cancelled)
    return "".join(answer).strip().lower() == "no"


class SecondOpinion:
    def __init__(
        self, store: Store, searcher: Searcher, learner: Learner, model: ChatModel
    ) -> None:
        self._store, self._searcher, self._learner, self._model = store, searcher, learner, model
        self._unanswered = list(_EXAM)
        self._failed = False

    def step(self, cancelled: Cancelled = never) -> bool:
        """Looks at one turn. False if none waits. Raises `ModelError` if the model can't help."""
        if self._failed or not (entry := self._next_turn()):
            return False
        if self._unanswered:
            self._examine(cancelled)
            return True
        for fact in self._suspects(entry):
            outdated = is_outdated(self._model, fact.quote, entry.text, cancelled)
            if cancelled():
                return True
            if outdated:
                self._supersede(fact, entry)
                break
        self._store.set_local(_REVIEWED, entry.id)
        return True

    def _examine(self, cancelled: Cancelled) -> None:
        earlier, later, outdated = self._unanswered[-1]
        answer = is_outdated(self._model, earlier, later, cancelled)
        if cancelled():
            return
        self._unanswered.pop()
        if answer != outdated:
            self._failed = True
            raise ModelError(
                f"{self._model.name} misjudged a sample of outdated facts, so it is not used for "
                "consolidation. Choose a larger model."
            )

    def _next_turn(self) -> Entry | None:
        rows = self._store.query(
            "select * from entries where rowid > coalesce((select rowid from entries where id = ?),"
            " 0) and kind = 'turn' and role = 'user' and speaker is null order by rowid limit 1",
            [self._store.local(_REVIEWED)],
        )
        return Entry.from_row(rows[0]) if rows else None

    def _suspects(self, entry: Entry) -> Iterator[Fact]:
        """Older facts that the turn is like, or that it may lean on: "that's off, then"."""
        store = self._store
        if (
            len(entry.text) > MAX_CLAUSE_CHARACTERS
            or entry.shown != entry.text
            or not any(stated(entry.text))
            or any(fact.version for fact in self._learner.facts_of(entry))
            or self._learner.is_pretence(entry)
        ):
            return
        near = [
            fact
            for earlier in islice(ancestry(store, entry.parent), 2)
            for fact in self._learner.facts_of(earlier)
        ]
        for hit in self._searcher.search(entry.text, limit=2 * _MOST_ASKED, kinds=("fact",)):
            near += select_facts(store, "facts.id = ?", [hit.ref])
        older = {f.id: f for f in near if f.current and f.said_at < entry.at and not f.pinned}
        yield from islice((f for f in older.values() if f.how != "edited"), _MOST_ASKED)

    def _supersede(self, fact: Fact, entry: Entry) -> None:
        """The new version is the turn's own words."""
        statement = as_sentence(turned(made_absolute(entry.text, entry.at)))
        relation = "说" if is_chinese(entry.text) else "said"
        claim = Claim(fact.subject, relation, entry.text, statement, "change")
        identity = fact_id(entry, (-1, -1), claim)
        if not select_facts(self._store, "facts.id = ?", [identity]):
            add_fact(self._store, claim, entry, after=fact, identity=identity)
