"""The `[keys]` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class KeySettings:
    usb: bool = True
    cardkb: bool = True
    button: int = 23
    pinyin: bool = False

    def __post_init__(self) -> None:
        if self.button != 0 and not 4 <= self.button <= 27:
            raise ValueError(f"button must be a GPIO from 4 to 27 or 0 for none, not {self.button}")
