"""Compares a new claim with what is known: does it repeat a fact, replace one, or stand beside?"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from lumen_common.text import content_words, folded
from lumen_memory.profile import (
    HAPPENINGS,
    MOSTLY_ONE_VALUE,
    ONE_VALUE,
    ONE_VALUE_A_KEY,
    attribute_of,
    key_of,
    kindred,
    state_of,
)
from lumen_memory.store import Claim, Fact
from lumen_mind.learn._claims import Told, overlap
from lumen_mind.learn._owners import speaks_of_self
from lumen_mind.understand import PairReader

# Chances of an ending. A home or job that is plainly told replaces above the first, and other
# values above the second.
_STANDS_BESIDE, _ENDS = 0.08, 0.5
_PLAINLY_TOLD = 0.8  # a confidence
_MOST_JUDGED = 3
_DENIES = ("end", "not", "past", "wrong")


def repeats(claim: Claim, known: Sequence[Fact]) -> bool:
    """A second run of five miles is another run."""
    return claim.topic != "did" and any(
        (fact.topic, state_of(fact), key_of(fact)) == (claim.topic, state_of(claim), key_of(claim))
        and folded(fact.value) == folded(claim.value)
        and (claim.held in (None, fact.held) or attribute_of(claim) not in (*HAPPENINGS, "date"))
        for fact in known
    )


def replaced(pairs: PairReader, told: Told, known: Sequence[Fact]) -> list[Fact]:
    """Of its owner's facts, those that the claim leaves as history."""
    claim, state = told.claim, told.telling.state
    attribute, key = attribute_of(claim), key_of(claim)
    sure, doubtful = list[Fact](), list[tuple[Fact, float]]()
    for fact in known:
        theirs = attribute_of(fact)
        if theirs == "did" or (attribute == "did" and state != "end"):
            continue
        if overlap(claim.value, fact.value) and (theirs in kindred(attribute) or state != "now"):
            opposed = {attribute, theirs} in ({"dislike", "like"}, {"dislike", "hobby"})
            opposed |= (state in _DENIES) != (state_of(fact) in _DENIES)
            has_come = (state_of(fact), state) == ("soon", "now")
            if (
                opposed
                or has_come
                or (theirs == attribute in ONE_VALUE_A_KEY and key == key_of(fact))
            ):
                sure.append(fact)
        elif state == "end" and key_of(fact) and key_of(fact) <= {*content_words(claim.value)}:
            sure.append(fact)  # the dose goes with the medicine, and the date with the visit
        elif told.is_a_change_from(fact):
            sure.append(fact)
        elif state in (*_DENIES, "soon") or state_of(fact) in _DENIES:
            continue
        elif key and theirs in (*kindred(attribute), "") and (other := key_of(fact)):
            if other == key and attribute in ONE_VALUE_A_KEY and theirs in (attribute, ""):
                sure.append(fact)
            elif other & key:
                doubtful.append((fact, _ENDS))
        elif theirs == attribute and attribute in ONE_VALUE_A_KEY:
            if attribute not in ("amount", "detail") or _share_a_matter(fact, told):
                doubtful.append((fact, _ENDS))
        elif theirs == attribute and attribute in ONE_VALUE:
            sure.append(fact)
        elif theirs == attribute and attribute in MOSTLY_ONE_VALUE:
            is_plain = told.telling.confidence > _PLAINLY_TOLD
            doubtful.append((fact, _STANDS_BESIDE if is_plain else _ENDS))
    return sure + [
        fact
        for fact, least in doubtful[-_MOST_JUDGED:]
        if pairs.ends(fact.value, fact.quote, told.words) > least
    ]


def _share_a_matter(fact: Fact, told: Told) -> bool:
    """With no key to say what two figures are of, their remarks must have a word in common."""
    values = {*content_words(f"{fact.value} {told.claim.value}")}
    return bool({*content_words(fact.quote)} & {*content_words(told.words)} - values)


def slip(told: Told, wrong: Sequence[str], recent: Sequence[Fact]) -> Fact | None:
    """Which of the facts just spoken of a correction is meant for. `wrong` are values it denies."""
    claim, attribute = told.claim, told.telling.attribute

    def is_filed_with_a_deed(fact: Fact) -> bool:
        return fact.topic == "did" and fact.relation.endswith(f" {attribute}")

    def likelihood(fact: Fact) -> float:
        has_digits = (any(map(str.isdigit, each.value)) for each in (claim, fact))
        return (
            3 * any(overlap(value, fact.value) for value in wrong)
            + 2 * (attribute_of(fact) == attribute or is_filed_with_a_deed(fact))
            + (attribute_of(fact) in kindred(attribute) or attribute == "same")
            + (fact.subject == claim.subject) * (2 if told.telling.owner else 0.2)
            + (len({*has_digits}) == 1) / 2
            + SequenceMatcher(None, folded(claim.value), folded(fact.value)).ratio()
        )

    # "Sorry, I'm 41" says whose age it is, and "sorry, 41" does not.
    says_whose = told.telling.owner or (attribute != "same" and speaks_of_self(told.clause.text))
    fitting = [
        fact
        for fact in recent
        if attribute == "same"
        or attribute_of(fact) in kindred(attribute)
        or is_filed_with_a_deed(fact)
        if (not says_whose or fact.subject == claim.subject or fact.value == claim.value)
        and not (key_of(claim) and key_of(fact) and not key_of(claim) & key_of(fact))
    ]
    return max(fitting, key=likelihood, default=None)


def mended(fact: Fact, told: Told) -> Claim:
    """The fact with the correction's value in it."""
    claim = told.claim
    if fact.value == claim.value or fact.value not in fact.statement:
        return claim if told.telling.attribute != "same" else _filed_like(claim, fact)
    statement = fact.statement.replace(fact.value, claim.value)
    return replace(_filed_like(claim, fact), statement=statement)


def _filed_like(claim: Claim, fact: Fact) -> Claim:
    return replace(claim, subject=fact.subject, relation=fact.relation, topic=fact.topic)
