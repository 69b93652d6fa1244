"""Reads a clause as subject, relation and value, all in the speaker's own words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lumen_memory._facts import USER
from lumen_memory._words import content_words, is_chinese
from lumen_mind._language import lexicon as lex
from lumen_mind._language.beings import mentions
from lumen_mind._language.clauses import WORD

_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_SELF = re.compile(r"(?:i|we)(?:'m|'re|'ve|'ll|'d)?\b|(?:im|ive)\b", re.I)
_THIRD = re.compile(r"(?:he|she|they)\b|(?:his|her|their)\b|[他她它]们?", re.I)
_LEADING_TIME = re.compile(r"(?:\w+,? ){1,4}?(?=(?:i|we|my|our|he|she)\b)", re.I)
_INVERTED = re.compile(
    r"((?:[\w-]+ ){0,2}[\w-]+) (?:is|are) (my ((?:\w+ ){0,2}\w+))(?<!favourite)(?<!favorite)", re.I
)
_CHINESE_ATTRIBUTE = re.compile(
    r"(?![这那他她它你谁]|尤其|特别|主要|问题|关键|原因|结果|好像|可能|应该|大概|肯定|确实|简直"
    r"|其实|毕竟|或者)[\u4e00-\u9fff]{2,4}?(?<![不就还都也但可只真])是."
)
_CHINESE_OPENER = re.compile(
    f"{lex.CHINESE_ADVERB}|[昨今明前后][天晚早年]|[上下这]个?[周月]|[跟和把给对从]"
)
_CHINESE_PREDICATE = re.compile(f"({lex.CHINESE_ADVERB}*{lex.CHINESE_VERB}[了过着]?(?:的是)?)(.+)")


@dataclass(frozen=True)
class Triple:
    subject: str
    relation: str
    value: str
    wording: str  # the clause with its subject spelled out, still in the first person
    attribute: bool = False  # "my X is V", with X as the relation
    anchored: bool = True  # the clause itself says whom it is about


@dataclass(frozen=True)
class Setting:
    """What a clause leans on."""

    previous: str = ""  # the subject of the clause before it in the sentence
    mentioned: str = ""  # whom "he" or "she" means
    opens: bool = False  # nothing of substance comes before it in the sentence
    names: Mapping[str, str] | None = None  # known names in lower case, and whose they are


def read_triple(text: str, setting: Setting) -> Triple:
    chinese = is_chinese(text)
    if (pronoun := _THIRD.match(text)) and setting.mentioned:
        owning = pronoun[0].lower() in ("his", "her", "their")
        whom = _spelled(setting.mentioned, chinese)
        rest = re.sub("^'s", " is", text[pronoun.end() :])
        whole = whom + ("'s" if owning else "") + rest
        return _predicate(setting.mentioned, whole[len(whom) :], whole)
    if (first := next(iter(mentions(text)), None)) and first.span[0] == 0:
        rest = text[first.span[1] :]
        if not re.match(r" and (?:i|me)\b|[和跟]我", rest, re.I):
            return _predicate(first.subject, rest, text)
    for name, subject in (setting.names or {}).items():
        if subject != USER and (found := re.match(rf"{re.escape(name)}(s?)(?![a-z])", text, re.I)):
            return _predicate(subject, "'s" * len(found[1]) + text[found.end() :], text)
    return (_chinese if chinese else _english)(text, setting)


def _spelled(subject: str, chinese: bool) -> str:
    if subject == USER:
        return "我" if chinese else "I"
    if subject[:1].isupper():
        return subject
    return f"我{subject}" if chinese else f"my {subject}"


def _english(text: str, setting: Setting) -> Triple:
    if found := _SELF.match(text):
        clitic = re.sub("^(?:i|we)'?", "'", found[0].lower())
        return _predicate(USER, f" {_CLITICS.get(clitic, '')}{text[found.end() :]}", text)
    if found := re.match(r"(?:my|our)\b", text, re.I):
        return _predicate(USER, f"'s{text[found.end() :]}", text)
    if (turned_round := _INVERTED.fullmatch(text)) and content_words(turned_round[1].split()[0]):
        if beings := mentions(turned_round[2]):
            if beings[0].span == (0, len(turned_round[2])):
                return Triple(beings[0].subject, "is", turned_round[1], text)
        else:
            return Triple(USER, turned_round[3].lower(), turned_round[1], text, attribute=True)
    words = WORD.findall(text)
    verb = next((word for word in words[:2] if word.lower() not in lex.ADVERBS), "")
    is_noun = len(words) > 2 and words[1].lower() in lex.AUXILIARIES  # "rent is due"
    if setting.previous and lex.is_verb(verb) and not (is_noun and verb == words[0]):
        whole = f"{_spelled(setting.previous, False)} {text}"
        return _predicate(setting.previous, f" {text}", whole)
    if setting.opens and (
        verb.lower() == "been" or (lex.is_finite(verb) and not verb.endswith("s"))
    ):
        # People drop the subject: "took up the flute".
        subject = (
            setting.mentioned if re.search(r"\b(?:his|her)\b", text) and setting.mentioned else USER
        )
        text = f"{'have ' * (verb.lower() == 'been')}{text[0].lower()}{text[1:]}"
        whole = f"{_spelled(subject, False)} {text}"
        return replace(_predicate(subject, f" {text}", whole), anchored=False)
    if (lead := _LEADING_TIME.match(text)) and not any(map(lex.is_finite, lead[0].split())):
        first = words[0].lower()
        if not lex.is_verb(first) or first in ("last", "next"):
            inner = read_triple(text[lead.end() :], setting)
            if _SELF.match(inner.wording) or any(map(lex.is_finite, WORD.findall(inner.wording))):
                return replace(inner, wording=lead[0] + inner.wording)
    named = re.match(r"[A-Z][a-z]+(?: [A-Z][a-z]+)?(?='s | (\w+))", text)
    mine = bool(lex.FIRST_PERSON.search(text))
    if named and content_words(named[0]) and named[1] and lex.is_finite(named[1]) and not mine:
        return replace(_predicate(named[0], text[named.end() :], text), anchored=False)
    return Triple(USER, "said", text, text, anchored=mine)


def _chinese(text: str, setting: Setting) -> Triple:
    if found := re.match("(?:[我咱]们?)?家里|[我咱]们?(?:家(?=住|在)|自己)?", text):
        return _predicate(USER, text[found.end() :], text if "我" in text else f"我{text}")
    attribute = _CHINESE_ATTRIBUTE.match(text)
    if setting.previous and attribute and "我" not in text and not _CHINESE_OPENER.match(text):
        return _predicate(
            setting.previous, f"的{text}", f"{_spelled(setting.previous, True)}的{text}"
        )
    if "我" in text or not (_CHINESE_PREDICATE.match(text) or _CHINESE_OPENER.match(text)):
        return Triple(USER, "说", text, text, anchored="我" in text)
    subject = setting.previous or USER  # Chinese leaves out a subject that is understood
    triple = _predicate(subject, text, _spelled(subject, True) + text)
    return replace(triple, anchored=bool(setting.previous))


def _predicate(subject: str, rest: str, wording: str) -> Triple:
    if (kin := re.match(r"'s (\w+)", rest)) and subject != USER and lex.being_kind(kin[1]):
        return _predicate(f"{subject}'s {kin[1].lower()}", rest[kin.end() :], wording)
    if (kin := re.match(f"[的他她]({lex.CHINESE_BEING})", rest)) and subject != USER:
        return _predicate(f"{subject}的{kin[1]}", rest[kin.end() :], wording)
    split = _chinese_predicate if is_chinese(wording) else _english_predicate
    relation, value, attribute = split(rest)
    if not content_words(value):  # "I swim": the verb is all the news there is
        fallback = "说" if is_chinese(wording) else "said"
        return Triple(subject, fallback, wording, wording)
    return Triple(subject, relation, value.strip(" ,"), wording, attribute)


def _english_predicate(rest: str) -> tuple[str, str, bool]:
    if rest.startswith("'s "):
        rest = re.sub(r"\b(name|birthday|number)'s ", r"\1 is ", rest, count=1)
        words = list(WORD.finditer(rest, 3))
        verbs = [w for w in words[1:7] if w[0].lower() in lex.AUXILIARIES][:1]
        verbs = verbs or [
            w for w in words[1:6] if lex.is_finite(w[0]) or w[0].lower() in lex.ADVERBS
        ]
        if not verbs:  # "my sister's a nurse"
            return "is", rest[3:], False
        owned, verb = rest[3 : verbs[0].start()].strip(), verbs[0]
        if verb[0].lower() in ("is", "are"):
            return owned.lower(), rest[verb.end() :].strip(), True
        relation, value, _ = _english_predicate(rest[verb.start() :])
        return f"{owned.lower()} {relation}", value, False
    words, taken, has_verb = list(WORD.finditer(rest)), 0, False
    for word in words[:-1]:
        lower, last = word[0].lower(), words[taken - 1][0].lower() if taken else ""
        if lower in lex.AUXILIARIES | lex.COPULAS | lex.ADVERBS and not has_verb:
            pass
        elif last in ("do", "does", "did") and not (has_verb or lex.is_verb(lower)):
            break  # "I do yoga"
        elif not has_verb and lower not in lex.DETERMINERS | lex.PREPOSITIONS | lex.POSSESSIVES:
            linking = any(w[0].lower() in lex.COPULAS for w in words[:taken])
            if last in lex.PREPOSITIONS and not (last == "to" and lex.is_verb(lower)):
                break
            followed = words[taken + 1][0].lower() in lex.PREPOSITIONS
            if (linking or last in ("have", "has", "had")) and not (
                lex.is_verb(lower) or lower in ("got", "called") or (linking and followed)
            ):
                break
            has_verb = True
        elif lower not in lex.PREPOSITIONS:
            break
        taken += 1
    end = words[taken - 1].end() if taken else 0
    return " ".join(rest[:end].lower().split()) or "is", rest[end:].strip(), False


def _chinese_predicate(rest: str) -> tuple[str, str, bool]:
    if found := re.fullmatch(f"(?:{lex.CHINESE_ADVERB}|是)*对(.+?)([不没]?过敏)了?", rest):
        return found[2], found[1], False
    owned = re.fullmatch("(?:的|(?=最))(.{1,10}?)(?:是|叫|(?=[放落忘丢停藏]?在))(.+)", rest)
    if not (found := _CHINESE_PREDICATE.fullmatch(rest)) or rest.startswith("最"):
        owned = owned or re.fullmatch("(.{2,6}?)是(.+)", rest)
    if owned and not owned[1].endswith("不"):
        return owned[1], owned[2], True
    return (found[1], found[2].removesuffix("了"), False) if found else ("", "", False)
