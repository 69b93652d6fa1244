"""A seeded handful of `python evals power_cuts`, and proof that it can fail."""

import sys

import power_cuts
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It uses LD_PRELOAD and /proc.")


@pytest.fixture(scope="module")
def logs():
    return power_cuts.record(list(power_cuts.SHARES))


@pytest.mark.parametrize("name", power_cuts.SHARES)
def test_nothing_is_lost_and_nothing_forgotten_returns(logs, name):
    assert list(power_cuts.faults(name, logs[name], max(power_cuts.SHARES[name], 10))) == []


def test_without_its_syncs_sqlite_loses_turns():
    (steps,) = power_cuts.record(["backup"], synchronous_off=True).values()
    assert any("Before backup" in fault for _, fault in power_cuts.faults("backup", steps, 40))


@pytest.mark.parametrize(
    ("name", "fault"), [("forgetting", "what was forgotten is in"), ("syncing", "SKILL.md")]
)
def test_without_the_syncs_of_folders_it_fails(logs, name, fault):
    folders = {step.inode for step in logs[name] if step.kind == "mkdir"}
    steps = [step for step in logs[name] if not (step.kind == "sync" and step.inode in folders)]
    assert any(fault in found for _, found in power_cuts.faults(name, steps, 60))
