"""Watches the model's reply as it streams: keeps it brief, and stops what is not true.

Most words pass as they come. A clause that opens like a claim about the user or about Echo's own
deeds is held from where it goes beyond what was recalled, and dropped if nothing backs it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from lumen_memory._words import HAN, PAST_VERB, content_words, folded, is_chinese, terms
from lumen_mind.reply.style import Style

_BRIEF_WORDS = 12  # a sentence that ends past this many words ends a brief reply
_BACKED_WORDS = 2  # with fewer, a claim that must be dropped would leave a bare stump
_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\bMrs)(?<!\bSt)(?<!\be\.g)(?<!^\d)(?<!\n\d)[.!?]+[\"”)]?"
    r"(?=\s)|[。！？]+[”」]?"
)
_CLAUSE_START = r"(?:^|[,，!！]|\b(?:and|but|so)\b)\s*"
_CLAIMING = re.compile(
    rf"{_CLAUSE_START}(?:(?:i|as|noted|saved|last|remember)(?![a-z])|[我你您作已记])", re.I
)
_ADDRESSING = re.compile(
    rf"{_CLAUSE_START}(?:your|you(?! (?!(?:have|had|once|live|work|were|{PAST_VERB}) )\w+ ))"
    r"(?![a-z])",
    re.I,
)
_WHOLE_WORD = re.compile(r"[\w']+(?=[^\w'])")
_LEADS_TO_A_CLAIM = ("and", "but", "so", "as", "i'", "your", "noted", "saved", "last", "remember")
_DISCLAIMER = re.compile(
    r"\bas an? (?:ai|artificial|language|text|virtual|digital)"
    r"|\b(?:language model|text-based|hugging face|smollm)\b"
    r"|\bi(?:'m| am) (?:just |only )?an? (?:ai|artificial|chatbot)"
    r"|(?:don't|not) have (?:any )?(?:access to|the ability|personal)"
    r"|作为(?:一[个名])?(?:AI|人工智能|语言模型)|我(?:只)?是(?:一个)?(?:AI|人工智能|语言模型)",
    re.I,
)
_DEED = re.compile(
    r"\bi(?:'ve| have|'ll| will| just)? (?:now |also |already )?(?:set|sent|send|added|add"
    r"|scheduled?|booked|book|ordered"
    r"|deleted?|erased?|removed|forgotten|forget|turned|switched|cancell?ed|remind|updated?)\b"
    r"|(?:已经?|我会|我来)(?:帮你|为你|为您|给你)?(?:设置|设定|发送|添加|删除|忘记|忘掉|预订"
    r"|提醒|取消|更新)",
    re.I,
)
_KEEPING = re.compile(
    r"\b(?:noted|saved|stored|(?:i'll|will) (?:remember|keep|note)|made a note)\b|记住|记下|保存",
    re.I,
)
_ABOUT_USER = re.compile(
    r"\byour [\w' ]{1,30} (?:is|are|was|were)\b"
    r"|\byou(?:'ve| have)? (?:told|said|mentioned|live|work|were born)\b"
    r"|[你您](?:的.{1,8}[是叫]|叫|住在|说过|提到|告诉)",
    re.I,
)
# What the user said or did. After "if" or "have" it is only supposed or asked.
_RECOUNTS = re.compile(
    rf"(?:{_CLAUSE_START}|\b(?:remember|recall|when|that|time|year|week|month) |(?=[你您]))"
    rf"(?P<claim>you(?:'ve| have| had)?(?: once)? {PAST_VERB}\b"
    r"|[你您](?:上次|之前|以前|曾经|昨天|去年|说过|提到|告诉过))",
    re.I,
)
_OF_TELLING = frozenset(content_words("tell say mention 说 提 告诉 上次 之前 以前 曾经"))
_SPECIFIC = re.compile(rf"(?<=[\w,] )[A-Z][a-z]{{2,}}|\d+|(?:(?<=叫)|(?<=住在))[{HAN}]{{2}}")


@dataclass(frozen=True)
class Guard:
    known: str  # all the text that the model was shown
    kept: bool  # whether this turn is on disk
    style: Style
    sentences: int  # at most; 0 for no limit
    brief: bool

    def watch(self, pieces: Iterable[str]) -> Iterator[str]:
        pending, sent, said, count = "", 0, "", 0
        for piece in pieces:
            pending += piece
            while end := _END.search(pending := pending if said else pending.lstrip()):
                sentence, pending = pending[: end.end()], pending[end.end() :]
                if rest := self._rest(sentence, sent, said):
                    yield rest
                if sent or rest:
                    said, count = said + sentence, count + 1
                sent = 0
                if self._is_enough(said, count):
                    return
            if (ready := self._safe_length(pending)) > sent:
                yield pending[sent:ready]
                sent = ready
        if last := self._rest(pending.rstrip(), sent, said):
            yield last

    def _safe_length(self, start: str) -> int:
        """How much of an unfinished sentence can be shown: all before what may be untrue."""
        if self.style.rewrites:
            return 0
        ends = [len(start)]
        last = re.split(r"[^A-Za-z']", start)[-1].lower()
        if any(word.startswith(last) for word in _LEADS_TO_A_CLAIM):
            ends.append(len(start) - len(last))
        if claim := _CLAIMING.search(start):
            ends.append(claim.start())
        about = (_ADDRESSING.search(start) or _ABOUT_USER.search(start), _RECOUNTS.search(start))
        ends += [self._backed_until(start, claim.start()) for claim in about if claim]
        return len(start[: min(ends)].rstrip(" \n,，"))

    def _backed_until(self, text: str, claim: int) -> int:
        """A claim about the user streams for as long as it keeps to words that were recalled."""
        ends = []
        for word in _WHOLE_WORD.finditer(text, claim):
            if not self._known_terms.issuperset(told := terms(word[0])):
                break
            ends += [word.end()] if told else []
        return ends[-1] if len(ends) >= _BACKED_WORDS else claim

    @cached_property
    def _known_terms(self) -> frozenset[str]:
        return frozenset(terms(self.known))

    def _rest(self, sentence: str, sent: int, said: str) -> str:
        if not sent:
            return self._checked(sentence, said)
        if self._checked(sentence, said):
            return sentence[sent:]
        return "。" if is_chinese(sentence) else "."

    def _checked(self, sentence: str, said: str) -> str:
        plain = sentence.replace("’", "'")
        if (
            _DISCLAIMER.search(plain)
            or _DEED.search(plain)
            or (not self.kept and _KEEPING.search(plain))
        ):
            return ""
        recount = _RECOUNTS.search(plain)
        if recount or _ABOUT_USER.search(plain):
            known = folded(self.known)
            if any(folded(word) not in known for word in _SPECIFIC.findall(plain)):
                return ""
        if recount and not self._backs(re.split("[,，;；]", plain[recount.start("claim") :])[0]):
            return ""
        sentence = self.style.applied(sentence)
        return "" if not sentence.strip() else sentence if said else sentence.lstrip()

    def _backs(self, clause: str) -> bool:
        """Half of its words will do, since the model retells in its own. One alone says nothing."""
        words = set(content_words(clause)) - _OF_TELLING
        return len(words) < 2 or 2 * len(words & self._known_terms) >= len(words)

    def _is_enough(self, said: str, count: int) -> bool:
        if self.sentences:
            return count >= self.sentences
        if not self.brief or (
            count < 3 and said.endswith(("?", "？")) and re.search("[:：]|^Why|^What|^为什么", said)
        ):
            return False  # a riddle needs its answer
        length = len(said.split()) + len(re.findall(f"[{HAN}]", said)) * 0.6
        return count >= 3 or length >= _BRIEF_WORDS
