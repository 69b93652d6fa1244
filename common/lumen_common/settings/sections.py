"""Every setting, with its default and its bounds."""

import re
from dataclasses import field
from datetime import time
from ipaddress import ip_address
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field

from lumen_common.settings.section import Section
from lumen_common.text import MAIL_ADDRESS, units

EVERY_ADDRESS = "0.0.0.0"
DEFAULT_PORT = 7326
LOUDEST = 10

_URL = r"https?://(?:[\w.-]+|\[[0-9A-Fa-f:]+\])(?::\d{1,5})?(?:/[\w./-]*)?"
_Threads = Annotated[int, Field(ge=0, le=64)]  # 0 is automatic


class ChatSettings(Section, section="chat"):
    model: str = ""
    embedding: str = ""
    context: Annotated[int, Field(ge=1024, le=32768)] = 2048
    threads: _Threads = 0
    pause_minutes: Annotated[int, Field(ge=1)] = 60


class Tuning(Section, section="tuning"):
    """How llama.cpp is to run a chat model on this machine."""

    model: str = ""  # the one that it is meant for; empty for any
    read_threads: _Threads = 0
    decode_threads: _Threads = 0
    batch: Annotated[int, Field(ge=4, le=512)] = 16
    cache: Literal["f16", "q8_0"] = "f16"
    flash_attention: bool = False

    def __post_init__(self) -> None:
        if self.cache != "f16" and not self.flash_attention:
            raise ValueError(f"a {self.cache} cache needs flash_attention = true")


class ServerSettings(Section, section="model_server"):
    url: str = ""
    use: Literal["replies", "consolidation", "both"] = "replies"
    timeout_seconds: Annotated[float, Field(gt=0, le=600)] = 20.0


class ScreenSettings(Section, section="screen"):
    controller: Literal["ssd1306", "sh1106"] = "ssd1306"
    bus: Literal["i2c", "spi", "none"] = "i2c"
    port: Annotated[int, Field(ge=-1, le=255)] = -1  # the usual one: I2C bus 1, or SPI bus 0
    address: Annotated[int, Field(ge=0x08, le=0x77)] = 0x3C
    offset: Annotated[int, Field(ge=0, le=4)] = 2
    upside_down: bool = False
    contrast: Annotated[int, Field(ge=0, le=255)] = 127
    blank_minutes: Annotated[int, Field(ge=1, le=1440)] = 10


class KeySettings(Section, section="keys"):
    usb: bool = True
    cardkb: bool = True
    button: int = 23
    pinyin: bool = False

    def __post_init__(self) -> None:
        if self.button != 0 and not 4 <= self.button <= 27:
            raise ValueError(f"button must be a GPIO from 4 to 27 or 0 for none, not {self.button}")


class VoiceSettings(Section, section="voice"):
    microphone: str = ""
    speaker: str = ""
    language: Literal["both", "en", "zh"] = "both"
    hearing: str = ""
    english_voice: str = "piper-ljspeech"
    chinese_voice: str = ""
    wake_phrase: str = "Hey Echo"
    pause_seconds: Annotated[float, Field(ge=0.4, le=5)] = 1.0
    follow_up_seconds: Annotated[float, Field(ge=0, le=60)] = 8.0
    echo_cancellation: bool = True
    speak_typed: bool = False
    quiet_hours: str = "22:00-07:00"
    volume: Annotated[int, Field(ge=1, le=LOUDEST)] = 7
    muted: bool = False

    def __post_init__(self) -> None:
        if self.wake_phrase and not (units(self.wake_phrase) and len(self.wake_phrase) <= 30):
            raise ValueError('wake_phrase must be words of up to 30 characters, or "" for none')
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


class SyncSettings(Section, section="sync"):
    enabled: bool = False
    host: str = EVERY_ADDRESS  # where a device listens, and where a laptop looks for one
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_PORT


class SafetySettings(Section, section="safety"):
    emergency_number: str = ""
    helpline: str = ""


class GreetingSettings(Section, section="greeting"):
    enabled: bool = True


class CalendarSettings(Section, section="calendar"):
    subscriptions: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        for url in map(urlsplit, self.subscriptions):
            if url.scheme not in ("http", "https", "webcal") or not url.hostname:
                raise ValueError("a subscription must be an http, https or webcal address")


class MailSettings(Section, section="mail"):
    address: str = ""
    user: str = ""
    imap: str = ""  # imaps://host, or imap://host:143 for STARTTLS
    smtp: str = ""  # smtps://host, or smtp://host:587 for STARTTLS

    def __post_init__(self) -> None:
        if self.address and not MAIL_ADDRESS.fullmatch(self.address):
            raise ValueError(f"address must be a mail address, not {self.address!r}")
        for scheme, url in (("imap", self.imap), ("smtp", self.smtp)):
            if url and not re.fullmatch(rf"{scheme}s?://[\w.-]+(?::\d{{1,5}})?", url):
                raise ValueError(f"{scheme} must look like {scheme}s://mail.example.org")


class HomeAssistantSettings(Section, section="home_assistant"):
    url: str = ""

    def __post_init__(self) -> None:
        if self.url and not re.fullmatch(_URL, self.url):
            raise ValueError("url must look like http://homeassistant.local:8123")


class WyomingSettings(Section, section="wyoming"):
    host: str = ""  # the one that is answered
    port: Annotated[int, Field(ge=1, le=65535)] = 10700

    def __post_init__(self) -> None:
        if self.host and (ip_address(self.host).is_unspecified or "%" in self.host):
            raise ValueError(f"host must be the address of one machine, not {self.host!r}")


class BackupSettings(Section, section="backups"):
    keep: Annotated[int, Field(ge=0, le=10)] = 3
