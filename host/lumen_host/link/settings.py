"""The `[sync]` settings."""

from dataclasses import dataclass
from pathlib import Path

from lumen_common.settings import load_section

EVERY_ADDRESS = "0.0.0.0"
DEFAULT_PORT = 7326


@dataclass(frozen=True)
class SyncSettings:
    enabled: bool = False
    host: str = EVERY_ADDRESS  # where a device listens, and where a laptop looks for one
    port: int = DEFAULT_PORT

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError(f"port must be from 0 to 65535, not {self.port}")


def sync_settings(home: Path) -> SyncSettings:
    return load_section(home, "sync", SyncSettings)
