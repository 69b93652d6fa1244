import pytest


@pytest.mark.parametrize(("sought", "written"), [("Sheffield", "Sheﬃeld"), ("水龙头", "⽔⻰头")])
def test_grep_and_forget_see_through_ligatures_and_radicals(life, run, sought, written):
    life.bring("notes.txt", f"First line.\nSee {written} soon.\n")
    assert written in run("lumen-host", "memory", "grep", sought).stdout
    asked = run("lumen-host", "memory", "forget", sought, stdin="y\n").stdout
    assert asked.startswith(f"  from the document notes.txt: See {written} soon.\nErase this")
    assert life.store.value("select text from documents").strip("\n\ufffc") == "First line."


def test_lookalikes_are_named_and_stay_unless_asked_for(life, run):
    life.say("Rose rang.")
    life.say("The rent rose.")
    said = run("lumen-host", "memory", "forget", "Rose", "--yes").stdout
    assert "The rent rose." in said and life.turns() == ["The rent rose."]
    run("lumen-host", "memory", "forget", "Rose", "--yes", "--lookalikes")
    assert life.turns() == []
