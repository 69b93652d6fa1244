"""Hearing through Whisper, which knows both languages but does not stream."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens
from opencc import OpenCC

from lumen_models._errors import ModelError
from lumen_models.hearing.interface import FRAME, RATE, STATES_S, Samples, States
from lumen_models.runtime import cores, usable_cores

# Whisper was trained on 30 s windows, and its cost grows with the window. It does nearly as well
# on a shorter one with room to spare; where it loops, the full one is tried.
_SHORT_S, _SPARE_S, _FULL_S = 10, 4, 30
_HOP = 160  # samples to a frame of its spectrogram
_PIECE_S = 25
_PROMPT_TOKENS = 96  # some thirty names; each token is read anew for every transcript
_SETTLED_S = 8  # this much speech before a pause is not worked out again after it
_FEWEST_BYTES_A_SECOND = 6  # speech in either language makes about twice as many
_HAN = "\u3400-\u9fff"
_LAST_WORD = re.compile(rf"\s*(?:[{_HAN}]|[^\s{_HAN}]+)\W*$")  # the sound may end within it
_WIDE = str.maketrans(",?!:;", "，？！：；")


class Whisper:
    def __init__(self, folder: Path, languages: Sequence[str] = ("en", "zh")) -> None:
        self.name, self._languages = folder.name, languages
        if not (folder / "tokenizer.json").exists():  # faster-whisper would go online for one
            raise ModelError(f"{folder} lacks tokenizer.json. Remove it and fetch it again.")
        try:
            self._whisper = WhisperModel(
                str(folder), "cpu", compute_type="int8", cpu_threads=min(4, usable_cores())
            )
        except (RuntimeError, ValueError) as error:
            raise ModelError(
                f"{folder} is no Whisper model ({error}). Remove it and fetch it again."
            ) from error
        self._simplifier = OpenCC("t2s")
        self._prompts: dict[str, list[int]] = {}

    def expect(self, names: Sequence[str]) -> None:
        """Each language gets the names in its own script, as if they had just been said."""
        chinese = [name for name in names if re.search(f"[{_HAN}]", name)]
        english = [name for name in names if name not in chinese]
        self._prompts = {
            "en": self._prompt(english, ", ", "."),
            "zh": self._prompt(chinese, "，", "。"),
        }

    def _prompt(self, names: list[str], comma: str, stop: str) -> list[int]:
        tokenizer, prompt = self._tokenizer("en"), []
        for count in range(1, len(names) + 1):
            tokens = tokenizer.encode(f" {comma.join(names[:count])}{stop}")
            if len(tokens) > _PROMPT_TOKENS:
                break
            if max(tokens) >= tokenizer.eot:  # a name that spells one of Whisper's own marks
                return self._prompt(names[: count - 1] + names[count:], comma, stop)
            prompt = [tokenizer.sot_prev, *tokens]
        return prompt

    def begin(self, opening: str = "") -> "_Take":
        return _Take(self, opening)

    @cores.urgently()
    def chance(self, opening: str, samples: Samples) -> float:
        tokenizer = self._tokenizer("en")
        tokens, frames = tokenizer.encode(f" {opening}"), len(samples) // _HOP
        encoded = self._encode(samples, _SHORT_S)
        result = self._whisper.model.align(encoded, tokenizer.sot_sequence, [tokens], frames)[0]
        # Only the two weakest count, so that one threshold serves phrases of any length.
        return float(np.prod(sorted(result.text_token_probs)[:2]))

    @cores.urgently()
    def states(self, samples: Samples) -> States:
        return np.array(self._encode(samples[: STATES_S * RATE], STATES_S), np.float32).squeeze(0)

    @cores.urgently()
    def transcribe(self, samples: Samples, opening: str = "") -> str:
        """Up to 30 s of speech."""
        if np.abs(samples).max(initial=0) < 1e-4:
            return ""
        window = min(_FULL_S, max(_SHORT_S, len(samples) // RATE + _SPARE_S))
        text, looping = self._decode(samples, window, opening)
        if looping and window < _FULL_S:
            text, looping = self._decode(samples, _FULL_S, opening)
        if looping:
            text = re.sub(r"(\D{2,80}?)\1{2,}", r"\1", text)
        text = text.replace("\ufffd", "").lstrip(" ,.!?，。！？、").rstrip()
        if re.search(f"[{_HAN}]", text):
            text = re.sub(f"(?<=[{_HAN}]) (?=[{_HAN}])", "", self._simplifier.convert(text))
            text = re.sub(f"(?<=[{_HAN}])[,?!:;]", lambda mark: mark[0].translate(_WIDE), text)
        return text if any(map(str.isalnum, text)) else ""

    def _tokenizer(self, language: str) -> Tokenizer:
        multilingual = self._whisper.model.is_multilingual
        return Tokenizer(self._whisper.hf_tokenizer, multilingual, "transcribe", language)

    def _encode(self, samples: Samples, window_s: int) -> object:
        level = 0.7 / max(float(np.abs(samples).max()), 1e-4)  # an I2S microphone is very quiet
        padded = np.pad(samples * level, (0, window_s * RATE - len(samples)))
        return self._whisper.encode(self._whisper.feature_extractor(padded, padding=0))

    def _decode(self, samples: Samples, window_s: int, opening: str) -> tuple[str, bool]:
        """The text, and whether Whisper got caught in a loop."""
        model, language = self._whisper.model, self._languages[0]
        encoded = self._encode(samples, window_s)  # once, to tell the language and to decode
        if len(self._languages) > 1 and model.is_multilingual:
            chances = dict(model.detect_language(encoded)[0])
            language = max(self._languages, key=lambda code: chances[f"<|{code}|>"])
        tokenizer = self._tokenizer(language)
        given = tokenizer.encode(f" {opening}") if opening else []
        most = min(220, 12 + 9 * len(samples) // RATE)
        prompt = [
            *self._prompts.get(language, ()),
            *tokenizer.sot_sequence,
            tokenizer.no_timestamps,
        ]
        result = model.generate(
            encoded,
            [[*prompt, *given]],
            beam_size=1,
            max_length=most + max(most, len(prompt)),  # CTranslate2 writes at most half of it
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
        )[0]
        if result.no_speech_prob > 0.6 and result.scores[0] < -1:
            return "", False
        tokens = result.sequences_ids[0]
        text: str = tokenizer.decode(
            tokens[len(given) :] if tokens[: len(given)] == given else tokens
        )
        repeats = get_compression_ratio(text) > 2.4 or re.search(r"(.{8,})\W+\1", text)
        return text, bool(repeats) or len(tokens) >= most - 4


class _Take:
    def __init__(self, whisper: Whisper, opening: str) -> None:
        self._whisper, self._opening = whisper, opening
        self._settled = ""
        self._pending: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._pending.append(samples)

    def guess(self) -> str | None:
        sound = self._sound()
        if len(sound) > _SETTLED_S * RATE:
            return None  # so long a guess would hold up the end of the utterance
        words = _LAST_WORD.sub("", self._whisper.transcribe(sound, self._opening))
        return _capitalized(_joined(self._settled, words)) or None

    def text(self) -> str:
        sound = self._sound()
        while len(sound) > _PIECE_S * RATE:
            cut = _quietest(sound, _PIECE_S * RATE * 3 // 5, _PIECE_S * RATE)
            self._settled, self._opening, sound = self._extended(sound[:cut]), "", sound[cut:]
        text, self._pending = self._extended(sound), [sound]
        if len(sound) > _SETTLED_S * RATE:
            self._settled, self._opening, self._pending = text, "", []
        return _capitalized(text)

    def _sound(self) -> Samples:
        return np.concatenate([np.zeros(0, np.float32), *self._pending])

    def _extended(self, sound: Samples) -> str:
        return _joined(self._settled, self._words(sound, self._opening))

    def _words(self, sound: Samples, opening: str) -> str:
        """Whisper may stop early, as at a change of voice. Then each half is heard by itself."""
        text, seconds = self._whisper.transcribe(sound, opening), len(sound) / RATE
        if seconds < 6 or len(f"{opening}{text}".encode()) >= _FEWEST_BYTES_A_SECOND * seconds:
            return text
        cut = _quietest(sound, len(sound) // 4, len(sound) * 3 // 4)
        return _joined(self._words(sound[:cut], opening), self._words(sound[cut:], ""))


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _joined(text: str, more: str) -> str:
    return f"{text}{' ' * more[:1].isascii()}{more}".strip()


def _quietest(sound: Samples, first: int, last: int) -> int:
    step = 6 * FRAME
    starts = range(first, last - step, FRAME)
    return min(starts, key=lambda at: float(np.abs(sound[at : at + step]).sum())) + step // 2
