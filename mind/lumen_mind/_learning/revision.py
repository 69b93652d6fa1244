"""Decides whether a new claim repeats a known fact, replaces it, or stands beside it."""

import re
from collections.abc import Iterable

from lumen_memory._facts import Claim, Fact
from lumen_memory._words import content_words, is_chinese, is_han, terms
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, same_being
from lumen_mind._learning.claims import RELATIONS, Found
from lumen_mind._reader import Reader

# Words that two unrelated facts share all the time.
_LIGHT = frozenset(
    content_words(
        """like love enjoy adore hate stand bear own take make go keep use play new old big
        little day week month year time morning evening night today yesterday anymore longer
        always never usually favourite said good lot bit really january february march april
        june july august september october november december 喜欢 爱 吃 喝 每天 要 会 能 去 来
        做 现 已经 今 年 月 日 最 再 只"""
    )
)
_SINGULAR = re.compile(
    r"favou?rite|number|code|address|password|pin\b|size|rent|salary|name|email|weight|height"
    r"|最|号|码|地址|房租|工资",
    re.I,
)
_PARTNERS = [(kind,) for kind in ("partner", *lex.GROUPS["partner"])]
_FONDNESS = lex.cue("likes? loves? enjoys? adores?", "喜欢 爱")
_OUTRIGHT_CHANGE = lex.cue("switched swapped changed", "改成 换成 改为 改到")
_SET_AGAINST = re.compile(
    r"(?:\b(?:not(?! only| just)|rather than|instead of) |不是(?!只|光))([^,，]+)$", re.I
)
_TAKES_BACK = re.compile(r"\W*(?:actually\b|其实)", re.I)
_PLACE = re.compile(r"(?:in|on|at|under|behind|inside)\b|在", re.I)


def keys(text: str) -> set[str]:
    """The words that say what a fact is about. A single hanzi is weak, but may be all there is."""
    return {word for word in content_words(text) if word not in _LIGHT and not word.isdigit()}


def shares_a_word(first: str, second: str) -> bool:
    shared = keys(first) & keys(second)
    pairs = {term for term in set(terms(first)) & set(terms(second)) if len(term) == 2}
    return any(not is_han(word) or any(set(pair) <= shared for pair in pairs) for word in shared)


def repeated(claim: Claim, known: Iterable[Fact]) -> Fact | None:
    said = set(content_words(claim.statement))
    for fact in known:
        if not same_being(fact.subject, claim.subject) or fact.held != claim.held:
            continue
        if _tone(fact.statement) != _tone(claim.statement):
            continue
        same_value = set(content_words(fact.value)) == set(content_words(claim.value))
        same_kind = fact.relation == claim.relation or (claim.topic and fact.topic == claim.topic)
        if (same_value and same_kind) or said == set(content_words(fact.statement)):
            return fact
    return None


def _tone(statement: str) -> tuple[bool, ...]:
    cues = (lex.ENDING, lex.PAST)
    return lex.is_negative(statement), *(bool(cue.search(statement)) for cue in cues)


def replaced(reader: Reader, found: Found, sentence: str, known: list[Fact]) -> list[Fact]:
    """The known facts that can't stay true beside the claim."""
    claim = found.claim
    ended = bool(lex.ENDING.search(sentence)) or (
        claim.topic == "change" and ("了" in sentence or not is_chinese(sentence))
    )
    changed = ended or bool(lex.CHANGE.search(sentence))
    mine = [fact for fact in known if same_being(fact.subject, claim.subject)]
    if rivals := [fact for fact in mine if _rivals(reader, found, fact, changed)]:
        return rivals
    if mistaken := [fact for fact in mine if _puts_right(claim, sentence, fact)]:
        return mistaken
    if changed and claim.topic in ("job", "employer") and _is_present(claim):
        at_work = [fact for fact in mine if fact.topic in ("job", "employer")]
        if len(at_work) == 1 and (at_work[0].topic, claim.relation) != ("job", "works for"):
            return at_work if claim.relation not in RELATIONS["job"] else []
    # "The landlord put the rent up to 900" is about the user's rent.
    mine += [
        fact
        for fact in known
        if changed
        and not chain(fact.subject)
        and fact not in mine
        and claim.topic not in RELATIONS
        and not fact.topic
    ]
    undone = [fact for fact in mine if _undoes(claim, fact, ended, changed)]
    undone += [
        f
        for f in known
        if f.topic == "name" and f not in mine and _undoes(claim, f, ended, changed)
    ]
    about = keys(claim.statement)
    best = max((len(about & keys(fact.statement)) for fact in undone), default=0)
    return [fact for fact in undone if len(about & keys(fact.statement)) == best]


def _is_present(claim: Claim) -> bool:
    return not any(_tone(claim.statement))


def _rivals(reader: Reader, found: Found, fact: Fact, changed: bool) -> bool:
    """Two values for something that has one at a time."""
    claim = found.claim
    if not _is_present(claim) or (lex.ADDITION.search(found.clause.text) and not changed):
        return False
    if claim.topic == fact.topic == "name":
        kinds = chain(claim.subject)
        if re.match(r"(?:he|she|his|her|its?)\b|[他她它]", found.clause.text, re.I):
            return True  # the same one, and not a second
        return (
            not kinds or kinds[-1] in lex.ONE_AT_A_TIME or bool(re.search("best|最", fact.subject))
        )
    number = lex.VALUE_KINDS["number"]
    if claim.relation == fact.relation == "is" and all(
        number.fullmatch(c.value) for c in (claim, fact)
    ):
        return True  # an age
    if claim.topic == fact.topic and claim.topic in RELATIONS:
        if claim.topic in ("job", "vehicle"):  # a second one is common enough
            return changed or claim.relation == fact.relation
        return not keys(claim.value) & keys(fact.value) or changed or claim.topic != "home"
    if (
        not found.attribute
        or keys(claim.relation) != keys(fact.relation)
        or claim.relation != fact.relation
    ):
        return False
    return bool(
        changed
        or _SINGULAR.search(claim.relation)
        or lex.kinds_of(claim.value) & lex.kinds_of(fact.value)
        or (_PLACE.match(claim.value) and _PLACE.match(fact.value))
        or reader.likeness(claim.value, fact.value) > 0.6
    )


def _puts_right(claim: Claim, sentence: str, fact: Fact) -> bool:
    """The same thing said again with another value: "sheep, not goats", or "actually, in May"."""
    one_off = claim.held and not fact.held
    if claim.relation != fact.relation or one_off or lex.ADDITION.search(sentence):
        return False
    if denied := _SET_AGAINST.search(claim.value):
        old = set(content_words(fact.value))
        return bool(old) and old <= set(content_words(denied[1]))
    if not _TAKES_BACK.match(sentence) or not _is_present(claim) or _is_event(fact):
        return False
    bare = lex.VALUE_KINDS.values()
    return any(kind.fullmatch(claim.value) and kind.fullmatch(fact.value) for kind in bare)


def _undoes(claim: Claim, fact: Fact, ended: bool, changed: bool) -> bool:
    """The claim denies, ends or moves the very thing that the fact is about."""
    new, old = keys(claim.statement), keys(fact.statement)
    shared = new & old
    if fact.topic == "name":  # a partner's name goes when the two part
        return ended and bool(keys(fact.value) & new) and chain(fact.subject)[-1:] in _PARTNERS
    if not shared:
        return False
    if all(map(is_han, shared)) and len(shared) < min(2, len(keys(fact.value))):
        pairs = set(terms(claim.statement)) & set(terms(fact.statement))
        if not any(len(pair) > 1 for pair in pairs) and not (ended and fact.value[-1] in shared):
            return False
    opposed = lex.is_negative(claim.statement) != lex.is_negative(fact.statement)
    if opposed and (new <= old or (old <= new and ended)):
        return True
    averse = lex.AVERSION.search(claim.statement) and _FONDNESS.search(fact.relation)
    if {claim.topic, fact.topic} == {"likes", "dislikes"} or (opposed and (changed or averse)):
        thing, other = keys(_object(claim.value)), keys(_object(fact.value))
        if other and other <= thing and len(thing - other) <= 2 * changed:
            return True
    head = next((word for word in reversed(content_words(_object(fact.value))) if word in old), "")
    whole = len(shared) * 2 >= len(old) or head in shared
    if ended and whole and not lex.is_negative(fact.statement) and not _is_event(fact):
        return True
    same_kind = lex.kinds_of(claim.value) & lex.kinds_of(fact.value)
    if changed and same_kind and (len(shared) * 2 >= len(old) or _subject_word(fact) in shared):
        return not _is_event(fact)
    if changed and _refills(claim, fact) and not lex.ADDITION.search(claim.statement):
        return not (_is_event(fact) or opposed)
    # "I put it in the drawer" after "I put it on the shelf".
    placed = all(re.search(r"\b(?:in|on|at|under)\b|在", c.statement) for c in (claim, fact))
    thing = keys(_object(claim.value))
    return (
        placed
        and bool(thing)
        and thing == keys(_object(fact.value))
        and claim.relation == fact.relation
        and claim.value != _object(claim.value)
    )


def _refills(claim: Claim, fact: Fact) -> bool:
    """The same frame with a new filling: "our club meets at" another place."""
    frame = keys(fact.relation)
    outright = len(frame) > 1 or _OUTRIGHT_CHANGE.search(claim.statement)
    if outright and frame and frame <= keys(claim.statement):
        return True
    # A light frame such as "goes to" will do only if one name takes another's place.
    new, old = ([w for w in c.relation.split() if w not in lex.ADVERBS] for c in (claim, fact))
    named = claim.value[:1].isupper() and fact.value[:1].isupper()
    return new == old and len(new) > 1 and new[-1] in lex.PREPOSITIONS and named


def _subject_word(fact: Fact) -> str:
    """The first word that says what it is about: "choir" of "choir practice is at six"."""
    return next((word for word in content_words(fact.statement) if word not in _LIGHT), "")


def _object(value: str) -> str:
    """The value up to its first preposition: "a kayak" of "a kayak from my uncle"."""
    return re.split(rf" (?:{'|'.join(sorted(lex.PREPOSITIONS))}|every) ", value)[0]


def _is_event(fact: Fact) -> bool:
    """What has happened stays true."""
    return (
        fact.held is not None and fact.held <= fact.said_at.date().isoformat() and fact.topic == ""
    )
