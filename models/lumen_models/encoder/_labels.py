"""What the reader's heads tell apart."""

import tomllib
from pathlib import Path

_LABELS = tomllib.loads(Path(__file__).with_name("labels.toml").read_text(encoding="utf-8"))

ACTS: list[str] = _LABELS["acts"].split()
SLOTS: list[str] = _LABELS["slots"].split()
ATTRIBUTES: list[str] = _LABELS["attributes"].split()
STATES: list[str] = _LABELS["states"].split()
CUES: list[str] = _LABELS["cues"].split()
# What a token can be: nothing, part of a slot, or part of a fact's value.
KINDS = ["", *SLOTS, *(f"={attribute}" for attribute in ATTRIBUTES)]
