"""Finds what a turn claims about the speaker's life."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from lumen_memory._facts import USER, Claim
from lumen_memory._log import MASK, Entry
from lumen_memory._when import find_periods, made_absolute
from lumen_memory._words import content_words, is_chinese
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import chain, mentions
from lumen_mind._language.clauses import NOISE, WORD, Clause, clauses
from lumen_mind._language.person import as_sentence, turned
from lumen_mind._language.triples import Setting, Triple, read_triple
from lumen_mind._reader import Reader

MAX_CLAUSE_CHARACTERS = 300
_SURE_OF_TOPIC = 0.35
_SURE_WITHOUT_SUBJECT = 0.4
# Topics that have one value at a time, and the relation that they are filed under.
RELATIONS = {
    "name": ("name", "名字"),
    "home": ("lives in", "住在"),
    "employer": ("works for", "就职于"),
    "job": ("works as", "职业"),
    "school": ("studies at", "就读于"),
    "vehicle": ("drives", "开"),
    "age": ("age", "年龄"),
    "birthday": ("birthday", "生日"),
}
_PROPER = re.compile(r"\b(?!I\b|I')[A-Z][\w'&-]*(?:(?: (?:of|upon|on|and|&))? [A-Z][\w'&-]*)*")
_SOMEONE = re.compile(r"[A-Z][a-z]+(?= (?:from|at|next door)\b)")
_SPECIFIC = re.compile(r"\d| (?!I\b)[A-Z]|^我?(?:叫|姓|住)|过敏")
_SCHEDULED = re.compile(
    rf"\b(?:on|every) {lex.WEEKDAY}|\bat \d|\d ?[ap]m\b|每(?:周|星期)|[\d一二三四五六七八九十]点",
    re.I,
)
_CODE = re.compile(
    r"(?:[\w']+ ){0,3}(?:code|number|pin|password|reference)(?: is|'s|:) ?\w*\d{3}[\w -]*"
    r"|\w{1,6}[码号][是为：:]? ?[A-Za-z]*\d{3}[A-Za-z\d -]*",
    re.I,
)
_ARITHMETIC = frozenset(
    content_words("plus minus times divided multiplied squared percent x 加 减 乘 除 以 去 上 再")
)
_REPORTED = re.compile(
    r"(?<!我)(?:[跟对和]我说|告诉我)|\b(?:he|she|they) (?:said|says|goes|was like) i\b", re.I
)
_HANDED_OVER = re.compile(
    rf"(?:{lex.REWRITING.pattern}|\b(?:check|says|said|wrote|reads|e-?mail|letter|article|recipe"
    r"|message from|text from)\b|写道|邮件|[他她]说)[^\n:：.。]{0,40}(?:[:：](?!\d)|\n)",
    re.I,
)
_QUOTED_WHOLE = re.compile(r'\s*(?:"[^"]*"|“[^”]*”|「[^」]*」)')
# Someone who mentions "a" text, with no author and no word that points at it, goes on to retell it.
_MENTIONS_A_TEXT = re.compile(r"\b(?:i|we)\b[^.:]*\ban? (?:\w+ )?$", re.I)
_QUOTES_IT = lex.cue("from by says? said saying reads? wrote here below follow\\w+ like")
_NAMES = re.compile(
    r"(?:am|is|are|was) (?:called|named)|(?:full )?name|go(?:es)? by|名字|名?叫做?|姓"
)
_TITLED = re.compile(r"(?:an? )?(?:dr|mr|mrs|ms|miss|prof)\b|[老小阿].$|.(?:医生|老师)$", re.I)
_NAMED = re.compile(r"\b(?:called|named)\s+(.+)|(?:名叫|叫做|叫)(?!我|了)([^的，]{1,8})", re.I)
_INTRODUCES = re.compile(r"(\w+) an? (?=(.+))", re.I)
_ENDS_A_THING = lex.PREPOSITIONS | {"today", "yesterday", "last", "recently"}
_NAMES_IT = re.compile(
    r"(?i:(?:(?:i|we)(?:'ve| have)? )?(?:named|christened|call(?:ed)?) (?:it|her|him)"
    r"|(?:it|she|he)(?:'s| is) (?:called|named)|(?:its|her|his) name(?:'s| is))"
    r" ([A-Z][\w'-]*(?: [A-Z][\w'-]*){0,2})"
)
_WHILE = re.compile(
    r"(?:,? (?:now|nowadays|these days|currently|any ?more|for good|again))+$", re.I
)
_TO_ECHO = re.compile(r"^(?:\S+ ){0,4}(?<!tell )(?<!told )you\b(?! know)|(?<![迷诉跟和])你", re.I)
_ASKS_OF_ECHO = re.compile(
    r"(?:tell|give|show|help|teach) me\b|(?:write|explain|describe|list|name an?)\b|请|帮我|给我",
    re.I,
)
# Wider than a request: whatever opens like this is no fact, though it may be worth recalling.
_ORDER = re.compile(
    _ASKS_OF_ECHO.pattern + r"|(?:task|step|stop|always|never|please|address|gimme|tell|give|show"
    r"|let|help|make|name|say|read|guess(?= wh| how| my)|remind|call|find|add|put|set|send|play"
    r"|teach|get|take|do|don't|you|your|you're|thank)\b|说说|告诉我|提醒我|你|让我|第.个|做?任务|计算",
    re.I,
)


@dataclass(frozen=True)
class Found:
    claim: Claim
    clause: Clause
    attribute: bool = False


def own_words(text: str, *, strictly: bool = False) -> str:
    """The text without what it hands over of someone else's, as in "translate this: …".

    `strictly` is for orders, which must never come from what may be another's words.
    """
    handed = _HANDED_OVER.search(text)
    if not handed:
        return text
    if quoted := _QUOTED_WHOLE.match(text, handed.end()):
        masked = MASK * (quoted.end() - handed.start())  # so that spans stay true
        return text[: handed.start()] + masked + text[quoted.end() :]
    lead = text[max(0, handed.start() - 80) : handed.start()]
    retold = _MENTIONS_A_TEXT.search(lead) and not (strictly or _QUOTES_IT.search(handed[0]))
    opens_a_letter = re.match(r"\s*(?:i|we|dear|hi|hello)\b", text[handed.end() :], re.I)
    is_own = retold and handed[0].endswith(":") and not opens_a_letter
    return text if is_own else text[: handed.start()]


def is_request(text: str) -> bool:
    """Whether the text only asks for something, and so holds nothing to recall."""
    said = clauses(text) if len(text) <= MAX_CLAUSE_CHARACTERS and own_words(text) == text else []
    return bool(said) and all(
        clause.question or _ASKS_OF_ECHO.match(clause.text) for clause in said
    )


def stated(text: str) -> Iterator[Clause]:
    """The clauses that assert something: no questions, orders, what-ifs, jokes or noise."""
    if lex.JOKING.search(text):
        return
    supposed_from = len(text)
    every = clauses(own_words(text))
    asking = {clause.sentence for clause in every if clause.question}
    for clause in every:
        if clause.sentence in asking and lex.REPORTING.search(clause.text):
            continue  # "I mentioned a film, what was it?"
        if supposing := lex.SUPPOSING.search(text, *clause.span):
            opens = not content_words(text[clause.span[0] : supposing.start()])
            if opens or is_chinese(clause.text) or supposing[0].lower() != "if":
                supposed_from = min(supposed_from, clause.span[0])
        if clause.span[0] >= supposed_from or clause.question or NOISE.search(clause.text):
            continue
        if len(clause.text) <= MAX_CLAUSE_CHARACTERS and not (
            _ORDER.match(clause.text) or _TO_ECHO.search(clause.text)
        ):
            yield clause


def find_claims(
    reader: Reader,
    entry: Entry,
    names: Mapping[str, str],
    mentioned: str = "",
    is_news: Callable[[str], bool] = lambda text: False,
) -> Iterator[Found]:
    """`mentioned` is whom the turn before spoke of; `is_news` tells of a known fact."""
    previous, sentence, thing = "", (0, 0), ""
    for clause in stated(entry.text):
        if thing and (naming := _NAMES_IT.fullmatch(clause.text)):
            yield Found(_attributed(_naming(thing, naming[1], entry), entry), clause)
            continue
        thing = _thing_introduced(clause.text)
        if clause.sentence != sentence:
            previous, sentence = "", clause.sentence
        opens = not content_words(entry.text[clause.sentence[0] : clause.span[0]])
        triple = read_triple(clause.text, Setting(previous, mentioned, opens, names))
        beings = mentions(clause.text)
        if triple.subject != USER and triple.anchored:
            mentioned = triple.subject
        elif beings:
            mentioned = beings[-1].subject
        for being in beings:
            if being.name:
                yield Found(_attributed(_naming(being.subject, being.name, entry), entry), clause)
        if not triple.anchored and is_news(clause.text):
            triple = replace(
                triple, anchored=True, subject=USER if triple.relation == "said" else triple.subject
            )
        if found := _judge(reader, entry, clause, triple, bool(beings)):
            previous = triple.subject
            if chain(found.claim.subject):
                mentioned = found.claim.subject
            yield replace(found, claim=_attributed(found.claim, entry))


def _judge(
    reader: Reader, entry: Entry, clause: Clause, triple: Triple, has_beings: bool
) -> Found | None:
    if not content_words(clause.text):
        return None
    (topic, score), (_, runner_up), *_ = reader.topics(clause.text).items()
    specific = has_beings or triple.attribute or _SPECIFIC.search(clause.text)
    if topic == "nothing" and score > max(0.75 if specific else 0.3, runner_up + 0.15):
        return None
    chinese = is_chinese(clause.text)
    if not (triple.anchored or has_beings):
        if not _is_own_life(clause, triple, topic, score):
            return None
        if (
            triple.subject != USER
            and topic == "home"
            and re.search(r"\b(?:home|base)\b", triple.value)
        ):
            triple = replace(
                triple, subject=USER, relation="said", value=clause.text
            )  # "Ely is home"
        elif triple.subject == USER and (other := _SOMEONE.match(clause.text)) and topic != "home":
            triple = replace(triple, subject=other[0])
    if (
        topic == "other"
        and _PROPER.search(triple.value)
        and (moved := _what_changed(reader, entry, clause))
    ):
        topic, score = moved, 1.0
    # In "she told me I've moved", who "I" is can't be known, so it must replace nothing.
    sure = score >= _SURE_OF_TOPIC and not _REPORTED.search(clause.text)
    topic = topic if sure and topic not in ("other", "nothing") else ""
    periods = find_periods(clause.text, entry.at)
    claim = replace(
        _filed(triple, topic, chinese),
        statement=_statement(made_absolute(triple.wording, entry.at), entry),
        held=periods[0].first.isoformat() if periods else None,
    )
    return Found(claim, clause, triple.attribute)


def _what_changed(reader: Reader, entry: Entry, clause: Clause) -> str:
    """After "I quit", a bare "I start at Velmont" is about work."""
    before = entry.text[max(0, clause.span[0] - 120) : clause.span[0]]
    if not any(next(iter(reader.topics(earlier.text))) == "change" for earlier in clauses(before)):
        return ""
    scores = reader.topics(before + clause.text)
    topic = max(("home", "employer"), key=scores.__getitem__)
    return topic if scores[topic] > 0.12 else ""


def _is_own_life(clause: Clause, triple: Triple, topic: str, score: float) -> bool:
    """For a clause with no "I" or "my": "took up the flute" is, and "Vienna is lovely" is not."""
    if not set(content_words(re.sub(r"\d", "", clause.text))) - _ARITHMETIC:
        return False
    if _CODE.fullmatch(clause.text):
        return True
    if _SCHEDULED.search(clause.text) and topic != "nothing" and _has_predicate(clause.text):
        return True
    if triple.wording != clause.text:  # its subject was dropped
        tells = not is_chinese(clause.text) or re.search("[了过刚天晚午周月年]", clause.text)
        return (
            score >= _SURE_WITHOUT_SUBJECT
            if topic not in ("other", "change")
            else bool(tells) and score >= 0.33
        )
    if triple.subject != USER and triple.relation.split()[0] in lex.COPULAS and topic != "home":
        return topic == "job" and score >= 0.5
    return score >= _SURE_WITHOUT_SUBJECT and topic not in ("other", "change")


def _has_predicate(text: str) -> bool:
    """Unlike a bare "Friday at six", which answers a question."""
    if is_chinese(text):
        return bool(re.search(f"{lex.CHINESE_VERB}|开始", text))
    return any(map(lex.is_finite, WORD.findall(text)))


def _filed(triple: Triple, topic: str, chinese: bool) -> Claim:
    """Gives the common kinds of fact one relation and a bare value, however they were put."""
    subject, relation, value = triple.subject, triple.relation, _WHILE.sub("", triple.value)
    plain = not (lex.is_negative(triple.wording) or lex.PAST.search(triple.wording))
    if plain and (named := _name_given(triple, topic)):
        return Claim(named[0], RELATIONS["name"][chinese], named[1], "", "name")
    if plain and relation.endswith("在") and re.fullmatch(".{2,10}[当做][^了过].{1,6}", value):
        return Claim(subject, RELATIONS["job"][1], f"在{value}", "", "job")
    of_another = subject == USER and any(
        value[m.span[1] :].startswith(("'s", "的")) for m in mentions(value)
    )
    if of_another or (topic in ("age", "birthday") and not lex.kinds_of(value)):
        topic = "" if topic in RELATIONS else topic
    if topic == "name" or (triple.attribute and not _is_topic_itself(relation, topic)):
        topic = "" if topic in RELATIONS else topic
    if plain and topic in ("home", "employer", "school") and not chinese:
        names = [m[0] for m in _PROPER.finditer(value) if content_words(m[0])]
        if len(names) == 1 and not lex.kinds_of(value) - {"colour"}:
            relation, value = RELATIONS[topic][0], names[0].removesuffix("'s")
    if plain and topic == "job" and relation in ("am", "is", "work as", "works as", "是"):
        relation = RELATIONS[topic][chinese]
    return Claim(subject, relation, value or triple.value, "", topic)


def _is_topic_itself(attribute: str, topic: str) -> bool:
    """ "My job is…" gives the job, but "my job interview is…" does not."""
    last = (content_words(attribute) or [""])[-1]
    own = "home hous address place flat apart employ compani firm job work occup profess trade car"
    return last in f"{own} school univers age birthday birth 家 址 司 位 作 业 车 校 龄 日".split()


def _name_given(triple: Triple, topic: str) -> tuple[str, str] | None:
    """Whose name the clause gives, and the name."""
    subject, relation, value = triple.subject, triple.relation, _WHILE.sub("", triple.value)
    relation = re.sub(r" (?:now|actually|currently|still)$", "", relation)
    value = value if ", " in value and " and " in value else value.partition(", ")[0]
    chinese = is_chinese(triple.wording)
    short = len(value) <= 8 if is_chinese(value) else len(value.split()) <= 4
    if (
        triple.attribute
        and (called := re.match("(?:called|named) (.+)", value))
        and subject == USER
    ):
        return relation, called[1]  # "my boat is called Tern"
    if short and (_NAMES.fullmatch(relation) or (relation == "is" and value.startswith("called "))):
        return subject, re.sub("^called ", "", value)
    if (
        short
        and re.fullmatch(r"(?:is |am |got )?(?:married|engaged)(?: to)?", relation)
        and not lex.kinds_of(value)
    ):
        return "partner" if subject == USER else f"{subject}'s partner", value
    if short and relation in ("am", "is", "是"):
        titled = _TITLED.match(value)
        proper = _PROPER.fullmatch(value.replace(".", "")) and topic != "origin"
        spoken = topic == "name" and (chinese or (value.islower() and len(value.split()) <= 2))
        if titled or ((proper or spoken) and (topic == "name" or subject != USER)):
            return subject, re.sub("^an? ", "", value)
    if named := _NAMED.search(triple.value):  # "we have a dog called Rex"
        around = triple.value[: named.start()] + triple.value[named.end() :]
        words = re.findall(lex.CHINESE_BEING, around) or WORD.findall(around)
        if being := next(filter(lex.being_kind, words), "").lower():
            owner = "" if subject == USER else f"{subject}的" if chinese else f"{subject}'s "
            name = _PROPER.match(named[1] or "")
            return owner + being, name[0] if name else (named[1] or named[2]).split()[0]
    return None


def _thing_introduced(text: str) -> str:
    """What a following "it" would mean: "canoe" after "I bought an old canoe in May"."""
    objects = [rest for lead, rest in _INTRODUCES.findall(text) if lead not in lex.PREPOSITIONS]
    words = WORD.findall(objects[-1].lower()) if objects and lex.FIRST_PERSON.match(text) else []
    ends = (n for n, word in enumerate(words) if not content_words(word) or word in _ENDS_A_THING)
    phrase = words[: next(ends, len(words))]
    return phrase[-1] if 0 < len(phrase) <= 4 else ""


def _naming(subject: str, name: str, entry: Entry) -> Claim:
    chinese = is_chinese(subject)
    words = f"我的{subject}叫{name}。" if chinese else f"My {subject} is called {name}."
    statement = _statement(words, entry)
    return Claim(subject, RELATIONS["name"][chinese], name, statement, "name")


def _statement(words: str, entry: Entry) -> str:
    """A named speaker is quoted: turning words around loses "I" from "me" and from "we"."""
    return f"{entry.speaker}: {as_sentence(words)}" if entry.speaker else as_sentence(turned(words))


def _attributed(claim: Claim, entry: Entry) -> Claim:
    """Where the turn has a speaker, "I" is that person."""
    if not entry.speaker:
        return claim
    subject = entry.speaker if claim.subject == USER else f"{entry.speaker}'s {claim.subject}"
    return replace(claim, subject=subject)
