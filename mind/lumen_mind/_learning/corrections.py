"""A turn that puts right what was said just before: "no, it's 61"."""

import re
from dataclasses import replace

from lumen_memory._facts import Claim, Fact
from lumen_memory._words import content_words, is_chinese
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import Clause, clauses
from lumen_mind._language.repairs import likeness, misspoken_part
from lumen_mind._language.triples import Setting, read_triple
from lumen_mind._reader import Reader

_ADMITS = lex.cue(
    """typo mistyped misspelled misspelt misheard misspoke meant correct(?:ion)? autocorrect
    wrong backwards mistake my_bad not_what_i_said should_be should_have_been make_that
    scratch_that mixed_up""",
    "[打说写听记搞弄算]错 不是.{1,6}是 错字 更正 纠正 口误 应该是 不对 [打说写]反",
)
_OBJECTS = re.compile(r"\W*(?:no|nope|oops|whoops|sorry|actually|wait|not)\b|不是|哎呀|抱歉", re.I)
_LEAD = re.compile(
    r".*\b(?:is|was|are|it's|its|he's|she's|that's|i'm|be|been|meant|mean|said|called|named|"
    r"spelled|spelt|make (?:it|that))\b(?: to (?:say|type))?[\s:]*|.*(?<!不)(?:是|叫)",
    re.I,
)
_SAYING = frozenset(
    content_words("say type write spell name called number sorry oops 叫 名字 说 应该")
)
_DENIED = re.compile(r",? (?:and )?not .*|，?而?不是.*| with an? \w$", re.I)


def is_correction(reader: Reader, text: str) -> bool:
    if re.fullmatch(
        r"\*[\w :]{1,30}|[\w :]{1,30}\*", text.strip()
    ):  # as people mend a typo in a chat
        return True
    if len(text) > 200 or not (_ADMITS.search(text) or _OBJECTS.match(text)):
        return False
    return bool(_ADMITS.search(text)) or reader.acts(text)["correct"] > 0.25


def correct(text: str, recent: list[Fact]) -> tuple[Fact, Claim, Clause] | None:
    """The fact that was wrong, what it should say, and the clause that says so."""
    for clause in reversed(clauses(text)):
        right = _right_value(clause)
        if not right or not recent:
            continue
        fact = max(recent, key=lambda fact: _fit(fact, right))
        wrong = _wrong_part(fact.value, right)
        if wrong.casefold() == right.casefold() or wrong not in fact.statement:
            continue
        # Bare words are taken for the right value only if they resemble the wrong one.
        bare = not _LEAD.match(clause.text) and not lex.FIRST_PERSON.match(clause.text)
        objects = _OBJECTS.match(text) and not set(content_words(_ADMITS.sub("", text))) - {
            *content_words(f"{right} {wrong} wait nope whoops actually 哎 抱歉"),
            *_SAYING,
        }
        if bare and _fit(fact, right) < 0.5 and (not objects or lex.is_verb(right.split()[0])):
            continue
        if clause.text != right:
            # A whole new statement is a correction only if it is about the same thing.
            lead = clause.text[: clause.text.rfind(right)].rpartition(",")[2].rpartition("，")[2]
            about = set(content_words(_ADMITS.sub("", lead))) - _SAYING
            if not about <= set(content_words(f"{fact.statement} {fact.relation}")):
                continue
        value, statement = (text.replace(wrong, right, 1) for text in (fact.value, fact.statement))
        claim = Claim(fact.subject, fact.relation, value, statement, fact.topic, fact.held)
        return (
            fact,
            replace(claim, held=None) if lex.kinds_of(right) & {"weekday", "month"} else claim,
            clause,
        )
    return None


def _right_value(clause: Clause) -> str:
    if clause.question:
        return ""
    text = re.sub(r"^(?:not|不是)[^,，]+[,，]\s*", "", clause.text, flags=re.I)
    text = _DENIED.sub("", re.sub(r"^.*不是.{1,8}?[，,]?而?(?=是)", "", text))
    value = _LEAD.sub("", text) if _LEAD.match(text) else re.split("[,，:：]", text)[-1]
    if lex.FIRST_PERSON.match(value):  # it is all said again, rightly this time
        value = read_triple(value, Setting()).value
    value = value.strip(" *\"“”'")
    short = len(value) <= 12 if is_chinese(value) else len(value.split()) <= 4
    chatter = _ADMITS.search(value) or _OBJECTS.match(value) or lex.FIRST_PERSON.search(value)
    return value if short and content_words(value) and not chatter else ""


def _fit(fact: Fact, right: str) -> float:
    same_sort = misspoken_part(f" {fact.value}", right) is not None
    return same_sort + likeness(_wrong_part(fact.value, right), right) + (fact.topic == "name") / 10


def _wrong_part(value: str, right: str) -> str:
    nearest = max(value.split(), key=lambda word: likeness(word, right))
    if right.isalpha() and right.isascii() and likeness(nearest, right) >= 0.6:
        return nearest
    if span := misspoken_part(f" {value}", right):
        return f" {value}"[slice(*span)]
    return nearest if " " not in right and likeness(nearest, right) >= 0.6 else value
