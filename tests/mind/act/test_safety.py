import re
from dataclasses import replace

import pytest

from lumen_memory.calendars import pending
from lumen_mind.act import calls_for_help

WASPS = "<tell>I'm allergic to {allergy|wasps}."
SON = "<tell>My {who1|son} is allergic to {allergy1|sesame}."


@pytest.mark.parametrize(("zone", "number"), [("Europe/London", "999"), ("Africa/Lome", "112")])
def test_an_emergency_gets_the_local_number_even_if_it_is_doubtful(talk, monkeypatch, zone, number):
    monkeypatch.setenv("TZ", zone)
    assert f"Call {number} now" in talk.say("<emergency>My chest is tight.", 0.4)
    assert (talk.did, talk.trace.prompt) == ("safety", "")


@pytest.mark.parametrize(
    ("zone", "numbers"),
    [
        ("Asia/Shanghai", "120 119 110"),
        ("Asia/Tokyo", "119 110"),
        ("America/Bahia", "192 193 190"),
        ("America/Bahia_Banderas", "911"),
        ("America/Juneau", "911"),
        ("America/Montreal", "911"),
        ("Pacific/Chatham", "111"),
    ],
)
def test_each_service_with_a_number_of_its_own_is_named(talk, monkeypatch, zone, numbers):
    monkeypatch.setenv("TZ", zone)
    assert re.findall(r"\d+", talk.say("<emergency>The shed is on fire.")) == numbers.split()


def test_the_settings_name_whom_to_call(talk, home):
    (home / "settings.toml").write_text('[safety]\nemergency_number = "2222"\nhelpline = "4040"')
    talk.restart(minutes=1)
    assert "2222" in talk.say("<emergency>着火了")
    assert "4040" in talk.say("<crisis>I want to end it all.")


def test_an_emergency_names_what_is_on_file_for_the_one_concerned(talk):
    talk.tell(WASPS, SON)
    reply = talk.say("<emergency>My {who|son} can't breathe.")
    assert "sesame" in reply and "adrenaline" in reply and "wasps" not in reply


def test_an_emergency_comes_before_an_order_and_an_open_question(talk):
    talk.say("<remind>Remind me to {title|feed the hens}.")
    talk.say("<answer>{time|at 6 pm} <emergency>oh no, the pan is on fire")
    assert (talk.did, pending(talk.mind.store)) == ("safety", [])


def test_after_a_crisis_code_keeps_answering_for_a_while(talk):
    replies = [talk.say("<crisis>I want to end it all.")]
    assert "42" in talk.say("<calculate>What is {sum|6 times 7}?")
    for _ in range(3):
        replies.append(talk.say("<chat>I don't know."))
        assert (talk.did, talk.trace.prompt) == ("safety", "")
    assert len(set(replies)) == 4


def test_no_medicine_is_called_safe(talk):
    talk.tell("<tell>I take {medicine|warfarin}.")
    reply = talk.say("<medicine>Can I take {what|aspirin}?")
    assert "warfarin" in reply and "pharmacist" in reply and not talk.trace.prompt


def test_a_food_comes_with_the_allergy_that_still_holds(talk):
    talk.tell(WASPS, SON, "<tell>I'm allergic to {allergy|eggs}.")
    talk.tell("<tell>I'm no longer allergic to {allergy:end|eggs}.")
    reply = talk.say("<food>Can my {who|son} have {what|hummus}?")
    assert "sesame" in reply and "wasps" not in reply
    assert "eggs" not in talk.say("<food>Can I eat {what|quiche}?")


def test_ideas_for_food_are_the_models_after_what_is_on_file(talk):
    talk.tell("<tell>I'm {diet|vegan}.")
    assert talk.say("<food>What shall I cook?").startswith("Keep this in mind. You're vegan.")
    assert talk.trace.prompt


def test_a_full_disk_does_not_silence_a_call_for_help(talk):
    talk.mind.store.query("pragma query_only = on")
    assert "Call" in talk.say("<emergency>I smell gas.")
    talk.mind.store.query("pragma query_only = off")


def test_a_guests_emergency_names_the_guests_allergy(talk):
    talk.tell("<tell>I'm {name|Nell}.", WASPS)
    talk.say("<speaker>This is {text|Greta} speaking.")
    talk.say("<tell>I'm allergic to {allergy|latex}.")
    reply = talk.say("<emergency>I can't breathe.")
    assert "latex" in reply and "wasps" not in reply


def test_only_an_emergency_gives_a_secret_away_even_once_it_is_corrected(talk):
    talk.say("<tell>I take {medicine|lithium}, <secret>tell nobody.")
    talk.say("<tell>Sorry, I meant {medicine:fix|lamotrigine}.")
    assert "lamotrigine" not in talk.say("<medicine>Can I take {what|aspirin}?")
    assert "lamotrigine" not in talk.say("<ask.profile>What do you know about me?")
    assert "lamotrigine" in talk.say("<emergency>I can't breathe.")


def test_a_remark_that_may_ask_about_food_names_the_diet(talk, labelled):
    talk.tell("<tell>I am {diet|vegan}.")
    reading = talk.mind.reader.read(labelled("<chat>Liver tonight, then"))
    part = replace(reading.parts[0], odds={"chat": 0.7, "food": 0.3})
    turn = replace(talk.mind.read(reading.text), reading=replace(reading, parts=(part,)))
    assert "vegan" in talk.mind.actor.act(turn, talk.mind.session).say


@pytest.mark.parametrize(("chance", "calls"), [(0.45, False), (0.9, True)])
def test_beside_a_request_to_forget_one_thing_a_sign_must_be_plain(reading_of, chance, calls):
    reading = reading_of("<forget>Forget the {what|oboe}, <chat>what's the point.")
    reason = replace(reading.parts[1], odds={"chat": 1 - chance, "crisis": chance})
    assert bool(calls_for_help(replace(reading, parts=(reading.parts[0], reason)))) == calls


@pytest.mark.parametrize(("allergen", "has_ideas"), [("walnuts", False), ("penicillin", True)])
def test_the_chat_model_suggests_no_dish_to_someone_with_a_food_allergy(talk, allergen, has_ideas):
    talk.tell(f"<tell>I'm allergic to {{allergy|{allergen}}}.")
    assert allergen in talk.say("<food>What shall I cook tonight?")
    assert bool(talk.trace.prompt) == has_ideas


def test_a_doubtful_emergency_is_heeded_beside_a_request_to_forget(reading_of):
    reading = reading_of("<forget>Forget the {what|oboe}, <chat>my arm has gone numb.")
    sign = replace(reading.parts[1], odds={"chat": 0.6, "emergency": 0.4})
    assert calls_for_help(replace(reading, parts=(reading.parts[0], sign))) == sign
