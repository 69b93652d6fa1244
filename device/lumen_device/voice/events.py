"""What the voice tells the screen."""

from dataclasses import dataclass
from typing import Literal

State = Literal["idle", "listening", "speaking", "muted"]


@dataclass(frozen=True)
class VoiceState:
    state: State


@dataclass(frozen=True)
class Hearing:
    """The words of the utterance so far. Empty when they came to no turn."""

    partial: str


@dataclass(frozen=True)
class Heard:
    """An utterance that is handed to the mind, so a reply or a failure follows."""

    text: str


@dataclass(frozen=True)
class VoiceNotice:
    text: str


VoiceEvent = VoiceState | Hearing | Heard | VoiceNotice
