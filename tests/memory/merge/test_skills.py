import shutil

import pytest

from lumen_memory.merge import SyncError, answer, skills
from lumen_mind.tools.extensions import find_skills, is_trusted, set_trust


def write(copy, path, text="---\nname: knots\ndescription: Ties knots.\n---\n"):
    file = copy.home / "skills" / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in found}


def test_a_skill_is_added_changed_and_removed(laptop, device):
    write(laptop, "knots/SKILL.md")
    write(laptop, "knots/references/绳结.md", "称人结")
    assert laptop.sync(device).summary() == "Sent 1 skill."
    assert files(device.home / "skills") == files(laptop.home / "skills")
    write(device, "knots/SKILL.md", "better")
    laptop.sync(device)
    assert files(laptop.home / "skills")["knots/SKILL.md"] == "better"
    shutil.rmtree(laptop.home / "skills" / "knots")
    laptop.sync(device)
    assert files(device.home / "skills") == {}
    assert laptop.sync(device).summary() == "Up to date."


def test_a_skill_arrives_untrusted_and_so_does_a_change_to_it(laptop, device):
    def knots(copy):
        return find_skills(copy.home)[0]["knots"]

    write(laptop, "knots/SKILL.md")
    set_trust(laptop, knots(laptop), True)
    laptop.sync(device)
    assert not is_trusted(device, knots(device))
    set_trust(device, knots(device), True)
    write(laptop, "knots/scripts/tie.py", "print('tied')")
    laptop.sync(device)
    assert not is_trusted(device, knots(device))


def test_when_both_change_a_skill_the_loser_is_kept(laptop, device):
    write(laptop, "knots/SKILL.md", "mine")
    write(device, "knots/SKILL.md", "yours")
    laptop.sync(device)
    assert files(device.home / "skills") == files(laptop.home / "skills")
    kept = [text for c in (laptop, device) for text in files(c.home / skills.REPLACED).values()]
    assert sorted([*kept, *files(device.home / "skills").values()]) == ["mine", "yours"]


def test_links_hidden_files_and_huge_skills_stay_behind(laptop, device, tmp_path):
    (tmp_path / "private").write_text("not part of it")
    write(laptop, "knots/SKILL.md").with_name("link").symlink_to(tmp_path / "private")
    write(laptop, "knots/.env")
    write(laptop, "atlas/SKILL.md", "x" * (skills.MAX_SKILL_BYTES + 1))
    (problem,) = laptop.sync(device).problems
    assert "atlas is not synced" in problem
    assert list(files(device.home / "skills")) == ["knots/SKILL.md"]


@pytest.mark.parametrize(
    ("name", "path"),
    [("..", "a"), ("k", "../a"), ("k", "/a"), ("k", "b\\..\\a"), ("k", "c:a"), ("k", "")],
)
def test_a_skill_cannot_write_outside_its_folder(device, name, path):
    skill = {"id": name, "origin": "o", "seq": 1, "files": {path: "eA=="}}
    with pytest.raises(SyncError, match="not allowed"):
        answer(device, "push", {"bookmark": "b", "left": 0, "changes": {"skills": [skill]}})
    assert not (device.home / "skills").exists()
