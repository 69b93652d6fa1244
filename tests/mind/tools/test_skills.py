import pytest

from lumen_memory.calendars import pending
from lumen_mind.tools.extensions import find_skills, scripts
from lumen_mind.tools.extensions.scripts import ToolError, run_script


def install(home, name, description, body, files=()):
    front = f"---\nname: {name}\ndescription: {description}\n---\n"
    for path, text in {"SKILL.md": front + body, **dict(files)}.items():
        (home / "skills" / name / path).parent.mkdir(parents=True, exist_ok=True)
        (home / "skills" / name / path).write_text(text, encoding="utf-8")


def test_only_the_lines_that_matter_are_loaded(desk, tmp_path):
    table = "| Plant | Millilitres |\n|---|---|\n| Basil | 120 |\n| Monstera | 650 |\n"
    (tmp_path / "outside.md").write_text("Monstera: private")
    install(
        desk.home,
        "plant-care",
        "Watering amounts for our houseplants. Use when asked how much to water a plant.",
        "See [amounts](references/amounts.md) and [more](../../../outside.md).",
        {"references/amounts.md": table},
    )
    for question in ("How much water does the monstera get?", "what do i give the monstera plant"):
        note = desk.say(question)
        assert "Plant: Monstera; Millilitres: 650" in note
        assert "Basil" not in note and "private" not in note
    assert desk.say("Who painted the water lilies?") is None


def test_a_broken_skill_is_named_once_and_skipped(desk):
    install(desk.home, "Bad_Name", "Anything.", "")
    install(desk.home, "bad-yaml", "[unclosed", "")
    desk.start()
    first, second = desk.announced()
    assert "Bad_Name" in first and "bad-yaml" in second
    assert desk.announced() == []
    assert set(find_skills(desk.home)[0]) == {"convert-units", "ingredient-swaps"}


def test_a_script_runs_only_as_it_was_trusted(desk, run):
    about = "Reports the water level in the rain barrel."
    install(desk.home, "barrel", about, "Run scripts/l.py.", {"scripts/l.py": "print('Half.')"})
    question = "What's the water level in the rain barrel?"
    assert "until you trust it" in desk.say(question)
    run("lumen", "tools", "skills", "trust", "barrel")
    assert desk.say(question) == "Half."
    (desk.home / "skills/barrel/scripts/l.py").write_text("print('Changed.')")
    assert "until you trust it" in desk.say(question)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import time; time.sleep(60)", "took more than"),
        ("while True: print('x' * 999)", "printed more than"),
        ("raise SystemExit(3)", "status 3"),
    ],
)
def test_a_script_is_held_to_its_limits(tmp_path, monkeypatch, code, cause):
    if "sleep" in code:
        monkeypatch.setattr(scripts, "MAX_SECONDS", 0.3)
    (tmp_path / "s.py").write_text(code)
    with pytest.raises(ToolError, match=cause):
        run_script(tmp_path / "s.py", tmp_path, [], "")


def test_a_script_gets_plain_arguments_and_no_password(tmp_path, monkeypatch):
    monkeypatch.setenv("LUMEN_MAIL_PASSWORD", "hidden")
    code = "import os, sys; print(sys.argv[1], input(), os.environ.get('LUMEN_MAIL_PASSWORD'))"
    (tmp_path / "s.py").write_text(code)
    assert run_script(tmp_path / "s.py", tmp_path, ["$HOME; *"], "你好") == "$HOME; * 你好 None"


def test_the_shipped_skills(desk):
    assert desk.say("how many km is 26.2 miles") == "26.2 miles is about 42.16 km."
    assert desk.say("what's 212 fahrenheit in celsius") == "212 fahrenheit is 100 celsius."
    assert desk.say("三斤是多少克") == "3斤等于1500克。"
    assert "lemon juice" in desk.say("what can I use instead of buttermilk?")
    assert desk.say("what can I use instead of a hammer?") is None


def test_a_procedure_that_worked_can_be_saved_run_and_exported(desk, run, tmp_path):
    desk.marked = {
        "set a timer for 3 minutes": "<timer>set a timer for {time|3 minutes}",
        "read my shopping list": "<list.read>read my {list|shopping} list",
    }
    for line in desk.marked.values():
        desk.say(line)
    desk.say("<skill.save>save that as {text|tea break}")
    desk.say("<schedule.cancel>cancel the {kind|timer}")
    desk.start()
    assert "shopping list is empty" in desk.say("run tea break")
    assert [timer.seconds for timer in pending(desk.store)] == [180]
    run("lumen", "tools", "skills", "export", tmp_path / "skills")
    assert "set a timer for 3 minutes" in find_skills(tmp_path)[0]["tea-break"].body()


def test_a_failure_is_not_saved_as_a_procedure(talk):
    talk.say("<cannot>book me a taxi")
    assert talk.say("<skill.save>save that as {text|taxi}") == "There is nothing to save yet."
    talk.mind.conversation.log("assistant", "Steep it for three minutes.")
    assert "three minutes" in talk.say("<skill.save>save that as {text|tea}")
