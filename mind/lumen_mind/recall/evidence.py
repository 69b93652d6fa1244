"""Weighs one remark as the answer to a question, from what both readers and search make of it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lumen_common import ties
from lumen_common.text import content_words, folded, terms, units
from lumen_memory.profile import Being, attribute_of, bare, kindred, links
from lumen_memory.store import USER, Entry, Fact
from lumen_mind.learn import speaks_of_self
from lumen_mind.recall.amounts import has_a_figure
from lumen_mind.understand import Verdict

EVIDENCE_WEIGHTS: dict[str, float] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)
OF_ANYTHING = ("detail", "date", "amount")  # such a value says nothing without what it is of
CATCH_ALL = ("event", "plan", "did", "thing", "routine", "trait", *OF_ANYTHING)
_WELL_DEFINED = ("age", "birthday", "home", "origin", "allergy", "job", "employer", "vehicle")
_IN_FIGURES = ("amount", "age", "dose", "birthday", "contact", "code")
_USUAL_LIKENESS = 0.35
ANSWERS = -1.0  # the log-odds above which a remark is taken to answer


@dataclass(frozen=True)
class Query:
    text: str
    attribute: str = ""
    who: str = ""  # the user's words for whom it is about
    beings: tuple[Being, ...] = ()  # whom those mean, if Echo knows them
    speaker: str | None = None
    asked_in: str = ""  # the entry that asks, which can't answer

    @property
    def is_about_the_user(self) -> bool:
        return not self.who and speaks_of_self(self.text)


@dataclass(frozen=True)
class Remark:
    """Some words of a turn, with the facts that they gave."""

    entry: Entry
    text: str
    facts: tuple[Fact, ...] = ()
    restated: bool = False  # the text is Echo's wording of its one fact, in the first person


@dataclass(frozen=True)
class Evidence:
    remark: Remark
    words: str  # that answer, if it does
    facts: tuple[Fact, ...]  # that hold those words, or are filed under what was asked
    filed_so: bool
    in_part: bool  # it is one of several things to count or add up
    features: Mapping[str, float] = field(compare=False)

    @property
    def odds(self) -> float:
        """The log-odds that it answers."""
        return sum(EVIDENCE_WEIGHTS[name] * value for name, value in self.features.items())

    @property
    def is_of_the_same_thing(self) -> bool:
        """And of the same person, so that it may be offered though it does not surely answer."""
        ties = ("filed_so", "filed_loosely_so", "shared_words", "names_the_person")
        return any(self.features[tie] for tie in ties) and not self.features["of_someone_else"]

    @property
    def why(self) -> str:
        return f"“{self.words}” answers it, with log-odds of {self.odds:.1f}"


def weighed(query: Query, remark: Remark, verdict: Verdict, likeness: float) -> Evidence:
    """`likeness` is the cosine of the question and the remark."""
    words, asked = folded(verdict.span.text), {*content_words(query.text)}
    theirs = [fact for fact in remark.facts if _is_theirs(fact, query)]
    in_common = len(asked & {*content_words(remark.text)}) / max(len(asked), 1)
    filed = [fact for fact in theirs if attribute_of(fact) == query.attribute]
    filed = filed if in_common or query.beings or query.attribute not in OF_ANYTHING else []
    akin = [fact for fact in theirs if attribute_of(fact) in kindred(query.attribute)]
    pointed = [f for f in remark.facts if words in folded(f.value) or folded(f.value) in words]
    shared = {*content_words(words)}
    pointed = pointed or [f for f in remark.facts if shared & {*content_words(f.value)}]
    covering = [
        f for f in akin if len(asked) > 1 and asked <= {*content_words(f"{f.quote} {f.statement}")}
    ]
    agreed = [fact for fact in filed if fact in pointed]
    is_loose = query.attribute in CATCH_ALL
    # The user's own job is no answer about their wife's, however near the two are told.
    anothers = [f for f in pointed if f not in theirs and attribute_of(f) == query.attribute]
    is_defined = query.attribute in _WELL_DEFINED
    is_named = bool(query.who) and mentions(remark.text, query.who, *query.beings)
    is_clear_who = bool(query.beings) or (bare(query.who) in ties() and not is_named)
    has_figures = has_a_figure(words) or any(has_a_figure(fact.value) for fact in filed)
    is_personal = remark.facts or speaks_of_self(remark.text)
    features = {
        "always": 1,
        "pair_reader": verdict.odds,
        "likeness": likeness - _USUAL_LIKENESS,
        "shared_words": in_common,
        "filed_so": bool(filed) and not is_loose,
        "filed_loosely_so": bool(filed) and is_loose,
        "readers_agree": bool(agreed),
        "points_at_a_fact": bool(pointed),
        "has_every_word": bool(covering),
        "filed_otherwise": is_defined and bool(pointed) and not akin,
        "names_the_person": is_named,
        "of_someone_else": not filed and _is_elsewhere(query, remark, theirs, pointed),
        "anothers_value": is_defined and is_clear_who and bool(anothers) and not filed,
        "filed_akin": bool(akin) and not filed,
        "lacks_a_figure": query.attribute in _IN_FIGURES and not (verdict.in_part or has_figures),
        "impersonal": query.is_about_the_user and not (is_personal or has_figures),
        "repeats_the_question": bool(shared) and shared <= asked,
    }
    agreed = agreed or [fact for fact in covering if fact in pointed or fact in filed]
    facts = agreed or filed or pointed or (remark.facts if remark.restated else ())
    return Evidence(
        remark, verdict.span.text, tuple(facts), bool(agreed), verdict.in_part, features
    )


def mentions(text: str, who: str, *beings: Being) -> bool:
    """Whether the text has the words for someone, another word for their tie, or their name."""
    wanted, said = links(bare(who))[-1:], {*terms(text)}
    names = [bare(who), *(name for being in beings for name in (being.name, being.tie) if name)]
    if any((own := {*terms(name)}) and own <= said for name in names):
        return True
    ties = (tie for word in {*units(text), *said} for tie in links(bare(word)))
    return any(tie in wanted or any(w.name in tie.broader for w in wanted) for tie in ties)


def _is_theirs(fact: Fact, query: Query) -> bool:
    if query.beings or query.who:
        return any(fact.subject in being.subjects for being in query.beings)
    return fact.subject == USER or not query.is_about_the_user


def _is_elsewhere(
    query: Query, remark: Remark, theirs: Sequence[Fact], pointed: Sequence[Fact]
) -> bool:
    others = [fact for fact in pointed if fact not in theirs]
    only_others = bool(others) and len(others) == len(pointed)
    if query.who:
        is_known = bool(query.beings) and any(fact.subject != USER for fact in pointed)
        is_absent = not (theirs or mentions(remark.text, query.who, *query.beings))
        return is_absent or (is_known and only_others)
    # "Who do I play squash with?" is about the user, and is answered by someone else's name.
    same = only_others and attribute_of(others[0]) == query.attribute != "name"
    return query.is_about_the_user and same
