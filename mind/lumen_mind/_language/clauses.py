"""Cuts what was said into clauses, with or without punctuation."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lumen_memory._log import MASK
from lumen_memory._words import bare, is_chinese, sentences
from lumen_mind._language import lexicon as lex
from lumen_mind._language.repairs import SLIP, mend_slip

WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?")
NOISE = re.compile(r"[{}\[\]<>|\\^~`]")
_LONGEST_SENTENCE = 2000
_CLUTTER = re.compile(r"[\s,.，…—-]{24}")
_QUOTATION = re.compile(r'(?<=")\w[^"\n]{0,200}(?=")|(?<=[“「])[^”」\n]{1,200}(?=[”」])')
_JOINT = re.compile(
    r"\s*(?:[,;]+(?!\d{3}\b)|[，；]|:(?=\s)|：|\s[-–]\s|—)\s*(?:(?:and|but|so)\s+)?"
    r"|\s+(?:and|but|so|plus|though)\s+|(?=而且|但是|不过|另外|然后)"
    r"|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])",
    re.I,
)
_FILLER = re.compile(
    "^(?:"
    + lex.either(
        """oh ah uh um er erm hmm+ well so and but also then anyway anyhow actually honestly
        basically okay ok yeah nah ugh welp cmon yes yep right hi hello hey echo btw fyi
        by_the_way guess_what look listen you_know just_so_you_know for_the_record
        to_be_honest turns_out plus please
        (?:please_)?(?:remember|note|keep_in_mind|don't_forget)(?:_that|_this)?(?!_(?:to|when|what))"""
    )
    + r"(?![\w'-])|"
    + lex.either(
        """嗯+ 呃 哈喽 哦 啊 哎呀 哎 唉 对了 那个啥? 你好 跟你说哈 还有(?![一两个只]) 而且
        但是 不过 另外 然后 其实 说实话 顺便说一下 跟你说 告诉你 请?(?:帮我)?记住 记一下
        别忘了"""
    )
    + r"|[\s,，.:：!！])++",
    re.I,
)
_TAG = re.compile(
    r"[\s,](?:by the way|btw|you know|lol|haha|honestly|actually|though|ok|okay)$", re.I
)
_ENDINGS = " \t\r\n.,!?。，！？；;…啊呀啦哦哈嘛"
_ASKS_BY_ORDER = re.compile(
    r"(?:list|name|recall|say|(?:tell|remind|give|show) me(?: again)?(?: of| about)?"
    r"|.*\byou (?:must |do )?(?:remember|know|recall))"
    r" (?:(?:all )?my\b|your name"
    r"|(?:what|where|when|who|which|how|if|whether)\b.*\b(?:i|my|we|our)\b"
    r"|the \w+(?: \w+)? (?:i|we|of my|of our)\b)",
    re.I,
)
_CHINESE_QUESTION = re.compile(
    r"(?<!没)(?:什么|啥)(?![都也])|(?:谁|哪[里儿]?)(?![都也])|怎么(?![都也])|为何|多少|多久|多大"
    r"|如何|是否"
    r"|(?<![好前这那过十])几(?![乎])|([^不没])[不没]\1(?![不没])|吗$|^(?!我[^的们])[^正在]{1,9}呢$|来着$"
    r"|(?<![什怎这那要])么$|(?<![可倒要绝都也还出淹沉埋])[不没]$"
    r"|^我[^在正还也都很找等看吃]{1,3}呢$"
)
_CHINESE_SUBJECT = re.compile(
    r"(?<![给跟和与对是把被让叫比帮问找陪替向送教请说得为像的了喊带着诉])[我他她]"
    rf"|(?<![我的个只条家他她]){lex.CHINESE_BEING}(?=叫)|(?<![我他她])还(?=养|有)|(?<=[啦呀])."
)


@dataclass(frozen=True)
class Clause:
    span: tuple[int, int]
    text: str  # without fillers, and with any slip of the tongue mended
    sentence: tuple[int, int]
    question: bool


def trimmed(text: str) -> str:
    return _without_tail(_FILLER.sub("", text.replace("’", "'")))


def _without_tail(text: str) -> str:
    text = text.rstrip(_ENDINGS)
    while tag := _TAG.search(text, max(0, len(text) - 12)):
        text = text[: tag.start()].rstrip(_ENDINGS)
    return text


def is_question(text: str) -> bool:
    if text.rstrip().endswith(("?", "？")):
        return True
    text = trimmed(text[:_LONGEST_SENTENCE])
    if is_chinese(text):
        return bool(
            _CHINESE_QUESTION.search(text) or re.match("(?:告诉我|说说|说一下|列出)我", text)
        )
    words = [word.lower() for word in WORD.findall(re.sub("^sorry ", "", text, flags=re.I))][:4]
    if words[1:] and words[0] in lex.PREPOSITIONS and words[1] in lex.QUESTION_WORDS:
        return True
    if len(words) < 2:
        return False
    if _ASKS_BY_ORDER.match(text):
        return True
    if bare(words[0]) in lex.QUESTION_WORDS:  # but not "when I was small" or "what a day"
        return words[1] not in lex.SUBJECT_PRONOUNS | {"a", "my"} or words[0].endswith("s")
    subjects = lex.SUBJECT_PRONOUNS | lex.POSSESSIVES | {"you", "your", "there"}
    return words[0] in lex.AUXILIARIES - {"had"} and words[1] in subjects


def clauses(text: str) -> list[Clause]:
    text = text.replace("’", "'")
    # No clause starts inside a quotation.
    unquoted = _QUOTATION.sub(lambda match: "_" * len(match[0]), text)
    found = []
    for stretch in re.finditer(f"[^{MASK}]+", unquoted):
        for first, last in sentences(stretch[0]):
            sentence = (stretch.start() + first, stretch.start() + last)
            if last - first > _LONGEST_SENTENCE or _CLUTTER.search(text, *sentence):
                continue  # a table or a log; the patterns below would also be slow on it
            spans = _spans(unquoted, *sentence)
            asked = [is_question(_without_tail(text[start:end])) for start, end in spans]
            # A question mark belongs to the clauses that ask, or else to the whole sentence.
            marked = text[sentence[1] - 1] in "?？"
            for number, (start, end) in enumerate(spans):
                question = asked[number] or (marked and (not any(asked) or any(asked[:number])))
                if said := trimmed(mend_slip(text[start:end])):
                    found.append(Clause((start, end), said, sentence, question))
    return found


def _spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    slips = [
        m.span()
        for m in SLIP.finditer(text, start, end)
        if len(trimmed(text[start : m.start()])) > 3
    ]
    joints = [
        match.span()
        for match in _JOINT.finditer(text, start, end)
        if not any(first <= match.start() < last for first, last in slips)
    ]
    edges = [start, *(edge for joint in joints for edge in joint), end]
    spans: list[tuple[int, int]] = []
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        piece = text[first:last]
        if not piece.strip():
            continue
        if spans and _continues(text[slice(*spans[-1])], text[spans[-1][1] : first], piece):
            spans[-1] = (spans[-1][0], last)
        else:
            spans.append((first, last))
    return [part for span in spans for part in _run_ons(text, *span, slips)]


def _continues(before: str, joint: str, piece: str) -> bool:
    """Whether the piece is more of the same clause, such as the rest of a list."""
    if NOISE.search(piece) or NOISE.search(before) or not trimmed(before):
        return False
    if is_chinese(before + piece):
        return bool(re.match("名字?叫|叫(?!我)|不是", piece)) and not is_question(piece)
    words, earlier = WORD.findall(trimmed(piece)), WORD.findall(trimmed(before))
    if not words or not earlier or (len(words) == 1 and is_question(before)):
        return True
    if words[0].lower() == "the" and len(words) > 3 and any(map(lex.is_verb, words[2:4])):
        return False
    if bare(earlier[0].lower()) in lex.POSSESSIVES and not _has_verb(earlier):
        return True  # "my sister, Ada, lives in Ely"; "my wife and I"
    first = bare(words[0].lower())
    if first in ("my", "our") and is_question(before) and not lex.AUXILIARIES.intersection(words):
        return True  # "what are my cat and my dog called"
    if joint.strip() == "and" and first == "i" and len(earlier) == 1:
        return True  # "Ada and I"
    if len(earlier) <= 3 and earlier[0].lower() == "the" and not _has_verb(earlier):
        return True  # "the allotment, I gave it up"
    if any(bare(word.lower()) in ("i", "we") for word in words[1:5]):
        return False
    if first in lex.SUBJECT_PRONOUNS | lex.QUESTION_WORDS | {"you", "that", "there"}:
        return first in ("who", "which") and not is_question(before)
    return not (_has_verb(words[:7]) or (lex.is_verb(words[0]) and not first.endswith("ing")))


def _has_verb(words: list[str]) -> bool:
    return any(lex.is_finite(word) or word.lower().endswith("name's") for word in words)


def _run_ons(
    text: str, start: int, end: int, slips: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Speech has no commas, so a new subject is the sign of a new clause."""
    piece = text[start:end]
    cuts = [start]
    if is_chinese(piece):
        for match in _CHINESE_SUBJECT.finditer(piece) if len(piece) > 11 else []:
            here = start + match.start()
            if (
                len(trimmed(text[cuts[-1] : here])) >= 4
                and end - here >= 4
                and _is_whole(text[cuts[-1] : here])
            ):
                cuts.append(here)
    else:
        matches = list(WORD.finditer(piece))
        words = [match[0].lower() for match in matches]
        for index, match in enumerate(matches):
            here = start + match.start()
            if index >= 2 and _opens_clause(words, index):
                length = len(WORD.findall(trimmed(text[cuts[-1] : here])))
                short_but_whole = length == 2 and words[index - 2] in ("im", "i'm")
                cuts += [here] if length >= 3 or short_but_whole else []
    cuts = [cut for cut in cuts if not any(first <= cut <= last for first, last in slips)] or cuts
    return list(pairwise([*cuts, end]))


def _is_whole(text: str) -> bool:
    """A topic ahead of its comment, as in 钥匙我放桌上了, is no clause."""
    return bool(re.search(f"我|{lex.CHINESE_VERB}|[了啦]", trimmed(text)))


def _opens_clause(words: list[str], index: int) -> bool:
    word, before, ahead = words[index], words[index - 1], words[index + 1 : index + 5]
    if not ahead or before in lex.SUBORDINATORS | lex.AUXILIARIES | {"and", "or"}:
        return False
    if any(bare(earlier) in lex.QUESTION_WORDS for earlier in words[max(0, index - 5) : index]):
        return False
    if bare(word) in lex.SUBJECT_PRONOUNS - {"it"} or word in ("it's", "that's", "thats"):
        return (
            words[index - 2] not in ("the", "every", "first", "last")
            and words[0] not in lex.PREPOSITIONS
        )  # "the bus I take"
    if word in ("my", "our", "his", "her"):
        return before not in lex.PREPOSITIONS and not lex.is_verb(before) and _has_verb(ahead[1:3])
    asks = word in ("can", "could", "do", "would") and ahead[0] == "you"
    return asks or word in ("what's", "whats", "where's", "wheres")
