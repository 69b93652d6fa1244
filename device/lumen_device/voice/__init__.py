"""Hearing and speaking: the microphone and the speaker."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_device.voice.checkup import check_voice
    from lumen_device.voice.enrolling import enrol_owner
    from lumen_device.voice.enrolment import ENROLMENT
    from lumen_device.voice.events import Heard, Hearing, VoiceNotice, VoiceState
    from lumen_device.voice.file_turn import take_turn
    from lumen_device.voice.playback import Playback
    from lumen_device.voice.sound_card import Sound, Take
    from lumen_device.voice.voice import Voice
    from lumen_device.voice.wav import SPEAKER_RATE, read_wav, write_wav

__all__ = [
    "ENROLMENT", "SPEAKER_RATE", "Heard", "Hearing", "Playback", "Sound", "Take", "Voice",
    "VoiceNotice", "VoiceState", "check_voice", "enrol_owner", "read_wav", "take_turn", "write_wav",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
