"""The `[voice]` settings."""

from dataclasses import dataclass
from datetime import time
from pathlib import Path

from lumen_common.settings import load_section
from lumen_common.text import units

LOUDEST = 10


@dataclass(frozen=True)
class VoiceSettings:
    microphone: str = ""
    speaker: str = ""
    language: str = "both"
    hearing: str = ""
    english_voice: str = "piper-ljspeech"
    chinese_voice: str = ""
    wake_phrase: str = "Hey Echo"
    pause_seconds: float = 1.0
    follow_up_seconds: float = 8.0
    echo_cancellation: bool = True
    speak_typed: bool = False
    quiet_hours: str = "22:00-07:00"
    volume: int = 7
    muted: bool = False

    def __post_init__(self) -> None:
        if self.language not in ("both", "en", "zh"):
            raise ValueError(f'language must be "both", "en" or "zh", not {self.language!r}')
        if self.wake_phrase and not (units(self.wake_phrase) and len(self.wake_phrase) <= 30):
            raise ValueError('wake_phrase must be words of up to 30 characters, or "" for none')
        if not 0.4 <= self.pause_seconds <= 5:
            raise ValueError(f"pause_seconds must be from 0.4 to 5, not {self.pause_seconds}")
        if not 0 <= self.follow_up_seconds <= 60:
            raise ValueError(f"follow_up_seconds must be 0 to 60, not {self.follow_up_seconds}")
        if not 1 <= self.volume <= LOUDEST:
            raise ValueError(f"volume must be from 1 to {LOUDEST}, not {self.volume}")
        self.is_quiet(time())

    def is_quiet(self, now: time) -> bool:
        if not self.quiet_hours:
            return False
        try:
            start, end = (
                time.fromisoformat(part.strip().zfill(5)).replace(tzinfo=None)
                for part in self.quiet_hours.split("-")
            )
        except ValueError:
            raise ValueError(
                f'quiet_hours must be like "22:00-07:00", or "", not {self.quiet_hours!r}'
            ) from None
        return start <= now < end if start <= end else now >= start or now < end


def voice_settings(home: Path) -> VoiceSettings:
    return load_section(home, "voice", VoiceSettings)
