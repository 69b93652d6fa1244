"""Reads what a question about the user's life asks for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lumen_memory._facts import USER
from lumen_memory._words import content_words, is_chinese, stem
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions
from lumen_mind._language.clauses import WORD, clauses
from lumen_mind._reader import Reader

_SURE_OF_TOPIC = 0.42
# How people ask, as opposed to what they ask about.
_FRAME = re.compile(
    r"\b(?:(?:going by|based on|from|according to) what i(?:'ve)? (?:have )?(?:told you|said)"
    r"|(?:do|can|could|would) you (?:still |please )?(?:remember|recall|know|tell me|remind me)"
    r"|^(?:list|name|say|recall)|(?:remind|tell|give|show) me|the date of|(?<=job )title"
    r"|(?:did|have) i (?:say|said|tell you|told you|mention(?:ed)?)"
    r"|i (?:said|told you|mentioned)|(?:what|which) (?:kind|sort|date|day|time|year|month)"
    r"|how (?:many|much|do i feel about)|(?:full|first)(?= name)|sorry|able|exactly"
    r"|think (?:of|about))\b"
    r"|你?还?记得|(?:之前|以前|上次|曾经)?(?:[跟和]你)?(?:说|提到?|告诉你|讲)过?|告诉我|说说"
    r"|列出|怎么写|来着|前几天|前阵子|哪一?[年天]|几月|几号"
    r"|什么时候|那天|现在|最近|请|具体|多少|几|哪[里儿个些]",
    re.I,
)
_ASKS_NAME = re.compile(r"(?<= )(?:called|named|names?)\b|叫(?:什么|啥)|名字|姓名", re.I)
_ASKS_WHEN = lex.cue(
    "when the_date (?:what|which)_(?:date|day|year|month|time) how_long_ago",
    "什么时候 哪一?[年天] 几月 几号 几点",
)
_ASKS_WHERE = lex.cue("where whereabouts", "哪[里儿] 在哪(?![个家所]) 什么地方")
_ASKS_MANY = re.compile(
    r"\b(?:what|which|the) (?:are|\w+[^s\W]s)\b(?<! does)(?<! was)(?<! has)|\ball\b|^list|哪些"
    r"|都有?什么",
    re.I,
)
_LIST = re.compile(
    r"\bmy ((?:[\w' ]+, )*[\w' ]+?,? and (?:my )?[\w']+(?: number| code| name)?)"
    r"|我的((?:\w+、)*\w+?和(?:我的)?\w+?)(?=[是叫分都]|$)",
    re.I,
)
_ASKS_AMOUNT = lex.cue("how_(?:much|many|old|tall|heavy|far) what_time", "多少 多大 几[个岁点只辆]")
_REQUESTS = re.compile(r"(?:tell|remind) me|告诉我|说说", re.I)


@dataclass(frozen=True)
class Question:
    text: str
    subject: str  # whom it is about; empty if it does not say
    topic: str
    focus: frozenset[str]  # the stems or hanzi that an answer should hold
    owned: frozenset[str]  # those of them in "my …", which an answer must hold
    asks_name: bool
    asks_past: bool
    asks_when: bool
    asks_where: bool
    asks_many: bool
    asks_amount: bool


def read_questions(reader: Reader, text: str, names: Mapping[str, str]) -> list[Question]:
    """One for each thing asked: "who are my dentist and my vet" asks two."""
    asked, lead = [], ""
    for clause in clauses(text):
        if not clause.question:
            lead = clause.text
            continue
        leans = lex.POINTS_BACK.search(clause.text) or not content_words(
            _FRAME.sub(" ", clause.text)
        )
        own = lex.FIRST_PERSON.search(clause.text)
        asked.append(f"{lead}, {clause.text}" if lead and leans and not own else clause.text)
    found = [
        question
        for part in asked
        for piece in re.split(r",? and (?=(?:what|where|who|when|which|how)\b)", part)
        if (question := read_question(reader, piece, names))
    ]
    return [single for question in found for single in _one_each(reader, question, names)]


def _one_each(reader: Reader, question: Question, names: Mapping[str, str]) -> list[Question]:
    text = question.text
    if not (listed := _LIST.search(text)):
        return [question]
    mine = "我的" if is_chinese(text) else "my "
    things = re.split(r",? and |, |[、和]", listed[1] or listed[2])
    lead, tail = text[: listed.start()], text[listed.end() :]
    if _REQUESTS.match(lead):
        lead, tail = ("", "是什么") if is_chinese(text) else ("what is ", "")
    singles = (lead + mine + re.sub("^(?:my |我的)", "", thing) + tail for thing in things)
    return [one for single in singles if (one := read_question(reader, single, names))]


def read_question(reader: Reader, text: str, names: Mapping[str, str]) -> Question | None:
    subject, rest = _whom(text, names)
    asks_who = re.search(r"^who(?:'s| is| are) (?:my|our)\b|是谁$", text, re.I) and chain(subject)
    asks_name = bool(_ASKS_NAME.search(text) or (asks_who and not content_words(rest)))
    rest = _FRAME.sub(" ", rest)
    asks_past = bool(lex.ASKS_PAST.search(text))
    rest = lex.ASKS_PAST.sub(" ", rest)
    if asks_name:
        rest = re.sub(r"\b(?:called|named|names?)\b|叫|名字|姓名", " ", rest, flags=re.I)
    topic, score = next(iter(reader.topics(text).items()))
    if score < _SURE_OF_TOPIC or topic in ("other", "nothing", "change"):
        topic = ""
    focus = frozenset(content_words(rest))
    if not (focus or topic or asks_name or subject not in ("", USER)):
        return None
    return Question(
        text,
        subject,
        topic,
        focus,
        _owned(rest) & focus,
        asks_name,
        asks_past,
        bool(_ASKS_WHEN.search(text)),
        bool(_ASKS_WHERE.search(text)),
        bool(_ASKS_MANY.search(text)) or (topic in ("hobby", "allergy") and len(focus) < 2),
        bool(_ASKS_AMOUNT.search(text)),
    )


def _whom(text: str, names: Mapping[str, str]) -> tuple[str, str]:
    """The subject, and the text without it."""
    if beings := mentions(text):
        start, end = beings[0].span
        if re.search(r"\b(?:i|we)\b|我(?!们?家)", _FRAME.sub(" ", text[:start]), re.I):
            return "", text  # "what did I give my aunt" is about them both
        return beings[0].subject, f"{text[:start]} my {text[end:].removeprefix(chr(39) + 's')}"
    for name, subject in names.items():
        if subject == USER or name not in text.casefold():
            continue
        if found := re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])('s (\w+))?", text, re.I):
            before = text[: found.start()]
            if found[2] and lex.being_kind(found[2]):
                return f"{subject}'s {found[2]}", before + text[found.end() :]
            return subject, f"{before} {text[found.start() + len(name) :]}"
    asks_who = re.search(r"\bwho(?:'s|m|se)?\b(?! am i)|(?<!我是)谁", text, re.I)
    return USER if lex.FIRST_PERSON.search(text) and not asks_who else "", text


def _owned(text: str) -> frozenset[str]:
    if is_chinese(text):
        found = re.search(r"(?:的|my )(\w+?)(?=[是在叫有 ]|$)", text)
        return frozenset(content_words(found[1]) if found else ())
    found = re.search(r"\b(?:my|our) (.*)", text, re.I)
    words: list[str] = []
    for word in WORD.findall(found[1].lower()) if found else []:
        if not content_words(word) or (words and lex.is_verb(word)):
            break
        words.append(stem(word.removesuffix("'s")))
    return frozenset(words)
