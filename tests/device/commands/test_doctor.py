import pytest

from lumen_device.commands import doctor
from lumen_device.commands.doctor import examine, examine_hardware


@pytest.fixture(autouse=True)
def no_pause(monkeypatch, machine):
    monkeypatch.setattr(doctor, "TEST_PATTERN_S", 0)


def states(findings):
    return {finding.part: finding.state for finding in findings}


def test_a_sound_board_passes(board, home):
    assert set(states(examine_hardware(home, board.hardware)).values()) == {"ok"}
    assert board.oled.data_bytes > 1024


def test_each_fault_comes_with_its_remedy(board, home, machine):
    machine("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")
    board.i2c.connected.clear()
    board.keyboard.unplug()
    (home / "settings.toml").write_text("[keys]\nbutton = 5")
    board.pins.pin(5)._set_pull = lambda pull: None  # shorted to ground
    found = {finding.part: finding for finding in examine_hardware(home, board.hardware)}
    remedies = {"power": "supply", "screen": "wires", "keyboard": "Plug", "button": "legs"}
    for part, remedy in remedies.items():
        assert (found[part].state, remedy in found[part].text) == ("fault", True)
    assert found["CardKB"].state == "absent"


def test_a_part_that_is_switched_off_is_no_fault(board, home):
    (home / "settings.toml").write_text('[screen]\nbus = "none"\n[keys]\nusb = false\nbutton = 0')
    found = states(examine_hardware(home, board.hardware))
    assert [found[part] for part in ("screen", "keyboard", "button")] == ["absent"] * 3


def test_it_leaves_the_parts_alone_while_the_service_has_them(board, home, machine, tmp_path):
    machine("run/systemd/units/other")
    (tmp_path / "root/run/systemd/units/invocation:lumen.service").symlink_to("0f3a")
    assert "systemctl stop" in list(examine(home, "gone.gguf", board.hardware))[-1].text
    assert board.oled.data_bytes == 0


def test_the_command_goes_on_past_faults_and_downloads_nothing(run, home, tmp_path, monkeypatch):
    monkeypatch.setenv("LUMEN_MODELS", str(tmp_path / "models"))
    (home / "memory.db").write_text("not a database" * 100)
    done = run("lumen", "doctor")
    assert done.returncode == 1
    assert all(text in done.stdout for text in ("damaged", "fetch smollm2-135m", "microphone"))
    assert "fetch minilm-tokenizer" in done.stdout
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "models").exists()
