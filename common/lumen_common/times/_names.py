"""Holidays, lunar dates and time zones, by their names."""

import tomllib
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from zoneinfo import available_timezones

from dateutil.easter import easter

NAMES: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("names.toml").read_text("utf-8")
)
ZONE_ALIASES = {name: zone for zone, names in NAMES["zones"].items() for name in names.split(",")}


def zone_of(place: str) -> str:
    """The zone database's name for a place, or nothing."""
    name = place.casefold().strip(" .?").removeprefix("the ")
    name = name.removesuffix("时间").removesuffix(" time").removesuffix(" standard")
    return ZONE_ALIASES.get(name) or _cities().get(name.replace(" ", "_"), "")


def holiday(number: int, year: int) -> date:
    """The date of the holiday at that place in `names.toml`. Raises ValueError if it has none."""
    how, _, rest = [*NAMES["holidays"].values()][number].partition(" ")
    if how == "on":
        return date(year, *map(int, rest.split()))
    if how == "easter":
        return easter(year) + timedelta(int(rest))
    if how == "lunar":
        month, day, shift = map(int, rest.split())
        return lunar(year, month, day) + timedelta(shift)
    import holidays

    kinds = holidays.country_holidays(how).supported_categories
    known = holidays.country_holidays(
        how, years=year, categories=kinds, observed=False, language="en_US"
    )
    return min(day for day in known if rest in known.get_list(day))


def lunar(year: int, month: int, day: int) -> date:
    from lunardate import LunarDate

    solar: date = LunarDate(year, month, day).to_solar_date()
    return solar


@cache
def _cities() -> dict[str, str]:
    zones = sorted(available_timezones())
    cities = {zone.rpartition("/")[2].lower(): zone for zone in zones}
    return cities | {zone.lower(): zone for zone in zones}
