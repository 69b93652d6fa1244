"""Every run here is a dry one, or writes under a scratch root and runs no command."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/setup_pi.sh"
THEIRS = "dtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2\n"


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "scratch root"
    (folder / "boot/firmware").mkdir(parents=True)
    (folder / "boot/firmware/config.txt").write_text(THEIRS)
    return folder


@pytest.fixture
def config(root):
    return root / "boot/firmware/config.txt"


def set_up(root, *options):
    command = ["bash", SCRIPT, "--root", root, "--user", "ada", *options]
    return subprocess.run(command, capture_output=True, text=True)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_dry_run_says_all_and_changes_nothing(root):
    before, said = contents(root), set_up(root, "--dry-run").stdout
    assert contents(root) == before
    assert all(step in said for step in ("apt-get install", "pip install", "lumen.service"))


def test_a_first_run_keeps_their_settings_and_a_second_changes_nothing(root, config):
    assert "Restart the Pi" in set_up(root).stdout
    assert config.read_text().startswith(THEIRS)
    assert config.read_text().index("[all]") < config.read_text().index("i2c_arm=on")
    assert config.with_name("config.txt.before-echo").read_text() == THEIRS
    assert "User=ada\n" in (root / "etc/systemd/system/lumen.service").read_text()
    assert '"ada"' in (root / "etc/polkit-1/rules.d/lumen.rules").read_text()
    after, again = contents(root), set_up(root).stdout
    assert contents(root) == after
    assert "write " not in again
    assert "systemctl restart lumen" in again


def test_it_updates_an_older_install(root, config):
    set_up(root)
    config.write_text(config.read_text().replace("400000", "100000") + "arm_boost=1\n")
    set_up(root)
    text = config.read_text()
    assert (text.count("400000"), text.count("100000"), text.count("arm_boost")) == (1, 0, 1)
    assert config.with_name("config.txt.before-echo").read_text() == THEIRS
    assert "write " not in set_up(root).stdout


def test_usb_audio_undoes_the_i2s_settings(root, config):
    (root / "etc").mkdir()
    (root / "etc/asound.conf").write_text("# theirs\n")
    set_up(root)
    assert "sndrpigooglevoi" in (root / "etc/asound.conf").read_text()
    set_up(root, "--usb-audio")
    assert (root / "etc/asound.conf").read_text() == "# theirs\n"
    assert "voicehat" not in config.read_text()


def test_models_from_a_laptop_replace_the_download(root, tmp_path):
    said = set_up(root, "--models", tmp_path).stdout
    assert "/home/ada/.cache/lumen/models/" in said
    assert "models fetch" not in said


def test_a_mirror_reaches_the_download_and_the_service(root):
    said = set_up(root, "--mirror", "https://mirror.invalid").stdout
    assert "ada env HF_ENDPOINT=https://mirror.invalid /opt/lumen/bin/lumen models fetch" in said
    service = root / "etc/systemd/system/lumen.service.d/mirror.conf"
    assert service.read_text() == "[Service]\nEnvironment=HF_ENDPOINT=https://mirror.invalid\n"


def test_a_block_without_its_end_is_left_alone(root, config):
    set_up(root)
    config.write_text(damaged := config.read_text().replace("# Echo ends", "arm_boost=1"))
    assert "has lost the line" in set_up(root).stderr
    assert config.read_text() == damaged


@pytest.mark.parametrize(
    "options", [["--fast"], ["--models"], ["--user", "a/b"], ["--models", "?"], ["--mirror", "a b"]]
)
def test_bad_options_are_refused_before_anything_is_done(root, options):
    done = set_up(root, *options)
    assert (done.returncode, done.stdout, done.stderr[:6]) == (1, "", "Error:")


def test_shellcheck_finds_nothing():
    done = subprocess.run(
        [Path(sys.executable).with_name("shellcheck"), *SCRIPT.parent.iterdir()],
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout.decode()
