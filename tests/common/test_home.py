from lumen_common.home import remove


def test_a_removed_secret_leaves_no_half_written_copy(home):
    for name in ("mail-password", ".mail-password.4242.part", ".settings.toml.4242.part"):
        (home / name).write_text("sesame")
    remove(home / "mail-password")
    assert [path.name for path in home.iterdir()] == [".settings.toml.4242.part"]
