"""Typing Chinese: letters gather here until hanzi are picked for them."""

from lumen_device.keys.key import Key
from lumen_device.keys.own_words import OwnWords
from lumen_device.keys.pinyin import Candidate, dictionary
from lumen_device.screen import TEXT_WIDTH, Picker, text_width

_MAX_LETTERS = 40
_PICKS_KEPT = 500
_FULL_WIDTH = dict(zip(",.?!:;()\\", "，。？！：；（）、", strict=True))


class Composer:
    def __init__(self) -> None:
        self.letters = ""
        self._candidates: list[Candidate] = []
        self._chosen = 0
        self.own_words = OwnWords()
        # What was last picked for some letters. It is never stored: once a line is sent, the log
        # has it, and so `own_words`.
        self._picks: dict[str, str] = {}
        self._so_far = "", ""  # the letters and hanzi of a phrase that is picked word by word

    def forget(self) -> None:
        self.own_words, self._picks, self._so_far = OwnWords(), {}, ("", "")
        self._spell(self.letters)

    def press(self, key: Key, before: str) -> list[Key]:
        """The keys that the input line gets in its place. `before` is the text up to the cursor."""
        if key.name == "text" and len(key.text) == 1:
            if "a" <= key.text <= "z" or (key.text == "'" and self.letters):
                full = [self._pick(self._chosen)] if len(self.letters) >= _MAX_LETTERS else []
                self._spell(self.letters + key.text)
                return full
            if not self.letters:
                in_number = before[-1:].isdigit() and key.text in ".:,"
                return [key if in_number else _punctuated(key)]
        return self._choose(key) if self.letters else [key]

    def flush(self) -> Key:
        """The letters as they are."""
        key = Key("text", self.letters)
        self._spell("")
        return key

    def picker(self) -> Picker | None:
        if not self.letters:
            return None
        page = self._page(self._chosen)
        texts = tuple(self._candidates[index].text for index in page)
        more = page.stop < len(self._candidates)
        return Picker(self.letters, texts, self._chosen - page.start, more)

    def _choose(self, key: Key) -> list[Key]:
        page = self._page(self._chosen)
        match key.name, key.text:
            case "text", " ":
                return [self._pick(self._chosen)]
            case "text", digit if len(digit) == 1 and "0" <= digit <= "9":
                return [self._pick(page[int(digit) - 1])] if 1 <= int(digit) <= len(page) else []
            case ("down" | "pagedown", _) | ("text", "="):
                self._chosen = page.stop if page.stop < len(self._candidates) else self._chosen
            case ("up" | "pageup", _) | ("text", "-"):
                self._chosen = self._page(max(0, page.start - 1)).start
            case "text", _:
                picked = [self._pick(self._chosen)]
                return [*picked, *([self._pick(0)] if self.letters else []), _punctuated(key)]
            case "right", _:
                self._chosen = min(len(self._candidates) - 1, self._chosen + 1)
            case "left", _:
                self._chosen = max(0, self._chosen - 1)
            case "backspace", _:
                self._spell(self.letters[:-1])
            case "escape" | "erase_word" | "erase_start", _:
                self._spell("")
            case "enter", _:
                return [self.flush()]
        return []

    def _pick(self, index: int) -> Key:
        candidate = self._candidates[index]
        letters = self.letters[: candidate.letters]
        self._so_far = self._so_far[0] + letters, self._so_far[1] + candidate.text
        for spelt, text in ((letters, candidate.text), self._so_far):
            self._picks.pop(spelt, None)
            self._picks[spelt] = text
        self._picks = dict(list(self._picks.items())[-_PICKS_KEPT:])
        self._spell(self.letters[candidate.letters :])
        return Key("text", candidate.text)

    def _spell(self, letters: str) -> None:
        self.letters, self._chosen = letters, 0
        self._so_far = self._so_far if letters else ("", "")
        found = dictionary().candidates(letters, self.own_words) if letters else []
        if picked := self._picks.get(letters):
            found = [Candidate(picked, len(letters), 0.0), *(c for c in found if c.text != picked)]
        self._candidates = found

    def _page(self, index: int) -> range:
        """The candidates that share a row of the screen with this one."""
        start = used = 0
        for number, candidate in enumerate(self._candidates):
            width = text_width(f"0{candidate.text}") + 3
            if used and used + width > TEXT_WIDTH:
                if number > index:
                    return range(start, number)
                start, used = number, 0
            used += width
        return range(start, len(self._candidates))


def _punctuated(key: Key) -> Key:
    return Key("text", _FULL_WIDTH.get(key.text, key.text))
