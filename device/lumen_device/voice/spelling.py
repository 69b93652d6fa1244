"""Finds the wake phrase in a transcript, whose recognizer spells a name as it pleases."""

import re
from itertools import accumulate

from lumen_common.text import HAN, folded, is_han

WORD = re.compile(rf"[{HAN}]|[^\W{HAN}_]+(?:'[a-z]+)?")
_LONGEST = 16  # words or hanzi that a phrase may be written with
_ALIKE = [
    ("ch|ck|c|q", "k"),
    ("ph", "f"),
    ("[ae][iy]|a$", "e"),
    ("o[hwe]$", "o"),
    (r"(.)\1", r"\1"),
]
# The pinyin that an English sound is written with.
_INITIALS = {"": "[yw]?", "k": "[kg]", "t": "[td]", "p": "[pb]", "r": "[lr]", "s": "[sx]", "v": "w"}
_FINALS = {
    "": "e|i|u", "a": "a|ai", "e": "e|ei|ai", "i": "i|ei|ai", "o": "o|ou|uo|e|ao", "u": "u|ou|iu",
}  # fmt: skip


class Spelling:
    def __init__(self, phrase: str) -> None:
        words = WORD.findall(phrase)
        self._consonants = _consonants("".join(map(_sound_of, words)))
        self._pattern = re.compile("".join(map(_pattern_of, words)))

    def end_in(self, text: str) -> int | None:
        """Where the phrase ends, if it starts at the first or second word."""
        words = list(WORD.finditer(text[:200]))
        for start in range(min(2, len(words))):
            sound = ""
            for word in words[start : start + _LONGEST]:
                sound += f"<{_sound_of(word[0])}>" if is_han(word[0]) else _sound_of(word[0])
                if self._pattern.fullmatch(sound):
                    return word.end()
        return None

    def resembles(self, text: str) -> bool:
        """A misheard phrase has other vowels, as in "hey, I go". A rhyme has other consonants.

        A last vowel that fades into the room may be lost, or be heard as in "hey, I call".
        """
        pattern = re.sub("-$", "(-[lmnr]?)?", self._consonants)
        openings = accumulate(map(_sound_of, WORD.findall(text)[:6]))
        return any(re.fullmatch(pattern, _consonants(opening)) for opening in openings)


def _sound_of(word: str) -> str:
    if is_han(word):
        from pypinyin import lazy_pinyin

        return re.sub("(?<=[zcs])h|(?<=n)g", "", lazy_pinyin(word)[0])
    word = folded(word)
    for spelling, sound in _ALIKE:
        word = re.sub(spelling, sound, word)
    return word


def _pattern_of(word: str) -> str:
    """Each syllable in letters, or as a hanzi, whose pinyin is in angle brackets: 嘿艾可."""
    if is_han(word):
        return f"<?{re.escape(_sound_of(word))}>?"
    pattern = ""
    for initial, vowels in re.findall("(?=.)([^aeiou]?)([aeiou]*)", _sound_of(word)):
        hanzi = f"<{_INITIALS.get(initial, re.escape(initial))}(?:{_FINALS[vowels[:1]]})>"
        unwritten = "" if vowels else "|(?<=>)"  # Chinese drops a lone consonant
        pattern += f"(?:{re.escape(initial + vowels)}|{hanzi}{unwritten})"
    return pattern


def _consonants(sound: str) -> str:
    return re.sub("[aeiouyhw]+", "-", sound.translate(str.maketrans("gdb", "ktp")))
