import pytest

from lumen_memory.store import identity

WHO = "<ask.name>Who are you?"
SUM = "<calculate>What is {sum|6 times 7}?"
SLANG = "<rule>Never use slang."


def test_identity_and_instructions_last_and_can_be_revoked(talk):
    talk.say("<set.name>Your name is {text|Wren}.")
    talk.say('<rule.end>End every reply with "{text|toodle pip}".')
    talk.restart(days=30)
    assert talk.say(WHO) == "My name is Wren. toodle pip"
    assert "toodle pip" in talk.say("/instructions")
    talk.say("<rule.drop>You can stop saying {what|toodle pip}.")
    assert talk.say(WHO) == "My name is Wren."
    assert talk.facts() == []


def test_revoking_one_instruction_spares_the_others(talk):
    talk.say("<set.address>Call me {text|Cap}.")
    talk.say(SLANG)
    assert talk.say("<rule.drop>Drop the rule on {what|riddles}.") == "I have no such instruction."
    talk.say("<rule.drop>Stop calling me {what|Cap} all the time.")
    assert identity(talk.mind.store) == {"name": "Echo"}
    assert "slang" in talk.say("/instructions")


def test_an_instruction_can_be_undone(talk):
    talk.say("<set.name>Your name is {text|Wren}.")
    talk.say("<undo>Undo that.")
    assert talk.say(WHO) == "My name is Echo."


def test_a_complaint_about_length_becomes_an_instruction_in_place_of_its_rival(talk):
    talk.labelled("<rule.shorter>Keep replies to one short sentence.")
    talk.say("<rule.shorter>Way too long!")
    assert "one short sentence" in talk.say("/instructions")
    talk.say("<rule.longer>Too curt!")
    assert talk.say("/instructions") == "1. Give fuller, more detailed replies."


def test_the_real_reader_knows_echos_own_wording_of_a_rule(talk):
    talk.say("<rule.shorter>Way too long!")
    assert talk.mind.instructions.style().sentences == 1
    talk.say("<rule.longer>说得太少了")
    assert talk.mind.instructions.style().long


def test_an_opener_is_only_the_words_asked_for(talk):
    talk.say("<rule.start>Start all your answers with {text|Commodore}.")
    assert talk.say(SUM).startswith("Commodore, 6")


def test_a_language_that_was_asked_for_holds_whatever_is_spoken(talk):
    talk.say("<rule.chinese>Always answer in Chinese.")
    assert "叫" in talk.say(WHO) or "名字" in talk.say(WHO)


def test_instructions_never_outgrow_the_prompt(talk):
    replies = [talk.say(f"<rule>Never speak of the year {1900 + n}, at all.") for n in range(20)]
    assert replies[-1].startswith("I can't hold another")
    assert "1900" in talk.say("/instructions")


@pytest.mark.parametrize(
    ("name", "speaker"),
    [("Joanna", None), ("joanna reed", None), ("Greta", "Greta"), ("Ann", "Ann")],
)
def test_only_the_owners_name_gives_the_floor_back(talk, name, speaker):
    talk.tell("<tell>My name is {name|Joanna Reed}.")
    talk.say("<speaker>It's {text|Ivo} here.")
    talk.say(f"<speaker>This is {{text|{name}}} speaking.")
    assert talk.mind.session.speaker == speaker
