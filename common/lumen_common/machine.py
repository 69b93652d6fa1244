"""What Linux says of this machine and its clock. Elsewhere, every answer is empty or no."""

import re
import time
from pathlib import Path

ROOT = Path("/")


def _read(path: str) -> str:
    try:
        return (ROOT / path).read_text(encoding="utf-8", errors="replace").strip("\0\n")
    except OSError:
        return ""


def is_raspberry_pi() -> bool:
    return _read("proc/device-tree/model").startswith("Raspberry Pi")


def is_older_than_pi_5() -> bool:
    """The Pi 400 and the Compute Module 4 count as a Pi 4."""
    older = r"Raspberry Pi (Compute Module )?(Zero|[0-4])"
    return bool(re.match(older, _read("proc/device-tree/model")))


def gpio_chips() -> list[int]:
    return sorted(int(path.name[8:]) for path in (ROOT / "dev").glob("gpiochip[0-9]*"))


def boot_id() -> str:
    return _read("proc/sys/kernel/random/boot_id")


def booted_at() -> float:
    """By the machine's clock, so it moves when that clock is set."""
    uptime = _read("proc/uptime")
    return time.time() - float(uptime.split()[0]) if uptime else 0.0


def has_network_time() -> bool:
    return (ROOT / "run/systemd/timesync/synchronized").exists()


def has_battery_time() -> bool:
    """Without a battery, a hardware clock starts again from 1970."""
    seconds = _read("sys/class/rtc/rtc0/since_epoch")
    return seconds.isdigit() and abs(int(seconds) - time.time()) < 3600


def zone_name() -> str:
    return str((ROOT / "etc/localtime").resolve()).partition("zoneinfo/")[2]


def is_under_voltage() -> bool:
    alarms = (ROOT / "sys/class/hwmon").glob("*/in0_lcrit_alarm")
    return any(_read(str(alarm)) == "1" for alarm in alarms)


def service_is_running(name: str) -> bool:
    return (ROOT / f"run/systemd/units/invocation:{name}.service").is_symlink()
