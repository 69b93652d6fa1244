from dataclasses import replace

import pytest

from lumen_memory.store import current_facts
from lumen_mind.learn import turned


@pytest.mark.parametrize(
    ("line", "fact"),
    [
        ("We've been living in {home|Tartu} for ages.", ("user", "home", "Tartu")),
        (
            "My {who1|aunt's husband} works at {employer1|Velmont}.",
            ("aunt's husband", "employer", "Velmont"),
        ),
        ("so my {key|gate code} is {code|9051} i keep losing it", ("user", "gate code", "9051")),
        ("I'm not {diet:not|vegan}.", ("user", "not diet", "vegan")),
        ("I used to be a {job:past|welder}.", ("user", "former job", "welder")),
        ("We have a {pet1|parrot} named {name1|Fig}.", ("parrot", "name", "Fig")),
        ("{favourite|Damson} is my favourite {key|jam}.", ("user", "favourite jam", "Damson")),
        ("{who1|Gran} lives in {home1|Tenby}.", ("gran", "home", "Tenby")),
        ("I take {medicine|ramipril}, {dose|5 mg}.", ("user", "ramipril dose", "5 mg")),
        ("我{who1|舅舅}住在{home1|赣州}。", ("舅舅", "home", "赣州")),
        ("我叫{name|祁望}", ("user", "name", "祁望")),
    ],
)
def test_a_remark_gives_its_fact(learn, line, fact):
    assert fact in learn(f"<tell>{line}")


@pytest.mark.parametrize(
    ("line", "statements"),
    [
        ("I live in {home|Tartu}.", ["You live in Tartu."]),
        ("oh and the {key|gate code} is {code|9051} btw", ["Your gate code is 9051."]),
        (
            "I'm a {job|welder} at {employer|Velmont}.",
            ["Your work: welder.", "You work at Velmont."],
        ),
        ("我{who1|舅舅}住在{home1|赣州}。", ["你舅舅住在赣州。"]),
    ],
)
def test_a_statement_holds_its_own_fact_and_no_other(store, learn, line, statements):
    learn(f"<tell>{line}")
    assert [fact.statement for fact in current_facts(store)] == statements


def test_a_doubtful_telling_gives_no_fact(learn, reading_of):
    reading = reading_of("<tell>I live in {home|hope}.")
    (part,) = reading.parts
    doubtful = replace(part, tellings=(replace(part.tellings[0], confidence=0.2),))
    assert learn(replace(reading, parts=(doubtful,))) == []


def test_quoted_words_give_no_fact_even_where_one_is_marked(learn, reading_of):
    reading = reading_of("<tell>Sami wrote: I live in {home|Oulu}. <tell>I live in {home|Tartu}.")
    quoted, own = reading.parts
    reading = replace(reading, parts=(replace(quoted, act="quote"), own))
    assert learn(reading) == [("user", "home", "Tartu")]


def test_echos_own_words_give_no_fact(learn):
    assert learn("<tell>I live in {home|Tartu}.", role="assistant") == []


def test_a_masked_value_gives_no_fact(learn):
    assert learn("<tell>I live in {home|\ufffc\ufffc\ufffc}.") == []


@pytest.mark.parametrize("ending", ["<play.end>Enough of that.", "<world>How deep is Loch Ness?"])
def test_role_play_gives_no_fact_until_it_ends(learn, ending):
    game = ("<play>Let's pretend.", "<tell>I own a {thing|dragon}.", ending)
    assert learn(*game, "<tell>I live in {home|Tartu}.") == [("user", "home", "Tartu")]


@pytest.mark.parametrize(
    "text",
    ["Ha" + ", lol" * 200 + " bye", "Name" + " " * 9000 + "Total", "嗯" * 900 + "x", "." * 5000],
    ids=["laughter", "spaces", "hums", "dots"],
)
def test_repetitive_text_is_read_to_its_end(learn, learner, text):
    learn(text)
    assert not learner.learn_next()


def test_a_fact_has_its_quote_and_its_dates(store, learn):
    learn("<chat>Long day. <tell>I {did|resealed the bath} yesterday, <chat>and my knee is sore.")
    (fact,) = current_facts(store)
    assert fact.quote == "I resealed the bath yesterday"
    assert (str(fact.said_at.date()), fact.held) == ("2027-06-16", "2027-06-15")
    assert fact.statement == "You resealed the bath on 15 June 2027."


def test_an_outright_remember_is_kept_even_with_no_fact_in_it(store, learn):
    learn("<chat>Right. <remember>Remember that the blue one sticks.")
    assert [fact.quote for fact in current_facts(store)] == ["Remember that the blue one sticks."]


@pytest.mark.parametrize(
    ("said", "back"),
    [
        ("I was at my desk at 9 am", "you were at your desk at 9 am"),
        ('I love "My Way"', 'you love "My Way"'),
        ("我看了《我的团长》", "你看了《我的团长》"),
    ],
)
def test_words_are_turned_around(said, back):
    assert turned(said) == back


def test_a_scrap_of_a_value_is_no_fact_but_a_short_value_is(learn):
    facts = learn("<tell>I'm planning {plan|a} trip.", "<tell>My {key|blood type} is {detail|a}.")
    assert facts == [("user", "blood type", "a")]


def test_a_things_age_does_not_replace_the_users(learn):
    facts = learn("<tell>I'm {age|40}.", "<tell>My {key|boiler} is {age|12}.")
    assert facts == [("user", "age", "40"), ("user", "boiler", "12")]


def doubted(reading, confidence):
    (part,) = reading.parts
    tellings = tuple(replace(telling, confidence=confidence) for telling in part.tellings)
    return replace(reading, parts=(replace(part, tellings=tellings),))


@pytest.mark.parametrize(
    ("own", "mention"),
    [
        ("I'm {name|Ravi}.", "Saw the physio, {name|Mr Adeyemi}, about my knee."),
        ("I work at {employer|Velmont}.", "The kettle from {employer|Argos} leaks already."),
        ("我叫{name|祁望}", "楼下修车的{name|老葛}又多收了我二十块钱"),
    ],
)
def test_what_is_only_mentioned_does_not_become_the_users_own(learn, reading_of, own, mention):
    (fact,) = learn(f"<tell>{own}")
    facts = learn(doubted(reading_of(f"<tell>{mention}"), 0.8))
    assert [each for each in facts if each[1] == fact[1]] == [fact]
    assert [relation for _, relation, _ in facts if relation != fact[1]] == ["detail"]


def test_both_readers_together_file_a_new_employer(learn, reading_of):
    learn("<tell>I work at {employer|Velmont}.")
    news = doubted(reading_of("<tell>These days I do payroll at {employer|Argos} in town."), 0.8)
    assert learn(news) == [("user", "employer", "Argos")]


@pytest.mark.parametrize(("confidence", "count"), [(1.0, 1), (0.6, 2)])
def test_a_doubtful_vehicle_needs_a_surer_ending(learn, learner, reading_of, confidence, count):
    learner.pairs.chance = 0.3
    learn("<tell>I drive a {vehicle|Skoda}.")
    assert len(learn(doubted(reading_of("<tell>The {vehicle|Fiat} is fine."), confidence))) == count


@pytest.mark.parametrize(
    ("later", "count"),
    [("The gutters came to {amount|£70}.", 2), ("The roof is {amount|£950} after all.", 1)],
)
def test_an_amount_with_no_key_replaces_only_one_on_its_matter(learn, learner, later, count):
    learner.pairs.chance = 0.9
    assert len(learn("<tell>The roof will be {amount|£800}.", f"<tell>{later}")) == count


def test_a_name_that_comes_with_a_deed_is_not_the_users(learn):
    facts = learn("<tell>I {did|took in a tortoise}, name of {name|Bert}.")
    assert ("Bert", "name", "Bert") in facts


def test_a_faint_value_beside_a_sure_one_is_dropped(learn, reading_of):
    reading = reading_of("<tell>{medicine|Boots} had no {medicine|ramipril} for me.")
    ((faint, sure),) = (part.tellings for part in reading.parts)
    part = replace(reading.parts[0], tellings=(replace(faint, confidence=0.3), sure))
    assert learn(replace(reading, parts=(part,))) == [("user", "medicine", "ramipril")]


def test_an_age_is_stated_without_the_day_that_it_was_reached(store, learn):
    learn("<tell>My {who1|niece} turned {age1|12} today!")
    assert [fact.statement for fact in current_facts(store)] == ["Your niece is 12."]


@pytest.mark.parametrize(
    ("clarity", "statement"),
    [(0.9, "You take cocoa."), (0.5, "Cocoa at night keeps you awake.")],
)
def test_echo_asserts_an_attribute_only_if_the_reader_is_clear(
    talk, reading_of, clarity, statement
):
    reading = reading_of("<tell>{medicine|cocoa} at night keeps me awake.")
    (part,) = reading.parts
    part = replace(part, tellings=(replace(part.tellings[0], clarity=clarity),))
    talk.tell(replace(reading, parts=(part,)))
    assert [fact.statement for fact in current_facts(talk.mind.store)] == [statement]
