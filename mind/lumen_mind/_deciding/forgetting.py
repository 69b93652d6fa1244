"""Forgetting by word of mouth. The request itself never reaches the disk."""

import re
import time
from dataclasses import dataclass
from itertools import islice

from lumen_common import Language, say
from lumen_memory._facts import get_fact
from lumen_memory._log import Entry, ancestry
from lumen_memory._store import Store
from lumen_memory._words import content_words
from lumen_memory.forget import (
    Plan,
    plan_for_entries,
    plan_for_everything,
    plan_for_facts,
    plan_for_subject,
    plan_for_words,
)
from lumen_mind._deciding.turn import Turn
from lumen_mind._deciding.wishes import read_wish
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import mentions
from lumen_mind._learning.learner import Learner
from lumen_mind._reader import Reader
from lumen_mind._recall.lookup import Lookup, filed_as
from lumen_mind._recall.questions import read_question
from lumen_mind.privacy import Offer, accept_offer, decline_offer, make_offer

_OFFER_S = 120
_YES = re.compile(
    r"(?:(?:yes|yeah|yep|sure|i'?m sure|ok|okay|do it|go ahead|go on|please|confirm(?:ed)?"
    r"|all of it"
    r"|(?:erase|delete|wipe) it|是的?|对|好的?|确定|确认|都?删[吧了掉]|清[吧了空]"
    r"|嗯)[ ,，.。!！]*)+",
    re.I,
)
_NO = re.compile(r"\W*(?:no|nope|don't|cancel|keep)\b|\W*(?:不|别|算了)", re.I)


@dataclass(frozen=True)
class Verdict:
    reply: str
    erased: bool = False


class Forgetter:
    def __init__(self, store: Store, reader: Reader, lookup: Lookup, learner: Learner) -> None:
        self._store, self._reader, self._lookup, self._learner = store, reader, lookup, learner
        self._offered: tuple[Plan, float] | None = None

    def withdraw_offer(self) -> None:
        """Once anything else has been said, a yes may not be meant for it."""
        self._offered = None

    def handle(self, turn: Turn, last_reply: Entry | None) -> Verdict | None:
        """None if the turn is not about forgetting. `last_reply` is None if it was not logged."""
        language: Language = "zh" if turn.chinese else "en"
        offered, self._offered = self._offered, None
        if offered and time.monotonic() - offered[1] < _OFFER_S:
            if len(turn.text) < 80 and _YES.fullmatch(turn.text):
                return self._hold(accept_offer(self._store, offered[0], language), erased=True)
            if _NO.match(turn.text) and len(turn.text) < 40:
                return self._hold(decline_offer(language))
        wish = read_wish(self._reader, turn.text)
        if wish is None:
            return None
        while self._learner.learn_next():  # or a fact could be made from a copy afterwards
            pass
        if wish.scope == "everything":
            plan = plan_for_everything(self._store)
        elif wish.scope != "last":
            plan = self._named(turn, wish.target)
        elif not (plan := self._last_turn(last_reply)):
            return Verdict(say(language, "forget.not_kept"))
        return self._hold(make_offer(plan, language))

    def _hold(self, offer: Offer, erased: bool = False) -> Verdict:
        self._offered = (offer.plan, time.monotonic()) if offer.plan else None
        return Verdict(offer.reply, erased)

    def _last_turn(self, reply: Entry | None) -> Plan:
        store = self._store
        if reply and (refs := reply.data.get("facts")):  # "that" is what Echo just recalled
            return plan_for_facts(store, [fact for ref in refs if (fact := get_fact(store, ref))])
        before = islice(ancestry(store, reply.id if reply else None), 12)
        said = [entry for entry in before if (entry.kind, entry.role) == ("turn", "user")]
        return plan_for_entries(store, said[:1])

    def _named(self, turn: Turn, target: str) -> Plan:
        store, names, plan = self._store, self._learner.names(), Plan()
        is_word = content_words(target) or target.casefold() in names
        verbatim = is_word and not lex.FIRST_PERSON.search(target)
        if verbatim and (plan := plan_for_words(store, target)):
            return plan
        being = next(iter(mentions(target)), None)
        if being and being.span == (0, len(target)):
            return plan_for_subject(store, *filed_as(store, being.subject)) or plan
        if question := read_question(self._reader, target, names):
            evidence = self._lookup.find(question, turn.speaker, whoever_said_it=True)
            return plan_for_facts(store, [each.fact for each in evidence]) or plan
        return plan
