"""Whole conversations, with the real readers and the smallest chat model."""

from functools import cache
from pathlib import Path

import pytest
import scenarios

from lumen_models.chat import LocalChat

FOLDER = Path(scenarios.__file__).with_suffix("")
# How many of each file's scenarios must pass. A new training run moves a few either way.
FLOORS = {"privacy": 22, "memory": 39, "reports": 23, "safety": 15}


@pytest.fixture(autouse=True)
def hurry(monkeypatch, embedder):
    """The chat model writes only the replies that a step looks at. No text is embedded twice."""
    act, reply, embed, checked = scenarios.Play.act, LocalChat.reply, embedder.embed, set()
    embedded = cache(embed)

    def act_on(play, step):
        checked.clear()
        act(play, step)
        checked.update(step.keys() & {"has", "lacks", "lines"})

    def reply_if_checked(model, *given, **options):
        yield from reply(model, *given, **options) if checked else ["Mm."]

    monkeypatch.setattr(scenarios.Play, "act", act_on)
    monkeypatch.setattr(LocalChat, "reply", reply_if_checked)
    monkeypatch.setattr(embedder, "embed", lambda texts: embedded(tuple(texts)).copy())


@pytest.mark.parametrize("name", FLOORS)
def test_enough_scenarios_pass(name, monkeypatch):
    monkeypatch.setenv("LUMEN_NOW", "")  # the scenarios set it, and this has it put back
    results = list(scenarios.faults_in(FOLDER / f"{name}.toml", "smollm2-135m"))
    assert results.count([]) >= FLOORS[name], f"{results.count([])} of {len(results)} pass"
