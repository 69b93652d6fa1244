"""Hearing through Vosk, which streams but knows one language a model."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import vosk

from lumen_models._errors import ModelError
from lumen_models.hearing.interface import RATE, Samples, to_pcm


class Vosk:
    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises nothing narrower
            raise ModelError(
                f"{folder} is no Vosk or Whisper model. Remove it and fetch it again."
            ) from error

    def expect(self, names: Sequence[str]) -> None:
        """A Vosk model's words are fixed when it is built."""

    def begin(self, opening: str = "") -> "_Take":
        return _Take(self._model)

    def chance(self, opening: str, samples: Samples) -> None:
        return None

    def states(self, samples: Samples) -> None:
        return None


class _Take:
    def __init__(self, model: vosk.Model) -> None:
        self._recognizer = vosk.KaldiRecognizer(model, RATE)
        self._settled: list[str] = []

    def feed(self, samples: Samples) -> str:
        if self._recognizer.AcceptWaveform(to_pcm(samples)):
            self._settled.append(json.loads(self._recognizer.Result())["text"])
            return written(self._settled)
        return written([*self._settled, json.loads(self._recognizer.PartialResult())["partial"]])

    def guess(self) -> None:
        return None

    def text(self) -> str:
        self._settled.append(json.loads(self._recognizer.FinalResult())["text"])
        return written(self._settled)


def written(pieces: list[str]) -> str:
    """Vosk writes in lower case, with spaces between Chinese words too."""
    text = " ".join(" ".join(pieces).replace("[unk]", "").split())
    text = re.sub(r"(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])", "", re.sub(r"\bi\b", "I", text))
    return text[:1].upper() + text[1:]
