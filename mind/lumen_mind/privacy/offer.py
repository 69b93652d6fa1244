"""Forgetting in conversation: Echo names what would go, and erases it only after a yes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lumen_common import Language, listed, say
from lumen_common.text import is_chinese
from lumen_memory.forget import Cut, Plan, Words, erase, may_miss_unsynced
from lumen_memory.profile import key_words
from lumen_memory.store import USER, Fact, Store

_KINDS = "fact turn reply document reminder event item note instruction card".split()
_BOOKKEEPING = ("undo", "import", "unread_edit")
_TOPICS = (
    "home origin employer job school vehicle age birthday allergy medication health name".split()
)
_MOST_NAMED = 3


@dataclass(frozen=True)
class Offer:
    """A reply, which must not be logged, and what a yes to it would erase."""

    reply: str
    plan: Plan | None = None  # None if the reply asks nothing


def make_offer(plan: Plan, language: Language) -> Offer:
    """The question that names what would go, without its secret, and what would stay."""
    if plan.everything and plan:
        return Offer(say(language, "forget.ask_everything", all=_count(plan.core, language)), plan)
    others, lookalikes = _others(plan, language), _lookalikes(plan, language)
    if not plan:
        if others:
            return Offer(say(language, "forget.ask_only_others", others=others), plan.remainder())
        return Offer(say(language, "forget.nothing") + lookalikes)
    named, counts = _name(plan, language), _count(plan.core, language)
    goes = say(language, "forget.goes_named" if named else "forget.goes", it=named, all=counts)
    stays = say(language, "forget.stays", others=others) if others else ""
    return Offer(say(language, "forget.ask", goes=goes, stays=stays), plan)


def accept_offer(store: Store, plan: Plan, language: Language) -> Offer:
    """Erases the plan's core. The reply offers the others, if there are any, for one more yes."""
    may_miss = may_miss_unsynced(store, plan)
    erase(store, plan)
    reply = say(language, "forget.done") + say(language, "forget.unsynced") * may_miss
    if others := _others(plan, language):
        return Offer(reply + say(language, "forget.ask_others", others=others), plan.remainder())
    return Offer(reply + _lookalikes(plan, language))


def decline_offer(language: Language) -> Offer:
    return Offer(say(language, "forget.kept"))


def _others(plan: Plan, language: Language) -> str:
    return _count((other.cuts[0] for other in plan.others if not other.lookalike), language)


def _lookalikes(plan: Plan, language: Language) -> str:
    alike = _count((other.cuts[0] for other in plan.others if other.lookalike), language)
    return say(language, "forget.lookalikes", others=alike) if alike else ""


def _count(cuts: Iterable[Cut], language: Language) -> str:
    """Such as "1 fact and 2 reminders"."""
    things = {(cut.kind, cut.fact.thread if cut.fact else cut.ref) for cut in cuts}
    kinds = [kind for kind, _ in things if kind not in _BOOKKEEPING] or [k for k, _ in things]
    counts = Counter(kind if kind in _KINDS else "other" for kind in kinds)
    present = (kind for kind in (*_KINDS, "other") if counts[kind])
    return listed(language, [say(language, f"forget.{k}", count=counts[k]) for k in present])


def _name(plan: Plan, language: Language) -> str:
    """What the facts are about, or nothing if that can't be said briefly."""
    secrets = Words([*plan.secrets, *(fact.value for fact in plan.facts)])
    names = list(dict.fromkeys(_topic(fact, secrets, language) for fact in plan.facts))
    return listed(language, names) if len(names) <= _MOST_NAMED else ""


def _topic(fact: Fact, secrets: Words, language: Language) -> str:
    if fact.subject == USER and fact.topic in _TOPICS:
        return say(language, f"forget.topic_{fact.topic}")
    label = fact.relation if fact.subject == USER else fact.subject
    if fact.subject == USER and is_chinese(label):  # an attribute's name is English
        label = key_words(fact)
    if not label or secrets.may_be_in(label) or is_chinese(label) != (language == "zh"):
        month = fact.said_at.month if language == "zh" else f"{fact.said_at:%B}"
        return say(language, "forget.told_on", day=fact.said_at.day, month=month)
    if fact.subject == USER:
        return say(language, "forget.filed_as", relation=label)
    return say(language, "forget.about_role" if label.islower() else "forget.about", who=label)
