"""The voice's part of `lumen doctor`. It downloads nothing."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from lumen_common.errors import EchoError
from lumen_common.settings import VoiceSettings
from lumen_device.voice.enrolment import read_enrolment
from lumen_device.voice.loading import (
    explain,
    hearing_choice,
    load_recognizer,
    load_voices,
    load_wake,
)
from lumen_device.voice.mouth import TONE_RATE, gain, tones
from lumen_device.voice.playback import Playback
from lumen_device.voice.sound_card import SoundCard
from lumen_models import ModelError
from lumen_models.catalogue import listing
from lumen_models.hearing import Samples, SpeechDetector

Finding = tuple[str, bool, str]
_LISTEN_S = 1.5


def check_voice(home: Path) -> list[Finding]:
    """For each part: its name, whether it works, and what was found or how to mend it."""
    try:
        settings = VoiceSettings.load(home)
    except EchoError as error:
        return [("voice", False, str(error))]
    return [
        *_devices(settings),
        _check("hearing", partial(_hearing, home, settings)),
        _check("speech", partial(_speech, settings)),
    ]


def _check(part: str, probe: Callable[[], str]) -> Finding:
    try:
        return part, True, probe()
    except Exception as error:
        return part, False, explain(error)


def _devices(settings: VoiceSettings) -> list[Finding]:
    heard: list[Samples] = [np.zeros(1, np.float32)]
    playback = Playback()
    with closing(SoundCard()) as card:
        card.attach(settings, lambda samples, rate, latency: heard.append(samples), playback)
        card.mend(idle=True)
        playback.add(tones(784, 1175, each_s=0.2) * gain(settings.volume), TONE_RATE)
        if card.microphone.alive or card.speaker.alive:
            time.sleep(_LISTEN_S)
        peak, unplayed = float(np.abs(np.concatenate(heard)).max()), playback.waiting_s
    microphone, speaker = card.microphone, card.speaker
    if microphone.trouble:
        hears = False, f"{microphone.trouble} {_remedy(microphone.part, 'arecord')}"
    elif not peak:
        hears = False, f"{microphone.name} gives pure silence. Check its wiring, and `alsamixer`."
    else:
        muted = "; muted in Echo" * settings.muted
        hears = True, f"{microphone.name}, peak {20 * np.log10(peak):.0f} dB{muted}"
    if speaker.trouble:
        plays = False, f"{speaker.trouble} {_remedy(speaker.part, 'aplay')}"
    elif unplayed:
        plays = False, f"{speaker.name} takes no sound. Plug it in again."
    else:
        plays = True, f"{speaker.name}; you should have heard two notes"
    return [("microphone", *hears), ("speaker", *plays)]


def _remedy(part: str, lister: str) -> str:
    return (
        f"Check its plug or wiring until `{lister} -l` lists it, and give part of that name as "
        f"`{part}` under [voice] in settings.toml."
    )


def _require(choice: str, kind: str) -> None:
    if len(Path(choice).expanduser().parts) == 1 and not listing(choice, kind).path.exists():
        raise ModelError(f"{choice} is not here yet. Run `lumen models fetch {choice}`.")


def _hearing(home: Path, settings: VoiceSettings) -> str:
    _require(hearing_choice(settings), "hearing")
    notes: list[str] = []
    recognizer = load_recognizer(settings, notes.append)
    SpeechDetector()
    woken = load_wake(settings.wake_phrase, recognizer)
    waking = f'wakes on "{settings.wake_phrase}"' if woken else "no wake phrase"
    if woken and woken.keyword and read_enrolment(home):
        waking += ", and knows how you say it"
    return "; ".join([recognizer.name, waking, *notes])


def _speech(settings: VoiceSettings) -> str:
    _require(settings.english_voice, "speech")
    _require(settings.chinese_voice, "speech")
    voices = load_voices(settings, lambda message: None)
    names = [voice.name for voice in voices.values()]
    if "zh" not in voices:
        names.append("no Chinese voice (`lumen models fetch piper-huayan`, licence unknown)")
    return "; ".join(names)
