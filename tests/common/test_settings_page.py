"""docs/settings.md against the code."""

import re
import tomllib
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "settings.md").read_text("utf-8")
SOURCES = {path: path.read_text("utf-8") for path in ROOT.glob("*/lumen_*/**/*.py")}


def defaults_in_code():
    code = "\n".join(SOURCES.values())
    sections = {}
    for section, shape in set(re.findall(r'"(\w+)", (\w*(?:Settings|Tuning))\)', code)):
        (path,) = (path for path, text in SOURCES.items() if f"\nclass {shape}:" in text)
        module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts[1:]))
        sections[section] = asdict(getattr(module, shape)())
    assert len(sections) == len(re.findall(r"\nclass \w*(?:Settings|Tuning):", code))
    return sections


def test_every_setting_is_listed_with_its_default():
    listed = {}
    for section, text in re.findall(r"(?ms)^## `\[(\w+)\]`$(.*?)(?=^## |\Z)", PAGE):
        rows = re.findall(r"(?m)^\| `(\w+)` \| `(.+?)` \|", text)
        listed[section] = tomllib.loads("\n".join(f"{key} = {value}" for key, value in rows))
    assert listed == defaults_in_code()


def test_every_variable_is_listed():
    read = set(re.findall(r'"((?:LUMEN|HF)_[A-Z_]+)"', "\n".join(SOURCES.values())))
    assert set(re.findall(r"(?m)^\| `([A-Z_]+)` \|", PAGE)) == read
