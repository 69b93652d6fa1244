"""Tells a wish to have something forgotten from talk that only uses the word."""

import re
from dataclasses import dataclass
from typing import Literal

from lumen_memory._words import content_words
from lumen_mind._deciding.turn import LONGEST_REQUEST
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import clauses, trimmed
from lumen_mind._learning.claims import own_words
from lumen_mind._reader import Reader

_FORGET_ZH = "忘掉|忘记|忘了|(?:别|不要)记[住着]?(?![录])"
_ERASE_ZH = "删掉|删除|删了|抹掉|清除|清空"
_REQUEST = re.compile(
    r"(?:(?:can|could|would|will) you |i(?: want| need|'d like| would like) you to "
    r"|you (?:can|should|must) |just |please |now )*"
    r"(?:(?P<plain>forget|(?:don't|do not) (?:remember|keep|store|save)"
    r"|stop remembering)|erase|delete|wipe|remove|scrub|strike|purge|clear|un-\w+)\b ?(?P<en>.*)"
    rf"|(?:请|你|麻烦|帮我|能不能|可以)*(?:(?P<zh_plain>{_FORGET_ZH})|{_ERASE_ZH})(?P<zh>.*)"
    r"|(?:请|你|麻烦|帮我)*把(?P<ba>.+?)(?:从.{1,5}里)?[都给全]*(?:(?P<ba_plain>忘)|删|抹"
    r"|清)[掉了记除空]+吧?$",
    re.I,
)
_TAKES_BACK = re.compile(
    r"\b(?:delete|erase|wipe|scrub) (?:it|that)(?: please)?$"
    r"|pretend i (?:never|didn'?t) (?:said|say|told|tell)|(?:刚才|那句|这句).*(?:删|忘)[了掉]",
    re.I,
)
_OF_MEMORY = re.compile(r"memory|\bi (?:just )?(?:said|told)|you know|记忆|说的|说过|关于", re.I)
_PADDING = re.compile(
    r"\b(?:from your (?:memory|records|mind)"
    r"|(?:what|everything|anything|all) (?:that )?(?:i(?:'ve)? (?:just )?(?:said|told you)"
    r"|you know)"
    r"(?: about)?|(?:everything|anything|all) about|about"
    r"|(?:the|your|any|all) (?:bit|part|memor(?:y|ies)|information|details|records?)"
    r" (?:about|of|on)"
    r"|i (?:just |ever )?(?:said|told you|mentioned)|the fact that|for me|please)\b"
    r"|关于|我?(?:刚才|刚刚)?(?:跟你)?说[的过]的?|的?(?:事情?|一切|所有)的?"
    r"|有关|的?(?:记忆|信息|记录|内容|资料)$",
    re.I,
)
_LAST = frozenset(content_words("last bit part message sentence one 刚才 句 话 件 事 条 上"))
_WAVES_AWAY = re.compile(
    r"never ?mind|(?:doesn't|does not|no) matter|not important|算了|没事|没关系", re.I
)
_EVERYTHING = re.compile(
    r"(?:everything|it all|all of it|your (?:whole |entire )?memory)(?: you know"
    r"| i(?:'ve)? told you)?(?: about me)?$"
    r"|(?:你的|关于我的|我的)?(?:所有|全部|一切)?(?:的?记忆|的?事情?|的?信息|一切)(?:全部|统统)?$",
    re.I,
)
_REGRETS = re.compile(r"\bi (?:shouldn'?t have|wish i hadn'?t) (?:told|given) you ([^,.!?]+)", re.I)
_TOPIC_FIRST = re.compile(
    rf"(?!把)(.{{2,20}}?)[，,]?你(?:给我|就|帮我|可)?(?!忘[了记]$)(?:{_FORGET_ZH}|{_ERASE_ZH})吧?"
)
_TOPIC = re.compile(r"(?:about )?(?:the|that) ([\w' ]{2,30}) (?:thing|stuff|business|bit)", re.I)
_POINTS_BACK = lex.cue("that this it said say told", "那 这 刚")
_BROAD = lex.cue("everything anything all", "所有 一切 都 全部")
_MOVES_ON = lex.cue("let's lets anyway instead", "我们聊 咱们 换个话题")
_FOR_A_TOOL = lex.cue(
    "(?:reminder|alarm|timer|list|note|event|calendar|mail|file|rule|instruction)s?",
    "提醒 闹钟 清单 笔记 日程 邮件 规矩 指令",
)
# Said in other words: "I'd rather you forgot…".
_INDIRECT = re.compile(
    r"\byou(?:'d| \w+){0,3} (?:forg[eo]t(?:ten)?|eras\w+|delet\w+"
    r"|(?:not|didn'?t|wouldn'?t) (?:remember|(?P<keep>keep|store|save))) (?P<en>[^,.!?]+)"
    r"|(?:希望|想让|要)你.{0,3}(?:忘[掉记了]|删[掉除了])(?P<zh>.+)",
    re.I,
)


@dataclass(frozen=True)
class Wish:
    scope: Literal["last", "named", "everything"]
    target: str = ""
    clear: bool = True  # otherwise Echo asks first


def read_wish(reader: Reader, text: str) -> Wish | None:
    if len(text) > LONGEST_REQUEST:
        return None
    text = own_words(text, strictly=True)
    if _TAKES_BACK.search(trimmed(text)) and re.search(r"\b(?:told|said|say|tell)\b|[说句]", text):
        return Wish("last")
    if (regret := _REGRETS.search(text)) and re.search(
        r"\b(?:forget|delete|erase|wipe)\b", text, re.I
    ):
        return _wish(regret[1], clear=True)
    said = clauses(text)
    for clause in said:
        others = [other for other in said if other != clause]
        clear = not (
            _MOVES_ON.search(text)
            or any(other.question and content_words(other.text) for other in others)
        )
        after_a_cry = trimmed(re.sub(r"^(?:[\w']+ ?){1,2}, ", "", clause.text))  # "argh, erase…"
        for words in dict.fromkeys((clause.text, after_a_cry)):
            if (target := _outright(reader, words, text)) is not None:
                topics = (_TOPIC.fullmatch(c.text) for c in said[: said.index(clause)])
                if target in ("that", "this") and (topic := next(filter(None, topics), None)):
                    target = topic[1]
                return _wish(target, clear and not _BROAD.search(words))
    # Among other words, only an order that can mean nothing but the memory counts.
    for words in map(trimmed, re.split("[,，;；]", text)):
        target = _outright(reader, words, text) if _REQUEST.match(words) else None
        if target is not None and (_EVERYTHING.match(target) or _OF_MEMORY.search(words)):
            return _wish(target, clear=False)
    indirect = _INDIRECT.search(trimmed(text))
    wanted = re.search(
        r"\b(?:rather|wish|prefer|like|want|better|best)\b|希望|想让|要你", text, re.I
    )
    if not (indirect and wanted):
        return None
    target = indirect["en"] or indirect["zh"]
    # "Keep" has other senses, so its object must be something that was told.
    return None if indirect["keep"] and not _PADDING.match(target) else _wish(target, clear=False)


def _outright(reader: Reader, clause: str, text: str) -> str | None:
    """What the clause orders to be forgotten, in the user's words."""
    if not (found := _REQUEST.match(clause)):
        first = _TOPIC_FIRST.fullmatch(clause)
        if not first or _FOR_A_TOOL.search(first[1]):
            return None
        return re.sub("[那这]件?事[情儿]?$", "", first[1]) or first[1]
    target = trimmed(found["en"] or found["zh"] or found["ba"] or "").removesuffix("吧")
    target = trimmed(re.split("[,，;；]", _WAVES_AWAY.sub(",", target))[0])
    of_memory = bool(_OF_MEMORY.search(clause))
    plain = found["plain"] or found["zh_plain"] or found["ba_plain"]
    if re.fullmatch(r"(?:about )?it(?: then| now)?|它|", target, re.I) and not of_memory:
        return None  # "forget it" waves a subject away
    if (_WAVES_AWAY.search(text) and len(content_words(target)) < 2) or (
        _FOR_A_TOOL.search(target) and not of_memory
    ):
        return None
    if _EVERYTHING.match(target):
        return target  # Echo always asks first
    scores = reader.acts(clause)
    if max(scores["off_record"], scores["tell"]) > max(scores["forget"], 0.4):
        return None  # 忘了带伞 tells, and does not ask
    if plain and re.search("keep|store|save", plain):  # "don't keep it in the fridge"
        plain = not content_words(target)
    return target if plain or of_memory or scores["forget"] > 0.5 else None


def _wish(request: str, clear: bool) -> Wish:
    if _EVERYTHING.match(request):
        return Wish("everything")
    target = re.sub(r"^that (?=\w)", "", _PADDING.sub(" ", request).strip())
    asks = re.search(r"\b(?:where|who|my)\b|哪|谁", target, re.I)
    if (
        set(content_words(target)) <= _LAST
        and not asks
        and (_POINTS_BACK.search(request) or "last" in request)
    ):
        return Wish("last", clear=clear)
    return Wish("named", target, clear)
