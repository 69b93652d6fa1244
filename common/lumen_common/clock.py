"""The time of day. Nothing is ordered by it, because a Pi often has it wrong.

A time or zone that Echo is told is kept in the home as a correction. The machine's own clock is
never set, so no privilege is needed.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from lumen_common import machine
from lumen_common.errors import EchoError, SettingsError
from lumen_common.home import write_privately

FILE_NAME = "clock.json"
_JUMP_S = 30
_TWO_CENTURIES_S = 200 * 365 * 86400
_MACHINE_ZONE = os.environ.get("TZ")


@dataclass(frozen=True)
class _Correction:
    zone: str = ""  # as the TZ variable takes it
    seconds: float = 0.0
    # The machine's state when Echo was told, to see whether its clock has been mended since.
    boot: str = ""
    booted_at: float = 0.0
    network_time: bool = False

    def __post_init__(self) -> None:
        if not max(abs(self.seconds), abs(self.booted_at)) < _TWO_CENTURIES_S:
            raise ValueError("no clock is that wrong")

    def is_overtaken(self) -> bool:
        if self.boot != machine.boot_id():
            return machine.has_network_time()
        jumped = abs(machine.booted_at() - self.booted_at) > _JUMP_S
        return jumped or (machine.has_network_time() and not self.network_time)


class Clock:
    """The machine's local time as corrected in `home`, or a replay from `start` or `LUMEN_NOW`."""

    def __init__(self, start: datetime | None = None, *, home: Path | None = None) -> None:
        self._start = start or _start_from_environment()
        self._started = time.monotonic()
        self._path = home / FILE_NAME if home else None
        self._correction = _Correction()
        self._version: tuple[int, int] | None = None
        self._refresh()

    def now(self) -> datetime:
        self._refresh()
        if self._start is not None:
            return (self._start + timedelta(seconds=time.monotonic() - self._started)).astimezone()
        if self._correction.seconds and self._correction.is_overtaken():
            self._correction = _Correction(self.told_zone)
            with suppress(EchoError):  # telling the time must work on a full disk
                self._save(self._correction)
        return datetime.fromtimestamp(time.time() + self._correction.seconds).astimezone()

    @property
    def replaying(self) -> bool:
        return self._start is not None

    @property
    def told_zone(self) -> str:
        return self._correction.zone

    @property
    def told_since_boot(self) -> bool:
        return bool(self._correction.seconds) and self._correction.boot == machine.boot_id()

    def set_time(self, right: datetime) -> None:
        """Holds until the machine's own clock is set, by the network or by hand."""
        if self._start is not None:
            self._start, self._started = right, time.monotonic()
            return
        self._refresh()
        state = machine.boot_id(), machine.booted_at(), machine.has_network_time()
        self._save(_Correction(self.told_zone, right.timestamp() - time.time(), *state))

    def set_zone(self, zone: str) -> None:
        self._refresh()
        self._save(replace(self._correction, zone=zone))

    def reset(self) -> None:
        """Goes back to the machine's time and zone."""
        self._save(_Correction())

    def _save(self, correction: _Correction) -> None:
        if self._path:
            write_privately(self._path, json.dumps(asdict(correction)))
        self._adopt(correction)

    def _refresh(self) -> None:
        """Another thread or process may have been told. A damaged file counts as none."""
        if self._path is None:
            return
        try:
            status = self._path.stat()
            if (version := (status.st_ino, status.st_mtime_ns)) != self._version:
                self._version = version
                self._adopt(_Correction(**json.loads(self._path.read_bytes())))
        except (OSError, ValueError, TypeError):
            self._adopt(_Correction())

    def _adopt(self, correction: _Correction) -> None:
        if correction.zone != self._correction.zone:
            _use_zone(correction.zone or _MACHINE_ZONE)
        self._correction = correction


def _use_zone(zone: str | None) -> None:
    """For the whole process, so that every `astimezone()` agrees with the clock."""
    if zone is None:
        os.environ.pop("TZ", None)
    else:
        os.environ["TZ"] = zone
    if hasattr(time, "tzset"):
        time.tzset()


def _start_from_environment() -> datetime | None:
    text = os.environ.get("LUMEN_NOW")
    try:
        return datetime.fromisoformat(text) if text else None
    except ValueError:
        raise SettingsError(
            f"LUMEN_NOW is {text!r}, which is no ISO time. Write it as 2026-03-10T09:00+08:00."
        ) from None
