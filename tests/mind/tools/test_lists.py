import pytest

READ = "<list.read>read the {list|shopping} list"


@pytest.fixture
def desk(desk):
    desk.say("<list.add>add {item|rice}, um, {item|oat milk} and {item|milk} to {list|groceries}")
    return desk


def test_named_items_go_and_no_others(desk):
    desk.say("<list.clear>clear the {item|milk} from the list")
    desk.say("<list.replace>{to|brown rice} instead of {item|rice}")
    desk.start()
    assert desk.say(READ) == "On your shopping list: oat milk and brown rice."
    assert desk.say("<list.read>{list|购物}清单上有{item|鸡蛋}吗") == "购物清单上没有鸡蛋。"


def test_clearing_is_read_back_and_keeps_its_exceptions(desk):
    assert "no tea" in desk.say("<list.clear>clear all but {except|tea}")
    asked = desk.say("<list.remove>got {all|everything} except {except|the rice}")
    assert asked == "Shall I take oat milk and milk off your shopping list?"
    desk.say("<yes>yes")
    assert desk.say(READ) == "On your shopping list: rice."
    assert desk.handle("<list.remove>got {item|rice}", confidence=0.7).question


def test_those_are_the_things_named_in_the_same_turn(desk):
    desk.say(
        "<chat>we lack {item|pegs} and {item|rope}, <list.add>put {item|those} on {list|camping}"
    )
    assert desk.say("<list.read>read it") == "On your camping list: pegs and rope."
    assert desk.handle("<list.read>my {list|wish} list") is None
    assert desk.handle("<refrain>don't add sugar").did == "refrain"


def test_notes(desk):
    assert desk.say("<note.add>take a note") == "What should the note say?"
    desk.say("<answer>{text|the fuse is 5 amps}")
    desk.say("<note.add>note {text|gate code changed}")
    assert desk.say("<note.read>about the {what|fuse}") == "Your note: “the fuse is 5 amps”."
    assert desk.handle("<note.read>about {what|bees}") is None
    assert desk.handle("<note.delete>delete {all|all} notes").question
    assert "gate" in desk.say("<note.delete>delete the {which|last} note")
