"""Finds what a clause of the model's claims: about the user, about a deed, or about Echo itself."""

import re
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import Literal, NamedTuple

from lumen_common.text import PAST_VERB, is_han
from lumen_mind.reply.words import Word, words_of

Kind = Literal["user", "deed", "keeping", "name", "machine", "maker"]

_LISTS = tomllib.loads((files(__package__) / "claims.toml").read_text(encoding="utf-8"))
EN, ZH = (
    {name: frozenset(words.split()) for name, words in _LISTS[language].items()}
    for language in ("en", "zh")
)
_CLITICS = {"ve": "have", "ll": "will", "re": "are", "m": "am", "d": "would", "s": "is", "t": "not"}
_ARTICLES = ("a", "an")
_PASSIVE = frozenset(("is", "are", "has", "have", "been"))
_TRIGGERS = {
    "you",
    "your",
    "i",
    "my",
    "as",
    "let",
    "it",
    "that",
    "last",
    "remember",
    *_PASSIVE,
    *EN["things"],
}
_REACH = 4  # words after a trigger by which it is clear whether it opens a claim
_HAN_TRIGGERS = {*"你您我已作记", *(word[0] for word in ZH["deeds"] | ZH["things"])}


class Claim(NamedTuple):
    kind: Kind
    start: int
    verb: str = ""  # of something that is said to have happened


def claims_in(clause: str) -> list[Claim]:
    words = _expanded(words_of(clause))
    if any(is_han(word.text) for word in words):
        return list(_chinese(clause.lower()))
    return [claim for at in range(len(words)) if (claim := _english(words, at))]


def undecided_from(clause: str) -> int:
    """Where an unfinished clause may yet turn out to claim something, or else its length."""
    words = words_of(clause)
    starts = [word.start for word in words if word.text in _HAN_TRIGGERS]
    starts += [word.start for word in words[-_REACH:] if word.text.partition("'")[0] in _TRIGGERS]
    starts += [word.start for word in words[:1] if word.text in EN["reports"]]
    if words and words[0].text == "the" and all(word.text in EN["things"] for word in words[1:2]):
        starts.append(words[0].start)
    return min([len(clause), *starts, *(claim.start for claim in claims_in(clause))])


def _expanded(words: list[Word]) -> list[Word]:
    """With "you've" as "you have", and without the adverbs that may stand between any two."""
    found = []
    for word in words:
        base, _, clitic = word.text.partition("'")
        found += [word._replace(text=text) for text in (base, _CLITICS.get(clitic)) if text]
    return [word for word in found if word.text not in EN["adverbs"]]


def _is_past(word: str) -> bool:
    return word in EN["participles"] or bool(re.fullmatch(PAST_VERB, word))


def _english(words: list[Word], at: int) -> Claim | None:
    texts, start = [word.text for word in words], words[at].start
    word, before, rest = texts[at], texts[:at], texts[at + 1 :]
    if word in ("you", "your"):
        start = words[0].start if texts[0] in ("last", "remember") and at < 3 else start
        return _about_the_user(word, before, rest, start)
    if kind := _about_itself(words[at:]):
        return Claim(kind, start)
    if {*before} & {"if", "when", "once", "shall", "should", "can", "would", "do", "did"}:
        return None
    verb = next((each for each in rest if each not in EN["auxiliaries"]), "")
    of_a_thing = bool(EN["things"] & {*texts})
    if word in ("i", "let"):
        if verb in EN["keeping"] and (verb != "remember" or "will" in rest[:1]):
            return Claim("keeping", start)
        done = verb in EN["deeds"] | EN["promises"] or (verb == "add" and of_a_thing)
    elif word in EN["things"]:
        start = words[0].start if before == ["the"] else start
        ours = before[-1:] in ([], ["your"]) or word in ("reminder", "alarm", "timer")
        done = ours and verb in EN["deeds"] | {"done"}
    elif not before and word in ("it", "that"):
        after = rest[rest.index(verb) + 1 :] if verb else []
        done = verb in EN["reports"] | {"set"} and (of_a_thing or after[:1] in ([], ["for"]))
    elif word in _PASSIVE:
        yours = of_a_thing and "your" in rest
        done = yours and (rest[0] == "on" or verb in EN["deeds"])
    elif not before and word in ("noted", "saved"):
        return Claim("keeping", start)
    else:
        verb = word
        alone = len(rest) < 4 and not _PASSIVE & {*rest}
        done = not before and word in EN["reports"] and (of_a_thing or alone)
    return Claim("deed", start, verb) if done else None


def _about_the_user(word: str, before: list[str], rest: list[str], start: int) -> Claim | None:
    led = not before or before[-1] in EN["leads"]
    first, second, *_ = *rest, "", ""
    if {*before} & {"if", "whether", "unless", "hope"}:
        return None
    if word == "your":
        stated = led and first not in EN["anyones"] and not EN["hedges"] & {*rest}
        return Claim("user", start) if stated else None
    verb = second if first in ("have", "had") and _is_past(second) else first
    if _is_past(verb) and (led or before[-1] in EN["leads_to_the_past"]):
        return Claim("user", start, verb)
    counted = second in (*_ARTICLES, "two", "three", "four", "from") or second.isdigit()
    stated = first in EN["states"] or (first in ("are", "have") and counted)
    return Claim("user", start) if led and stated else None


def _about_itself(words: list[Word]) -> Kind | None:
    texts = [word.text for word in words]
    for naming in (["i", "am"], ["my", "name", "is"]):
        named = words[len(naming) : len(naming) + 1]
        if texts[: len(naming)] == naming and named and named[0].specific:
            return None if named[0].text[0].isdigit() else "name"
    if texts[0] == "i" and "by" in texts and EN["making"] & {*texts[: texts.index("by")]}:
        return "maker"
    article = texts[1:2] if texts[0] == "as" else texts[2:3] if texts[:2] == ["i", "am"] else []
    if (article and article[0] in _ARTICLES and EN["machines"] & {*texts[:6]}) or (
        texts[0] == "i" and texts[3:5] == ["have", "personal"]
    ):
        return "machine"
    return None


def _chinese(clause: str) -> Iterator[Claim]:
    def found(name: str, text: str = clause) -> str:
        return next((word for word in sorted(ZH[name]) if word in text), "")

    offered = any(word in clause for word in ("可以", "吗", "如果", "要不要", "建议", "没", "不能"))
    yours = clause.lstrip().startswith(("你", "您")) and not found("things")
    verb = found("doing") and (found("promises") or found("deeds"))
    ours = clause.lstrip().startswith((verb, "已", "我", "会", "帮", "为", "给")) or found("things")
    if verb and ours and not (offered or yours):
        yield Claim("deed", 0, verb)
    if found("keeping") and not (offered or yours):
        yield Claim("keeping", 0)
    if (itself := max(clause.find(word) for word in ("我是", "我只是", "我由", "作为"))) >= 0:
        rest = clause[itself:]
        if found("making", rest):
            yield Claim("maker", itself)
        elif found("machines", rest):
            yield Claim("machine", itself)
        elif rest.startswith("我是") and rest[2:].lstrip()[:1].encode().isalpha():
            yield Claim("name", itself)
    if naming := found("naming"):
        yield Claim("name", clause.index(naming))
    for at, hanzi in enumerate(clause):
        led = not clause[:at].strip() or clause[:at].endswith(tuple(ZH["leads"]))
        stated = found("recounts") or (found("states", clause[at:]) and not found("hedges"))
        if hanzi in "你您" and led and stated and "吗" not in clause:
            yield Claim("user", at)
