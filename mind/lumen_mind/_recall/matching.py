"""Judges how well one thing that the user said answers a question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lumen_memory._facts import USER, Fact
from lumen_memory._when import find_periods
from lumen_memory._words import content_words, is_chinese, is_han, stem, units
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions, same_being
from lumen_mind._language.clauses import WORD
from lumen_mind._language.person import turned
from lumen_mind._learning.claims import RELATIONS
from lumen_mind._learning.revision import keys
from lumen_mind._reader import Reader
from lumen_mind._recall.questions import Question

_SYNONYM = 0.66  # the cosine at which one word can stand for another
# For these the kind of fact is all that a question needs to name.
_WHOLE_TOPICS = {*RELATIONS, "origin", "allergy", "medication", "pet", "health"} - {"name"}
KINDRED = {
    "job": "employer",
    "employer": "job",
    "hobby": "likes",
    "likes": "hobby",
    "allergy": "dislikes",
}
_AMOUNT = lex.cue("one half once twice noon midnight no", "一 两 半 没")
_ASKS_COLOUR = lex.cue("colou?r", "颜色")
# How a question asks for each part, and how an answer shows that it holds it.
_PARTS_OF_AN_ADDRESS = (
    (
        lex.cue("street road lane avenue", "[路街巷] 胡同"),
        lex.cue(
            "street st road rd lane avenue close drive way terrace crescent place row square "
            "gardens court boulevard",
            "[路街巷道弄] 胡同",
        ),
    ),
    (lex.cue("floor storey", "[楼层]"),) * 2,
    (lex.cue("post_?code zip", "邮编"),) * 2,
)
_PLACED = lex.cue(
    "in on at to under behind near by from inside home with beside for into off", "在 到 去 里 上"
)


@dataclass(frozen=True)
class Said:
    fact: Fact  # with no id, if it is a sentence from which no fact was made
    sentence: str  # the whole sentence that it stands in


@dataclass(frozen=True)
class Evidence:
    fact: Fact
    sentence: str
    score: float
    sure: bool  # otherwise it is only related
    why: str
    cover: float = 0.0  # the share of the question's words that it holds
    afterthought: bool = False  # said later, and may change the answer


def judge(
    reader: Reader, question: Question, said: Said, names: Mapping[str, str]
) -> Evidence | None:
    fact = said.fact
    about = _is_about(question, fact, names)
    if not about and _is_about_another(question, fact):
        return None
    same_topic = about and bool(question.topic) and fact.topic == question.topic
    covered = _coverage(reader, question, said, same_topic)
    weights = {word: 1.0 if keys(word) or word.isdigit() else 0.3 for word in covered}
    cover = sum(covered[word] * weights[word] for word in covered) / (sum(weights.values()) or 1)
    owned = sum(covered[word] > 0 for word in question.owned) / (len(question.owned) or 1)
    complete = not question.owned or owned >= (0.65 if is_chinese(question.text) else 1)
    meaning = reader.likeness(question.text, turned(fact.statement))
    if question.asks_name:
        sure = complete and (cover >= 0.6 or not covered) and _gives_name(question, fact, about)
    elif same_topic and (question.topic in _WHOLE_TOPICS or cover == 1):
        sure = complete
    elif not covered:
        sure = about and question.topic in ("", "pet") and question.subject not in ("", USER)
    else:
        sure = complete and (cover >= 0.6 or (cover >= 0.3 and meaning >= 0.5) or meaning >= 0.66)
        sure &= not (question.topic in _WHOLE_TOPICS and cover < 0.6)
    sure &= about or _speaks_of(question, fact)
    sure &= not (
        question.focus and chain(question.subject) and not any(covered.values()) and not same_topic
    )
    sure &= _is_the_right_sort(question, fact, same_topic)
    kindred = about and (same_topic or fact.topic == KINDRED.get(question.topic))
    shares_a_word = any(covered[word] and weights[word] == 1 for word in covered)
    its_being = about and bool(chain(question.subject))
    if not sure:
        meaning = max(meaning, reader.likeness(question.text, said.sentence))
        if not (kindred or its_being or meaning >= (0.15 if shares_a_word else 0.27)):
            return None
    score = cover + meaning / (3 if sure else 1) + same_topic / 2 + kindred / 5 + about / 4
    why = f"words {cover:.2f}, meaning {meaning:.2f}" + f", topic {fact.topic}" * same_topic
    return Evidence(fact, said.sentence, score - 0.1 * (not fact.current), sure, why, cover)


def _coverage(reader: Reader, question: Question, said: Said, same_topic: bool) -> dict[str, float]:
    """For each word of the question, how surely the fact holds it."""
    fact = said.fact
    text = f"{fact.statement} {fact.relation} {fact.subject if fact.subject != USER else ''}"
    held = set(content_words(text))
    kinds = {lex.being_kind(unit) for unit in units(text)} - {None}
    # Once the topic matches, the words that only name it need not.
    held |= reader.topic_words(question.topic) if same_topic else set()
    spelled = [
        unit for unit in units(text) if unit.isascii() and unit.isalpha() and stem(unit) in held
    ]
    spelled = [unit for unit in spelled if not lex.NAMING.match(unit)]  # a nickname is not the name
    asked = {stem(unit): unit for unit in units(question.text)}

    def covers(word: str) -> float:
        if word in held or lex.being_kind(asked.get(word, word)) in kinds:
            return 1.0
        if is_han(word) or word.isdigit():
            return 0.0
        reader.prepare([asked.get(word, word), *spelled])
        return 0.8 * any(reader.likeness(asked.get(word, word), own) >= _SYNONYM for own in spelled)

    return {word: covers(word) for word in question.focus}


def _is_the_right_sort(question: Question, fact: Fact, same_topic: bool) -> bool:
    """A fact can be about the very thing, and still not say where, how much, what colour or who."""
    kinds = lex.kinds_of(fact.quote)
    if question.asks_where and not same_topic and not _PLACED.search(fact.statement):
        return False
    if question.asks_amount and "number" not in kinds and not _AMOUNT.search(fact.quote):
        return False
    if _ASKS_COLOUR.search(question.text) and "colour" not in kinds:
        return bool(_ASKS_COLOUR.search(fact.quote)) or _last_word(fact) not in question.focus
    for asks, holds in _PARTS_OF_AN_ADDRESS if question.topic == "home" else ():
        if asks.search(question.text) and not holds.search(fact.quote):
            return False
    if re.match(r"who(?! am)\b", question.text, re.I) and not _names_someone(fact):
        return False
    company = re.search(r"^who\b.* with$|[和跟]谁", question.text, re.I)
    return not company or bool(re.search(r"\b(?:with|and)\b|[和跟陪带]", fact.quote))


def _names_someone(fact: Fact) -> bool:
    words = WORD.findall(fact.quote)
    return (
        fact.subject != USER
        or fact.topic in ("name", "employer", "likes")
        or any(word[0].isupper() and content_words(word) for word in words)
        or any(lex.being_kind(word) or lex.NAMING.match(word) for word in words)
        or bool(re.search(r"\b(?:to|from|with|by|for|is) \w", fact.quote))
    )


def _last_word(fact: Fact) -> str:
    """Of the value, without its date: "teal" in "my coat is teal", "coat" in "I bought a coat"."""
    periods = find_periods(fact.value, fact.said_at)
    return (content_words(fact.value[: periods[0].span[0]] if periods else fact.value) or [""])[-1]


def _gives_name(question: Question, fact: Fact, about: bool) -> bool:
    if fact.topic == "name":
        return about
    undated = re.sub(lex.MONTH, "", fact.statement, flags=re.I)
    proper = question.focus and re.search(r" (?!I\b)[A-Z]|《", undated)
    return bool(
        (lex.NAMING.search(undated) or proper) and (question.focus or chain(question.subject))
    )


def _is_about(question: Question, fact: Fact, names: Mapping[str, str]) -> bool:
    if question.subject == USER and not chain(fact.subject) and fact.topic in ("", "name"):
        # "My choir", of "Choir is at six".
        return fact.subject == USER or bool(question.owned & keys(fact.subject))
    subjects = {fact.subject, names.get(fact.subject.casefold(), fact.subject)}
    return not question.subject or any(
        same_being(each, question.subject, loosely=True) for each in subjects
    )


def _speaks_of(question: Question, fact: Fact) -> bool:
    """A fact about one being can still answer for another: "my aunt lent me a ladder"."""
    if question.subject == USER:
        asks_about_a_thing = bool(question.focus) and not question.topic and not question.asks_name
        return asks_about_a_thing and bool(re.search(r"\byour?\b|你", fact.statement[5:]))
    if fact.subject == USER and question.subject.casefold() in fact.statement.casefold():
        return True
    beings = mentions(turned(fact.statement))
    return any(same_being(being.subject, question.subject) for being in beings if being.span[0])


def _is_about_another(question: Question, fact: Fact) -> bool:
    """Then it is not even worth offering as the nearest thing known."""
    if _speaks_of(question, fact):
        return False
    asked, told = chain(question.subject), chain(fact.subject)
    if question.subject == USER:
        return bool(question.topic) or not question.focus & keys(fact.statement)
    if asked and told:
        return asked[0] != told[0]
    return fact.subject == USER and fact.topic in _WHOLE_TOPICS | {"name"}
