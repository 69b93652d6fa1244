"""Words of English and Chinese text, for comparing what two texts are about."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

import Stemmer

from lumen_common._says import Language
from lumen_common._words import word_class

HAN = "\u3400-\u9fff"
MAIL_ADDRESS = re.compile(r"[A-Za-z0-9][A-Za-z0-9._%+'-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
_UNITS = re.compile(rf"[{HAN}]+|[^\W{HAN}_]+(?:'[a-z]+)?")
_SENTENCE = re.compile(
    r"\S.*?(?:[。！？；]+[”」]?|(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)[.!?][\"”)]?(?=\s"
    r"|$)|$)",
    re.M,
)
# Text copied from a PDF can hold radicals in place of hanzi. NFKC mends the Kangxi block, but not
# the supplement from U+2E80 on, whose Equivalent_Unified_Ideograph values these are.
_SUPPLEMENT = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬"
    "牛犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶"
    "辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_ALIKE: dict[int, str] = {
    **dict(enumerate(_SUPPLEMENT, 0x2E80)),
    **dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"), ""),  # these are invisible
    ord("’"): "'",
}

FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any anything are as at be because been before
    being but by can cannot could did do does doing done down during each ever every for from
    get gets got had has have having he her here hers him his how i if in into is it its just
    me might mine more most much must my myself no nor not now of off oh ok okay on once one
    only onto or other our ours out over please quite really shall she should so some
    something still such than that the their theirs them then there these they thing things
    this those though to too until up upon us very was we well were what when where which
    while who whom whose why will with would yes yet you your yours yourself ca wo im ive id
    thats whats wheres whos whens hows hes shes theyre youre dont doesnt didnt cant wont isnt
    wasnt werent havent hasnt um uh er lol yeah""".split()
)
FUNCTION_HANZI = frozenset(
    "我你您他她它们的地得了着过是在有和与跟也都就还又吗呢吧啊呀哦嘛么什啥哪谁啦这那个一不没很把被给对"
)
# Past forms that a stemmer can't join to their verbs.
_IRREGULAR_VERBS = dict(
    pair.split(":")
    for pair in """ate:eat began:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch chose:choose drank:drink drew:draw driven:drive drove:drive fell:fall
    felt:feel flew:fly forgot:forget found:find gave:give given:give gone:go went:go grew:grow
    heard:hear held:hold hid:hide kept:keep knew:know learnt:learn left:leave lent:lend lost:lose
    made:make met:meet paid:pay ran:run rode:ride said:say sang:sing saw:see seen:see sent:send
    slept:sleep sold:sell spent:spend spoke:speak swam:swim taken:take took:take taught:teach
    thought:think told:tell wore:wear won:win wrote:write written:write""".split()
)
_IRREGULAR = _IRREGULAR_VERBS | dict(
    pair.split(":")
    for pair in """children:child favorite:favourite color:colour neighbor:neighbour mom:mother
    mum:mother dad:father""".split()
)
PAST_VERB = rf"(?:\w+[^e\W]ed|{'|'.join(_IRREGULAR_VERBS)})"


def is_chinese(text: str) -> bool:
    """Whether the text's own language is Chinese, and not just a word or two in it."""
    hanzi = len(re.findall(f"[{HAN}]", text))
    return hanzi > 0 and hanzi >= len(re.findall(r"\b[a-z]+\b", text, re.ASCII))


def language_of(text: str) -> Language:
    return "zh" if is_chinese(text) else "en"


def has_question_mark(text: str) -> bool:
    """Whether it ends in one."""
    return text.rstrip().endswith(("?", "？"))


def has_word_of(text: str, name: str) -> bool:
    """Whether a word or a hanzi of the text is in that closed class."""
    return not {*units(text), *filter(is_han, text)}.isdisjoint(word_class(name))


def is_pronoun(words: str) -> bool:
    classes = ("someone", "someones", "something")
    return any("_".join(folded(words).split()) in word_class(name) for name in classes)


def folded(text: str) -> str:
    """Without differences of case, width, ligatures or radicals."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text.translate(_ALIKE)).casefold()


def units(text: str) -> list[str]:
    """Lower-case words, and unbroken runs of hanzi."""
    return _UNITS.findall(folded(text))


def is_han(unit: str) -> bool:
    return "\u3400" <= unit[:1] <= "\u9fff"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer is not safe to share between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(_IRREGULAR.get(word, word)))


def bare(word: str) -> str:
    """The word without its clitic: `it` for `it's`, `do` for `don't`."""
    return word.removesuffix("n't").partition("'")[0]


def terms(text: str) -> list[str]:
    """What a text is about: stems of its content words, and its hanzi singly and in pairs."""
    found = []
    for unit in units(text):
        if not is_han(unit):
            if (word := bare(unit)) and word not in FUNCTION_WORDS:
                found.append(stem(word))
            continue
        found += [hanzi for hanzi in unit if hanzi not in FUNCTION_HANZI]
        pairs = (unit[i : i + 2] for i in range(len(unit) - 1))
        found += [pair for pair in pairs if not FUNCTION_HANZI.issuperset(pair)]
    return found


def content_words(text: str) -> list[str]:
    """`terms` without the pairs: each stem and each hanzi once for each time it is used."""
    return [term for term in terms(text) if not is_han(term) or len(term) == 1]


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence."""
    return [match.span() for match in _SENTENCE.finditer(text)]


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    cut = line[: limit - 1]
    return (cut.rpartition(" ")[0] if " " in cut[-20:] else cut) + "…"


def counted(counts: Mapping[str, int]) -> str:
    """Such as "1,200 turns, 1 fact"."""
    parts = [f"{n:,} {noun if n == 1 else _plural(noun)}" for noun, n in counts.items() if n]
    return ", ".join(parts) or "nothing"


def _plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
