"""The models that the `[voice]` settings choose."""

from collections.abc import Sequence
from pathlib import Path

from lumen_common.errors import EchoError
from lumen_common.settings import VoiceSettings
from lumen_common.text import is_chinese, units
from lumen_device.voice.enrolment import read_enrolment
from lumen_device.voice.listener import Listener
from lumen_device.voice.wake import WakePhrase
from lumen_models import ModelError
from lumen_models.catalogue import Listing, Tell, catalogue, fetch, listing
from lumen_models.hearing import Keyword, Recognizer, SpeechDetector, States
from lumen_models.speech import Synthesizer

WHISPER = "whisper-base"
VOSK = {"en": "vosk-en", "zh": "vosk-zh"}
NO_VOICE = {
    "en": "No English voice is set, so English is only shown.",
    "zh": "没有中文语音，只能显示。No Chinese voice: see `lumen doctor`.",
}


def explain(error: Exception) -> str:
    if isinstance(error, EchoError | ModelError):
        return str(error)
    if isinstance(error, ImportError):
        return f"The voice needs {error.name or error}. Install Echo with its voice extra."
    return f"The voice hit a bug ({error!r}). LUMEN_DEBUG=1 shows where it is."


def hearing_choice(settings: VoiceSettings) -> str:
    """No Vosk model hears both languages, so none hears a wake phrase in the other one."""
    if settings.wake_phrase and is_chinese(settings.wake_phrase) != (settings.language == "zh"):
        return settings.hearing or WHISPER
    return settings.hearing or VOSK.get(settings.language, WHISPER)


def load_recognizer(settings: VoiceSettings, tell: Tell) -> Recognizer:
    choice = hearing_choice(settings)
    if choice in VOSK.values():
        try:
            return _recognizer(_locate(choice, "hearing", tell), settings)
        except (ModelError, ImportError, OSError) as error:
            tell(f"Vosk can't be had, so Echo hears with Whisper. {error}")
            choice = WHISPER
    return _recognizer(_locate(choice, "hearing", tell), settings)


def _recognizer(folder: Path, settings: VoiceSettings) -> Recognizer:
    if (folder / "model.bin").exists():
        from lumen_models.hearing import Whisper

        needs_hanzi = settings.language == "en" and is_chinese(settings.wake_phrase)
        both = settings.language == "both" or needs_hanzi
        return Whisper(folder, ("en", "zh") if both else (settings.language,))
    from lumen_models.hearing import Vosk

    return Vosk(folder)


def load_keyword(phrase: str, recognizer: Recognizer) -> Keyword | None:
    """Ours knows one phrase, in the states of one encoder."""
    fits = " ".join(units(phrase)) == Keyword.PHRASE and recognizer.name == Keyword.RECOGNIZER
    return Keyword() if fits else None


def load_wake(
    phrase: str, recognizer: Recognizer, tries: Sequence[States] = ()
) -> WakePhrase | None:
    from lumen_models.hearing import spotter_for

    if not phrase:
        return None
    keyword = load_keyword(phrase, recognizer)
    return WakePhrase(phrase, recognizer, spotter_for(phrase), keyword, tries)


def load_listener(home: Path, settings: VoiceSettings, tell: Tell) -> Listener:
    recognizer = load_recognizer(settings, tell)
    try:
        tries = read_enrolment(home)
    except EchoError as error:  # Echo hears without them
        tell(str(error))
        tries = []
    wake = load_wake(settings.wake_phrase, recognizer, tries)
    return Listener(recognizer, SpeechDetector(), wake, settings.pause_seconds)


def load_voices(settings: VoiceSettings, tell: Tell) -> dict[str, Synthesizer]:
    from lumen_models.speech import Piper

    # No Chinese voice has a clear licence, so one is used only once the user has fetched it.
    fetched = (item.name for item in _voices("zh") if item.path.exists())
    choices = {"en": settings.english_voice, "zh": settings.chinese_voice or next(fetched, "")}
    return {
        language: Piper(_locate(choice, "speech", tell))
        for language, choice in choices.items()
        if choice
    }


def _voices(language: str) -> list[Listing]:
    return [item for item in catalogue() if item.kind == "speech" and language in item.languages]


def _locate(choice: str, kind: str, tell: Tell) -> Path:
    """A catalogue name, or the path of the user's own model."""
    path = Path(choice).expanduser()
    if len(path.parts) == 1:
        return fetch(listing(choice, kind), tell)
    if not path.exists():
        raise ModelError(f"There is no {kind} model at {choice}. Check [voice] in settings.toml.")
    return path
