"""Refuses recurrence rules that the libraries would walk through for minutes at each look."""

import calendar
import re
from datetime import datetime
from functools import lru_cache

from lumen_memory.calendars.blocks import value_of

_RULE = re.compile(r"^RRULE(?:;[^:\n]*)?:(.*)", re.M | re.I)
_MAX_RULES = 100
# dateutil looks for a date until the year 9999, so a search that starts here ends soon.
_LAST_YEARS = range(9940, 9968)


def refuse_endless(block: str, *, yearly: bool = False) -> None:
    """Raises ValueError with the cause. `yearly` is for the changes of a time zone."""
    rules = {rule.upper() for rule in _RULE.findall(block)}
    if len(rules) > _MAX_RULES:
        raise ValueError(f"it has over {_MAX_RULES} rules")
    for rule in rules:
        parts = dict(part.partition("=")[::2] for part in rule.split(";") if part)
        frequency, start = parts.get("FREQ"), value_of(block, "DTSTART")
        if yearly and frequency != "YEARLY":
            raise ValueError("its time zone changes by a rule that is not yearly")
        if frequency in ("SECONDLY", "MINUTELY") or _times_a_day(parts) > (1 if yearly else 24):
            raise ValueError("it repeats more often than every hour")
        if not re.fullmatch(r"\+?0*[1-9]\d*", parts.get("INTERVAL", "1")):
            raise ValueError("its INTERVAL is not 1 or more")
        if frequency in ("HOURLY", "DAILY") and start[:4] < "1900":
            raise ValueError("it has repeated daily since before 1900")
        endless = ";".join(f"{k}={v}" for k, v in parts.items() if k not in ("COUNT", "UNTIL"))
        if "BY" in endless and not _has_dates(endless, start[:15]):
            raise ValueError("no date fits its rule")


def _times_a_day(parts: dict[str, str]) -> int:
    hours, minutes, seconds = (
        parts.get(key, "").count(",") + 1 for key in ("BYHOUR", "BYMINUTE", "BYSECOND")
    )
    every_hour = parts.get("FREQ") == "HOURLY" and "BYHOUR" not in parts
    return (24 if every_hour else hours) * minutes * seconds


@lru_cache(maxsize=1000)
def _has_dates(rule: str, written_start: str) -> bool:
    from dateutil.rrule import rrulestr

    start = datetime.fromisoformat(written_start)
    february = calendar.monthrange(start.year, 2)
    twin = next(year for year in _LAST_YEARS if calendar.monthrange(year, 2) == february)
    return any(rrulestr(rule, dtstart=start.replace(year=twin)))
