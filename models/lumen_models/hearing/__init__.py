"""From sound to words, and spotting the wake phrase."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_models.hearing.interface import (
        FRAME,
        RATE,
        STATES_S,
        Recognizer,
        Resampler,
        Samples,
        SpeechDetector,
        Spotter,
        States,
        Transcription,
        resampled,
    )
    from lumen_models.hearing.keyphrase import spotter_for
    from lumen_models.hearing.keyword import Keyword, likeness
    from lumen_models.hearing.vosk import Vosk
    from lumen_models.hearing.whisper import Whisper

__all__ = [
    "FRAME", "RATE", "STATES_S", "Keyword", "Recognizer", "Resampler", "Samples", "SpeechDetector",
    "Spotter", "States", "Transcription", "Vosk", "Whisper", "likeness", "resampled", "spotter_for",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
