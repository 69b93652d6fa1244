"""Corrections: puts the right words in the place of the wrong ones."""

import re
from difflib import SequenceMatcher

from lumen_memory._words import is_chinese
from lumen_mind._language import lexicon as lex

_HESITATION = r"(?:uh+|um+|er+m?|oh|oops)"
_RETRACTION = r"(?:no|sorry|wait|i mean|i meant|make that|or rather|scratch that|actually)"
SLIP = re.compile(
    rf"[\s,.…—-]+(?:{_HESITATION}[\s,]+(?:{_RETRACTION}\b[\s,]*)+"
    rf"|(?:{_RETRACTION}\b[\s,]*){{2,}}"
    r"|(?:well, )?(?:i mean|i meant|make that|or rather|scratch that|tell a lie)\b[\s,]*)"
    r"|,\s*(?:no|sorry|wait),\s*"
    r"|[，,\s]*(?:[啊哦呃嗯]?(?:不对|说错了)[，,\s]*|[啊哦呃]不[，,\s]*)+(?:应该是|是)?",
    re.I,
)
_NAME = re.compile(r"\b[A-Z][\w'-]+(?:\s+[A-Z][\w'-]+)*")


def mend_slip(text: str) -> str:
    """ "at six, no wait, seven" is "at seven"."""
    slip = SLIP.search(text, 3)
    if not slip:
        return text
    before, after = text[: slip.start()], mend_slip(text[slip.end() :]).strip(" .!。！")
    if (
        not after
        or len(before if is_chinese(before) else before.split()) < 3
        or before.startswith("不对")
    ):
        return text
    after = re.sub(r"^(?:it's|its|it is|that's)\s+", "", after, flags=re.I)
    if re.match(r"(?:i|my|we|our)\b|我", after, re.I):
        return after
    for kind in lex.VALUE_KINDS.values():  # the right value, with chatter around it
        if (
            (value := kind.search(after[:12]))
            and kind.search(before)
            and not after[value.end() :][:1].isalpha()
        ):
            wrong = misspoken_part(before, value[0])
            if wrong and before[wrong[1] :].strip():
                after = value[0]
    wrong = misspoken_part(before, after)
    if wrong:
        return before[: wrong[0]] + after + before[wrong[1] :]
    if is_chinese(before):
        return before[: -len(after)] + after if len(before) > len(after) else after
    words, new = before.split(), after.split()
    lowered = [word.lower() for word in words]
    if new[0].lower() in lowered[1:]:  # people restart from a word that they got right
        restart = len(words) - 1 - lowered[::-1].index(new[0].lower())
    else:
        restart = len(words) - 1
    return " ".join(words[:restart] + new)


def misspoken_part(text: str, right: str) -> tuple[int, int] | None:
    """The part of `text` that is the same sort of thing as `right`, and most like it."""
    patterns = [
        pattern for pattern in (*lex.VALUE_KINDS.values(), _NAME) if pattern.fullmatch(right)
    ]
    rivals = [match for pattern in patterns[:1] for match in pattern.finditer(text)]
    rivals = [m for m in rivals if m.re is not _NAME or (m.start() and m[0][:2] != "I'")]
    if not rivals:
        return None
    return max(reversed(rivals), key=lambda match: likeness(match[0], right)).span()


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first.lower(), second.lower()).ratio()
