"""`settings.toml` in the home. Each part of Echo describes its own section as a dataclass."""

import dataclasses
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from lumen_common.errors import EchoError, explained
from lumen_common.home import write_privately

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FILE_NAME = "settings.toml"
Section = TypeVar("Section", bound="DataclassInstance")


def read_settings(home: Path) -> dict[str, Any]:
    path = home / FILE_NAME
    try:
        with explained(path):
            return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise EchoError(f"{path} is not valid UTF-8 TOML: {error}. Mend or remove it.") from None


def load_section(home: Path, name: str, shape: type[Section]) -> Section:
    """Every field of `shape` needs a default, whose type a given value must have.

    A `ValueError` from the dataclass's `__post_init__` is reported as a bad setting.
    """
    where = f"[{name}] in {home / FILE_NAME}"
    given = read_settings(home).get(name, {})
    if not isinstance(given, dict):
        raise EchoError(f"{where} must be a section.")
    defaults = dataclasses.asdict(shape())
    for key, value in given.items():
        if key not in defaults:
            raise EchoError(f"{where} has no setting {key!r}. It has: {', '.join(defaults)}.")
        wanted = type(defaults[key])
        if type(value) is not wanted and (wanted, type(value)) != (float, int):
            raise EchoError(f"{where}: {key} must be of type {wanted.__name__}, not {value!r}.")
    try:
        return shape(**given)
    except ValueError as error:
        raise EchoError(f"{where}: {error}.") from None


def save_setting(home: Path, section: str, key: str, value: object) -> None:
    """Keeps the user's comments and layout."""
    import tomlkit

    read_settings(home)  # never overwrite a file that the user has yet to mend
    path = home / FILE_NAME
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document.setdefault(section, {})[key] = value
    write_privately(path, tomlkit.dumps(document))
