"""Finds the people and pets that a text mentions: "my sister's husband", 我同事老周."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lumen_memory._words import FUNCTION_HANZI, FUNCTION_WORDS, is_chinese
from lumen_mind._language import lexicon as lex
from lumen_mind._language.clauses import WORD

_QUALIFIERS = frozenset("best ex older elder big younger little eldest oldest youngest old".split())
_NO_NAMES = frozenset(
    """today yesterday tomorrow tonight last next food bed bowl lead appointment bill visit group
    number name lesson class said says""".split()
)
_KIN_AS_NAME = re.compile(
    r"(?:m[uoa]m(?:my)?|dad(?:dy)?|gran(?:ny|dma|dpa|dd?ad)?|nana?|hubby)(?='s\b| (?P<next>\w+))",
    re.I,
)
_CHINESE_QUALIFIER = "(?:最好的|[大二三小](?=[姐哥妹弟儿女姨姑舅]))"
_CHINESE_CHAIN = re.compile(
    rf"(?:{_CHINESE_QUALIFIER}?{lex.CHINESE_BEING}(?![粮砂肉缸窝毛])(?:[的他她家](?={lex.CHINESE_BEING}))?)+"
)
_CHINESE_LINK = re.compile(f"{_CHINESE_QUALIFIER}?{lex.CHINESE_BEING}")
_CHINESE_NAME = re.compile(
    rf"[老小阿][\u4e00-\u9fff]|(?!{lex.CHINESE_ADVERB}|{lex.CHINESE_VERB})"
    r"[\u4e00-\u9fff]{2,3}?(?=[是在住对]|喜欢)|[A-Z][a-z]+"
)


@dataclass(frozen=True)
class Mention:
    span: tuple[int, int]
    subject: str  # as facts are filed: "sister's husband", 姐姐的老公
    name: str = ""


def mentions(text: str) -> list[Mention]:
    return _chinese(text) if is_chinese(text) else _english(text)


@lru_cache(maxsize=8192)
def chain(subject: str) -> tuple[str, ...]:
    """The kinds along a subject, in either language: (sister, husband). Empty for a thing."""
    if is_chinese(subject):
        links = [re.sub(f"^{_CHINESE_QUALIFIER}", "", x) for x in _CHINESE_LINK.findall(subject)]
    else:
        links = [link.split()[-1] for link in subject.split("'s ") if link.split()]
    return tuple(kind for link in links if (kind := lex.being_kind(link)))


def same_being(first: str, second: str, *, loosely: bool = False) -> bool:
    """With `loosely`, "pet" will do for "dog", and "partner" for "wife"."""
    if first.casefold() == second.casefold():
        return True
    ones, others = (_QUALIFIERS.intersection(s.replace("-", " ").split()) for s in (first, second))
    if (ones and others and ones != others) or "ex" in ones ^ others:
        return False
    one, other = chain(first), chain(second)
    if len(one) != len(other):
        short, long = sorted((one, other), key=len)
        return len(long) == 2 and short == (
            lex.IN_LAWS.get((long[0], long[1].replace("partner", "husband"))),
        )
    return bool(one) and all(
        a == b or (loosely and (a in lex.GROUPS.get(b, ()) or b in lex.GROUPS.get(a, ())))
        for a, b in zip(one, other, strict=True)
    )


def _english(text: str) -> list[Mention]:
    words = list(WORD.finditer(text))
    found: list[Mention] = []
    kin = _KIN_AS_NAME.match(text)
    if kin and (not kin["next"] or kin["next"] in lex.ADVERBS or lex.is_finite(kin["next"])):
        found.append(Mention(kin.span(), kin[0].lower()))
    for index, word in enumerate(words):
        if word[0].lower() not in ("my", "our"):
            continue
        last = None
        for position in range(index + 1, min(index + 7, len(words))):
            current = words[position][0]
            if lex.being_kind(current):
                last = position
                following = words[position + 1][0] if position + 1 < len(words) else ""
                if not current.endswith("'s") and not lex.being_kind(following):
                    break
            elif (
                current.lower() in FUNCTION_WORDS
                or lex.is_finite(current)
                or position - (last or index) > 2
                or current.endswith("'s")
            ):
                break
        if last is None:
            continue
        links = [w[0].lower() for w in words[index + 1 : last + 1]]
        kept = [w for w in links if lex.being_kind(w) or w in _QUALIFIERS]
        end = words[last].end() - (2 if links[-1].endswith("'s") else 0)
        name = re.match(r",? ((?:[A-Z][\w-]+\.? )?[A-Z][\w-]+),?", text[end:])
        name = name or _spoken_name(text[end:])
        end += name.end() if name else 0
        subject = " ".join(kept).removesuffix("'s")
        found.append(Mention((word.start(), end), subject, name[1] if name else ""))
    return found


def _spoken_name(rest: str) -> re.Match[str] | None:
    """Speech has no capitals, but a strange word between "my cousin" and a verb is a name."""
    found = re.match(r" ([a-z]{3,})(?= (\w+)|[,.]|$)", rest)
    if not found or found[1] in FUNCTION_WORDS | lex.ADVERBS | _NO_NAMES or lex.is_verb(found[1]):
        return None
    if found[1].endswith(("ly", "ing")) or found[1] in lex.PREPOSITIONS:
        return None
    following = found[2] or ""
    return found if lex.is_finite(following) or following in lex.ADVERBS | _NO_NAMES else None


def _chinese(text: str) -> list[Mention]:
    found = []
    for match in _CHINESE_CHAIN.finditer(text):
        before = text[: match.start()]
        owner = re.search("[我咱]们?家?的?$|家里的$", before)
        kinds = chain(match[0])
        pointed = re.search("[那这][条只个位]$", before) or (
            not before and text[match.end() :][:1] == "叫"
        )
        in_company = re.search("(?:^|[跟和与给陪找请看帮问]着?)$", before)
        if not (owner or pointed) and (kinds[-1] in lex.PETS or not in_company):
            continue  # a role or an animal in general, as in 我是老师 and 我爱吃鱼
        name = _CHINESE_NAME.match(text, match.end())
        if (name and FUNCTION_HANZI.intersection(name[0])) or (
            name and name[0] in ("老家", "小时", "老是")
        ):
            name = None
        span = (owner.start() if owner else match.start(), name.end() if name else match.end())
        found.append(
            Mention(span, "的".join(_CHINESE_LINK.findall(match[0])), name[0] if name else "")
        )
    return found
