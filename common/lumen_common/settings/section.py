"""What all sections share: loading, and saying plainly what is wrong with a value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, dataclass_transform

from pydantic import ConfigDict, ValidationError
from pydantic.dataclasses import dataclass

from lumen_common.errors import SettingsError
from lumen_common.settings.file import FILE_NAME, read_settings

# Strict, since TOML has types: "7" is no number. A command builds only the checks that it uses.
_CONFIG = ConfigDict(strict=True, extra="forbid", defer_build=True)

SECTIONS: dict[str, type["Section"]] = {}


@dataclass_transform(frozen_default=True)
class Section:
    """A subclass is a frozen pydantic dataclass, for the section that it names."""

    section: ClassVar[str]

    def __init_subclass__(cls, section: str) -> None:
        cls.section = section
        SECTIONS[section] = dataclass(cls, frozen=True, config=_CONFIG)  # type: ignore[assignment]

    @classmethod
    def load(cls, home: Path) -> Self:
        """Checks this section alone, so that a slip in one part does not stop the others."""
        where = f"[{cls.section}] in {home / FILE_NAME}"
        given = read_settings(home).get(cls.section, {})
        if not isinstance(given, dict):
            raise SettingsError(f"{where} must be a section.")
        try:
            return cls.checked(**given)
        except SettingsError as error:
            raise SettingsError(f"{where}: {error}") from None

    @classmethod
    def checked(cls, /, **values: object) -> Self:
        """Makes the section from values that a person gave."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise SettingsError(f"{cls._explain(error.errors()[0])}.") from None

    @classmethod
    def _explain(cls, fault: Mapping[str, Any]) -> str:
        if fault["type"] == "value_error":
            return str(fault["ctx"]["error"])
        key = fault["loc"][0]
        if key not in (keys := list(cls.__annotations__)):
            return f"there is no setting {key!r}. It has: {', '.join(keys)}"
        return f"{key} {fault['msg'].partition(' ')[2]}, not {fault['input']!r}"


def check_settings(home: Path) -> None:
    """Checks the whole file."""
    for name in read_settings(home):
        if name not in SECTIONS:
            raise SettingsError(
                f"{home / FILE_NAME} has no section [{name}]. It has: {', '.join(SECTIONS)}."
            )
        SECTIONS[name].load(home)
