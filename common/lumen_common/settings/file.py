"""Reads and writes `settings.toml`."""

import tomllib
from pathlib import Path
from typing import Any

from lumen_common.errors import SettingsError, explained
from lumen_common.home import write_privately

FILE_NAME = "settings.toml"


def read_settings(home: Path) -> dict[str, Any]:
    path = home / FILE_NAME
    try:
        with explained(path):
            return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise SettingsError(
            f"{path} is not valid UTF-8 TOML: {error}. Mend or remove it."
        ) from None


def save_setting(home: Path, section: str, key: str, value: object) -> None:
    """Sets one key, and keeps the user's comments and layout."""
    import tomlkit

    read_settings(home)  # never overwrite a file that the user has yet to mend
    path = home / FILE_NAME
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    document.setdefault(section, {})[key] = value
    write_privately(path, tomlkit.dumps(document))
