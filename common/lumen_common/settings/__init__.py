"""`settings.toml` in the home, as one validated model. docs/settings.md describes each key."""

from lumen_common.settings.file import FILE_NAME, save_setting
from lumen_common.settings.section import Section, check_settings
from lumen_common.settings.sections import (
    DEFAULT_PORT,
    EVERY_ADDRESS,
    LOUDEST,
    BackupSettings,
    CalendarSettings,
    ChatSettings,
    GreetingSettings,
    HomeAssistantSettings,
    KeySettings,
    MailSettings,
    SafetySettings,
    ScreenSettings,
    ServerSettings,
    SyncSettings,
    Tuning,
    VoiceSettings,
    WyomingSettings,
)

__all__ = [
    "DEFAULT_PORT", "EVERY_ADDRESS", "FILE_NAME", "LOUDEST", "BackupSettings", "CalendarSettings",
    "ChatSettings", "GreetingSettings", "HomeAssistantSettings", "KeySettings", "MailSettings",
    "SafetySettings", "ScreenSettings", "Section", "ServerSettings", "SyncSettings", "Tuning",
    "VoiceSettings", "WyomingSettings", "check_settings", "save_setting",
]  # fmt: skip
