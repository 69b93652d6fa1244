import re
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from lumen_common.errors import SettingsError
from lumen_common.settings import BackupSettings, ChatSettings, check_settings, save_setting
from lumen_common.settings.section import SECTIONS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "settings.md").read_text("utf-8")
SOURCES = {path: path.read_text("utf-8") for path in ROOT.glob("*/lumen_*/**/*.py")}


def test_every_setting_is_listed_with_its_default():
    listed = {}
    for section, text in re.findall(r"(?ms)^## `\[(\w+)\]`$(.*?)(?=^## |\Z)", PAGE):
        rows = re.findall(r"(?m)^\| `(\w+)` \| `(.+?)` \|", text)
        listed[section] = tomllib.loads("\n".join(f"{key} = {value}" for key, value in rows))
    assert listed == {name: asdict(shape()) for name, shape in SECTIONS.items()}


def test_every_variable_is_listed():
    read = set(re.findall(r'"((?:LUMEN|HF)_[A-Z_]+)"', "\n".join(SOURCES.values())))
    assert set(re.findall(r"(?m)^\| `([A-Z_]+)` \|", PAGE)) == read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[chat]\ncontxt = 2", "no setting 'contxt'. It has: model, "),
        ("[chat]\ncls = 2", "no setting 'cls'"),
        ("[chat]\ncontext = '2048'", "context should be a valid integer, not '2048'"),
        ("[chat]\nthreads = true", "threads should be a valid integer, not True"),
        ("[voice]\nvolume = 11", "volume should be less than or equal to 10, not 11"),
        ("[voice]\npause_seconds = nan", "pause_seconds should be"),
        ("[voice]\nlanguage = 'fr'", "language should be 'both', 'en' or 'zh', not 'fr'"),
        ("[tuning]\ncache = 'q8_0'", r"\[tuning\] in .*: a q8_0 cache needs flash_attention"),
        ("[voic]\nvolume = 3", r"no section \[voic\]"),
        ("voice = 3", "must be a section"),
        ("[chat", "TOML"),
    ],
)
def test_a_bad_setting_is_named(home, text, cause):
    (home / "settings.toml").write_text(text)
    with pytest.raises(SettingsError, match=cause):
        check_settings(home)


def test_a_slip_in_one_section_leaves_the_others_usable(home):
    (home / "settings.toml").write_text("[voice]\nvolume = 11\n[chat]\ncontext = 4096")
    assert ChatSettings.load(home).context == 4096


def test_saving_a_setting_keeps_comments(home):
    (home / "settings.toml").write_text("# mine\n[backups]\nkeep = 2\n")
    save_setting(home, "backups", "keep", 5)
    assert BackupSettings.load(home).keep == 5
    assert "# mine" in (home / "settings.toml").read_text()
