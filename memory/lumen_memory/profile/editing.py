"""Changes that the user makes by hand, filed so that Echo's answers follow them."""

import re
from dataclasses import replace

from lumen_common import Language, say, sayings
from lumen_common.errors import InputError
from lumen_common.text import folded, is_chinese
from lumen_memory.profile.attributes import (
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    attribute_named,
    attribute_of,
    key_words,
    state_of,
    topic_of,
)
from lumen_memory.profile.people import ALIAS, ME, Being, People, new_being
from lumen_memory.store import (
    Claim,
    Fact,
    Store,
    amend_fact,
    edit_fact,
    facts_on,
    fold_into,
    plain_claim,
    retire_fact,
)


def write_fact(
    store: Store,
    subject: str,
    relation: str,
    value: str,
    old: Fact | None = None,
    *,
    beside: bool = False,
) -> Fact:
    """Supersedes `old`, and the present value of an attribute that takes only one.

    With `beside`, a second home or job leaves the first standing.
    """
    claim, people = plain_claim(subject, relation, value), People(store)
    owner = people.of(claim.subject)
    known = facts_of(store, owner)
    alike = (_attribute(fact) for fact in known if folded(fact.relation) == folded(claim.relation))
    claim = replace(claim, topic=topic_of(next(alike, "") or attribute_named(claim.relation)))
    refiled = not old or (old.subject, old.relation) != (claim.subject, claim.relation)
    rivals = [fact for fact in known if refiled and fact != old and _replaces(claim, fact, beside)]
    keeps_wording = old and not refiled and old.statement.count(old.value) == 1
    statement = "" if keeps_wording else _statement(claim, owner, _language(store, claim))
    with store.transaction():
        earlier = old or (rivals.pop() if rivals else None)
        fact = edit_fact(
            store, claim.subject, claim.relation, claim.value, earlier,
            topic=claim.topic, statement=statement,
        )  # fmt: skip
        for rival in rivals:
            fold_into(store, fact, rival)
        if claim.topic == "name":
            _follow_name(store, owner, people.of(claim.subject).name)
    return fact


def merge_people(store: Store, keeper: Being, other: Being) -> None:
    """Files that the two are one. The keeper's name and tie come first."""
    if ME in (keeper, other) or keeper == other:
        raise InputError("Choose two different people, neither of whom is you.")
    language = _language(store, Claim(other.subject, "", keeper.subject, ""))
    said = say(language, "facts.is_a", name=other.label(language), who=keeper.label(language))
    with store.transaction():
        if not other.tie:
            _reword(store, other, _names(other), _called(keeper, language))
        statement = _sentence(said, language)
        edit_fact(store, other.subject, "same as", keeper.subject, topic=ALIAS, statement=statement)


def end_fact(store: Store, fact: Fact) -> None:
    """Makes history of it. The end of an alias parts the two people whom it merged."""
    people = People(store)
    merged = people.of(fact.subject)
    with store.transaction():
        retire_fact(store, fact)
        if fact.topic == ALIAS and not (parted := people.of(fact.subject)).tie:
            labels = [_called(merged, language) for language in ("en", "zh")]
            _reword(store, parted, [*labels, *map(_capitalized, labels)], parted.name)


def facts_of(store: Store, being: Being) -> list[Fact]:
    """The current ones, oldest first."""
    return facts_on(store, being.subjects, None, newest=-1)


def _attribute(fact: Claim) -> str:
    """A line that an earlier release took in by hand has no topic."""
    return attribute_of(fact) or attribute_named(fact.relation)


def _replaces(claim: Claim, fact: Fact, beside: bool) -> bool:
    attribute = attribute_of(claim)
    if attribute != _attribute(fact) or {state_of(claim), state_of(fact)} != {"now"}:
        return False
    if attribute in ONE_VALUE_A_KEY:
        return bool(key := key_words(claim)) and folded(key) == folded(key_words(fact))
    return attribute in ONE_VALUE or (attribute in MOSTLY_ONE_VALUE and not beside)


def _language(store: Store, claim: Claim) -> Language:
    """The one that the user has been speaking, since Echo words an answer only in that."""
    said = [fact.quote for fact in facts_on(store, None, None, newest=40) if fact.how != "edited"]
    if is_chinese(claim.relation) or not said:
        said = [claim.subject + claim.relation + claim.value]
    return "zh" if 2 * sum(map(is_chinese, said)) > len(said) else "en"


def _statement(claim: Claim, owner: Being, language: Language) -> str:
    attribute, key = attribute_of(claim), key_words(claim)
    own = f"facts.own_{attribute}"
    template = own if owner == ME and own in sayings(language) else f"facts.{attribute}"
    who = owner.label(language, named=False) if attribute == "name" else _called(owner, language)
    wording = sayings(language).get(template, "")
    if not wording or state_of(claim) != "now" or ("{key}" in wording and not key):
        said = plain_claim(owner.subject if owner == ME else who, claim.relation, claim.value)
        return _capitalized(said.statement)
    whose = say(language, "facts.yours" if owner == ME else "facts.theirs", who=who)
    words = say(language, template, who=who, whose=whose, key=key, value=claim.value)
    return _sentence(words, language)


def _called(being: Being, language: Language) -> str:
    """A name can be put right later, so it stands in a statement only where no tie would do."""
    return being.label(language, named=being.subject != being.tie)


def _sentence(words: str, language: Language) -> str:
    return say(language, "facts.sentence", words=_capitalized(words).rstrip(".。"))


def _capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def _names(being: Being) -> list[str]:
    names = (being.name, *(new_being(subject).name for subject in being.subjects))
    return list(filter(None, names))


def _follow_name(store: Store, being: Being, name: str) -> None:
    """Has the facts about someone, and those that list them as kin or a pet, use the new name."""
    if not (being.name and name) or being.name == name:
        return
    _reword(store, being, _names(being), name)
    for fact in facts_on(store, None, ["kin", "pet"], newest=-1):
        if fact.value == being.name:
            edit_fact(store, fact.subject, fact.relation, name, fact)


def _reword(store: Store, being: Being, old_names: list[str], name: str) -> None:
    # The new name is among them, lest "Ann" be found again in "Ann Lee".
    either = "|".join(map(re.escape, sorted({*old_names, name}, key=len, reverse=True)))
    for fact in facts_of(store, being):
        # The value is matched first and kept: May's birthday may be in May.
        pattern = rf"({re.escape(fact.value)})|(?<![A-Za-z])(?:{either})(?![A-Za-z])"
        statement = _capitalized(re.sub(pattern, lambda found: found[1] or name, fact.statement))
        if fact.topic not in ("name", ALIAS) and statement != fact.statement:
            amend_fact(store, fact, statement=statement)
