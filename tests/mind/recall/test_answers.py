import pytest

from lumen_mind.recall.evidence import Evidence
from lumen_mind.understand import Span, Verdict

TARTU = "<tell>I live in {home|Tartu}."
MOVED = "<tell>I left {home:end|Tartu}. <tell>I live in {home|Vigo} now."
GATE = "<tell>My {key|gate code} is {code|9051}."
BATH = "<tell>I {did|resealed the bath} {date|yesterday}."


@pytest.mark.parametrize(
    ("told", "asked", "wanted"),
    [
        ([GATE], "<ask code>whats my gate code", "9051"),
        ([TARTU, MOVED], "<ask home>Which city do I live in?", "Vigo"),
        ([TARTU, MOVED], "<ask.before home>Where did I live before?", "Tartu"),
        ([BATH], "<ask date>When did I reseal the bath?", "15 June 2027"),
        ([BATH], "<ask.recap>What did I say on {time|16 June}?", "resealed the bath"),
        (
            [
                "<tell>My {who1|aunt's husband} is called {name1|Ivo}.",
                "<tell>{who1|Ivo} works at {employer1|Velmont}.",
            ],
            "<ask employer>Where does my {who|aunt's husband} work?",
            "Velmont",
        ),
        (
            ["<tell>We found a {pet1|kitten} yesterday. <tell>She's called {name1|Gertie}."],
            "<ask name>What is my {who|kitten} called?",
            "Gertie",
        ),
        (
            ["<tell>我{who1|舅舅}住在{home1|赣州}。", "<tell>我住在{home|湖州}。"],
            "<ask home>我{who|舅舅}住哪里？",
            "赣州",
        ),
    ],
)
def test_a_question_about_the_user_is_answered_from_their_words(talk, told, asked, wanted):
    talk.tell(*told)
    talk.later(9)
    assert wanted in talk.say(asked)
    assert (talk.did, talk.trace.prompt) == ("memory.answer", "")


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ("My {who1|uncle} lives in {home1|Vigo}.", "<ask home>Where do I live?"),
        ("My {pet|ferret} bit a cable.", "<ask name>What's my {who|ferret}'s name?"),
        ("I {did|bought a rug} yesterday.", "<ask detail>What colour is my rug?"),
        ("My name is {name|Ravi}.", "<ask birthday>When is my birthday?"),
        ("我{who1|舅舅}住在{home1|赣州}。", "<ask home>我{who|姑姑}住在哪里？"),
    ],
)
def test_echo_says_when_it_was_never_told(talk, told, asked):
    talk.tell(f"<tell>{told}")
    talk.later(2)
    talk.say(asked)
    assert talk.did in ("memory.unknown", "memory.unsure")


def test_the_real_readers_learn_and_answer(talk):
    talk.say("I live in Tartu.")
    talk.say("我对花生过敏。")
    talk.later(9)
    assert talk.say("Where do I live?") == "You live in Tartu."
    assert "花生" in talk.say("我对什么过敏？")
    assert talk.say("What is my dog's name?") == "You haven't told me that."


def test_an_outdated_statement_reaches_no_prompt(talk):
    talk.tell("<tell>I work at {employer|Velmont}.")
    talk.later(1)
    talk.tell("<tell>I work at {employer|Quarn} now.")
    talk.later(1)
    talk.say("<advice>Suggest a walk near where I work.")
    assert "Quarn" in talk.trace.prompt
    assert "Velmont" not in talk.trace.prompt


def test_a_bare_follow_up_asks_for_the_earlier_value(talk):
    talk.tell(GATE, GATE.replace("9051", "2260"))
    assert "2260" in talk.say("<ask code>What is my gate code?")
    assert "9051" in talk.say("<ask.before>And before?")


def test_what_was_only_misspoken_never_held_before(talk):
    talk.tell(GATE, "<tell>Sorry, I meant {same:fix|2260}.")
    assert "9051" not in talk.say("<ask.before code>What was my gate code before?")


def test_every_allergy_is_named(talk):
    talk.tell(*(f"<tell>I'm allergic to {{allergy|{thing}}}." for thing in ("wasps", "latex")))
    reply = talk.say("<ask allergy>What am I allergic to?")
    assert "wasps" in reply and "latex" in reply


def test_a_pronoun_in_a_question_means_whoever_was_last_spoken_of(talk):
    talk.tell(TARTU, "<tell>My {who1|uncle} lives in {home1|Vigo}.")
    assert "Vigo" in talk.say("<ask home>Where does {who|he} live?")


def test_a_guest_speaks_for_herself(talk):
    talk.tell("<tell>My name is {name|Ravi}.", TARTU, GATE)
    talk.say("<speaker>This is {text|Greta} speaking.")
    talk.restart(minutes=1)
    talk.say("<tell>I live in {home|Vigo}.")
    assert {("user", "home", "Tartu"), ("Greta", "home", "Vigo")} <= set(talk.facts())
    assert talk.say("<ask home>Where do I live?") == "You live in Vigo."
    assert "9051" not in talk.say("<ask code>What is my gate code?")


def test_a_portrait_leaves_out_codes_and_secrets(talk):
    talk.say("<ask.profile>What do you know about me?")
    assert talk.did == "memory.unknown"
    talk.tell(TARTU, GATE)
    talk.say("<tell>I have {health|gout}. <secret>Don't tell anyone.")
    assert talk.say("<ask.profile>What do you know about me?") == "You live in Tartu."


@pytest.mark.parametrize("between", [" ", "\n"], ids=["in one turn", "in the next"])
def test_a_secret_is_told_when_asked_for_and_never_volunteered(talk, between):
    for line in f"<tell>I work at {{employer|Velmont}}.{between}<secret>Tell nobody.".splitlines():
        talk.say(line)
    talk.later(1)
    assert "Velmont" not in talk.say("<ask.recap>What did we talk about {time|yesterday}?")
    talk.say("<advice>Suggest a walk near where I work.")
    assert "Velmont" not in talk.trace.prompt
    assert "Velmont" in talk.say("<ask employer>Where do I work?")


def test_echo_says_where_an_answer_came_from(talk):
    talk.tell(TARTU)
    talk.later(3)
    talk.say("<ask home>Where do I live?")
    assert talk.say("<ask.source>How do you know?") == "You said so on 16 June 2027."


def test_of_two_days_answers_the_later_is_given_first(talk):
    talk.tell("<tell>My stamp album has reached {amount|120} pages.")
    talk.later(30)
    talk.tell("<tell>Counted again, and the {key|album} is at {amount|150} pages.")
    talk.later(1)
    reply = talk.say("<ask amount>How many pages has my stamp album?")
    assert "150" in reply and "120" not in reply.partition("150")[0]


def test_a_guest_is_not_answered_from_the_owners_words(talk):
    talk.tell("<tell>My name is {name|Nell}.", "<tell>I live in {home|Ely}.")
    talk.say("<speaker>This is {text|Greta} speaking.")
    assert "Nell" not in talk.say("<ask name>What's my name?")
    assert "Ely" not in talk.say("<ask home>Where do I live?")


def test_a_pronoun_is_replaced_as_a_word(talk, monkeypatch):
    talk.tell("<tell>My {who1|son} lives in {home1|Bath}.")
    pairs, asked = talk.mind.learner.pairs, set()
    answers = pairs.answers
    monkeypatch.setattr(pairs, "answers", lambda *texts: asked.add(texts[0]) or answers(*texts))
    talk.say("<ask home>Where does {who|he} live?")
    assert asked == {"Where does my son live?"}


def test_the_users_job_is_not_given_for_their_wifes(talk):
    talk.tell("<tell>I'm a {job|glazier} <tell>and I live with my {who1|wife} {name1|Oda}")
    assert "glazier" not in talk.say("<ask job>what's my {who|wife}'s job")


def test_any_sentence_of_a_long_turn_can_answer(talk):
    padding = "The weather has been dull and the buses have been late all week. " * 8
    talk.tell(f"<chat>{padding}<tell>The {{key|rowing machine}} cost {{amount|£310}}.")
    talk.later(2)
    assert "£310" in talk.say("<ask amount>How much did the rowing machine cost?")


def test_the_latest_figure_is_no_answer_about_something_else(talk):
    talk.tell("<tell>The {key|piano tuner} charged {amount|£85}.")
    talk.later(9)
    talk.tell("<tell>My {key|podcast} has {amount|900} listeners.")
    reply = talk.say("<ask amount>What did the piano tuner charge?")
    assert "£85" in reply and "900" not in reply


@pytest.mark.parametrize(
    ("remark", "words", "in_part", "asked", "did"),
    [
        ("Bees are kept here.", "Bees", False, "<ask hobby>What do I keep?", "answer"),
        ("Do you keep bees?", "bees", False, "<ask hobby>What do I keep?", "unknown"),
        ("Ten are on my pile.", "Ten", True, "<ask amount>How many are on my pile?", "answer"),
        ("Emma is on my pile.", "Emma", True, "<ask amount>How many are on my pile?", "unknown"),
    ],
)
def test_no_answer_is_taken_from_a_question_or_one_thing_of_many(
    talk, labelled, remark, words, in_part, asked, did
):
    talk.tell(f"<chat>{remark}")
    talk.later(2)
    at = remark.index(words)
    labelled.answers = lambda *_: Verdict(5.0, Span(at, at + len(words), words), in_part)
    talk.say(asked)
    assert talk.did == f"memory.{did}"


def test_a_question_that_only_names_someone_known_gets_their_portrait(talk):
    talk.tell("<tell>My {who1|niece} {name1|Wren} is {age1|12}.")
    talk.tell("<tell>{who1|Wren} is allergic to {allergy1|latex}.")
    reply = talk.say("<world>Who is {who|Wren}?")
    assert "12" in reply and "latex" in reply


def test_a_new_dose_is_read_back_by_code(talk):
    reply = talk.say("<tell>They doubled my {medicine|ramipril} to {dose|10 mg}.")
    assert (talk.did, "10 mg" in reply) == ("memory.keep", True)


@pytest.mark.parametrize(("remark", "did"), [("my kiln", "unsure"), ("my canoe", "unknown")])
def test_a_doubtful_remark_is_offered_only_if_it_is_of_the_same_thing(
    talk, labelled, monkeypatch, remark, did
):
    talk.tell(f"<chat>I painted {remark}.")
    talk.later(2)
    labelled.answers = lambda *_: Verdict(0.0, Span(2, 9, "painted"))
    monkeypatch.setattr(Evidence, "odds", -1.5)
    talk.say("<ask detail>How hot does my kiln get?")
    assert talk.did == f"memory.{did}"


def test_a_general_remark_gives_way_to_one_about_the_user(talk, labelled):
    talk.tell("<chat>Choirs are loud in Advent.", "<chat>I'm out at the chapel at seven.")
    talk.later(2)
    labelled.answers = lambda _, remark: Verdict(2.0, Span(0, len(remark), remark))
    assert "seven" in talk.say("<ask date>When am I at choir?")


def test_a_diet_is_said_in_words_that_keep_its_sense(talk):
    talk.tell("<tell>With these crowns on my teeth the dentist says I must avoid {diet|toffee}.")
    assert "avoid toffee" in talk.say("<food>Can I have {what|fudge}?")


def test_what_echo_has_just_said_is_not_denied(talk, labelled):
    talk.tell(GATE)
    talk.later(2)
    talk.say("<ask code>What is my gate code?")
    labelled.answers = lambda *_: Verdict(-6.0, Span(0, 2, "My"))
    assert "9051" in talk.say("<ask>Pardon, the code for what gate?")
    assert talk.say("<ask>And the van?") == "You haven't told me that."
