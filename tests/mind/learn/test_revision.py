import pytest

from lumen_memory.store import current_facts, select_facts

BETWEEN = ("<chat>Lovely.", "<chat>Thanks.")


def told(*lines):
    return [f"<tell>{line}" for line in lines]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I'm {age|40}.", "I'm {age|41} now."),
        ("My {key|gate code} is {code|9051}.", "My {key|gate code} is {code|2288}."),
        ("I have a {thing|trampoline}.", "I gave the {thing:end|trampoline} away."),
        ("I enjoy {like|skiing}.", "I've come to hate {dislike|skiing}."),
        ("I eat {diet|eggs}.", "I don't eat {diet:end|eggs} any more."),
        ("We move to {home:soon|Vigo} soon.", "I live in {home|Vigo} now."),
        ("My {key|shed} is number {detail|14}.", "Sorry, I meant {same:fix|41}."),
        ("我在{employer|华为}上班。", "我现在在{employer|中兴}上班。"),
    ],
)
def test_news_supersedes_and_leaves_history(store, learn, reading_of, old, new):
    assert len(learn(*told(old, new))) == 1
    (outdated,) = select_facts(store, "not current")
    assert outdated.quote == reading_of(*told(old)).text


@pytest.mark.parametrize(("chance", "left"), [(0.9, ["Vigo"]), (0.01, ["Tartu", "Vigo"])])
def test_the_pair_reader_decides_where_one_value_is_only_usual(learn, learner, chance, left):
    learner.pairs.chance = chance
    facts = learn(*told("I live in {home|Tartu}.", "I have a flat in {home|Vigo}."))
    assert [value for *_, value in facts] == left


@pytest.mark.parametrize(
    "pair",
    [
        ("I live in {home|Tartu}.", "I was born in {origin|Vigo}."),
        ("I live in {home|Tartu}.", "My {who1|uncle} lives in {home1|Vigo}."),
        ("I live in {home|Tartu}.", "We move to {home:soon|Vigo} in May."),
        ("I play the {hobby|oboe}.", "I play {hobby|chess}, not {hobby:wrong|draughts}."),
        ("My {who1|cat} is called {name1|Fig}.", "My other {who1|cat} is called {name1|Plum}."),
        ("I'm a {job|welder}.", "I'm a {trait|Methodist}."),
        ("I drink {like|tea}.", "My {who1|aunt} hates {dislike1|tea}."),
        (
            "My favourite {key|food} is {favourite|pizza}.",
            "My favourite {key|music} is {favourite|jazz}.",
        ),
        ("I {did|ran five miles}.", "I {did|ran five miles} again."),
    ],
)
def test_what_can_both_be_true_both_stays(learn, learner, pair):
    learner.pairs.chance = 1.0
    assert len(learn(*told(*pair))) == 2


def test_a_repeat_adds_nothing(store, learn):
    learn(*told("I live in {home|Tartu}.", "We're based in {home|tartu}."))
    assert len(select_facts(store)) == 1


def test_the_past_goes_into_the_history_of_the_present(learn):
    said = told("I live in {home|Tartu}.", "I used to live in {home:past|Vigo}.")
    assert learn(*said) == [("user", "home", "Tartu")]


def test_an_ending_and_its_successor_in_one_breath_leave_the_successor(learn):
    line = "<tell>I left {employer:end|Velmont} <tell>and joined {employer|Quarn}."
    assert learn("<tell>I work at {employer|Velmont}.", line) == [("user", "employer", "Quarn")]


def test_the_dose_ends_with_its_medicine(learn):
    said = told("I take {medicine|ramipril}, {dose|5 mg}.", "I'm off {medicine:end|ramipril}.")
    assert learn(*said) == [("user", "no longer medicine", "ramipril")]


def test_a_slip_within_a_turn_is_not_filed(learn):
    line = "<tell>my {key|desk} is on floor {detail:wrong|six} uh no wait {detail:fix|nine}"
    assert learn("<tell>I'm {age|40}.", line) == [("user", "age", "40"), ("user", "desk", "nine")]


def test_a_correction_changes_only_the_words_that_were_wrong(store, learn):
    learn(*told("I live on {home|Marlow Road}.", "*{same:fix|Harlow Road}"))
    (fact,) = current_facts(store)
    assert (fact.statement, fact.how) == ("You live on Harlow Road.", "corrected")


def test_a_correction_of_nothing_files_nothing(learn):
    assert learn("<world>Where is the Prado?", "<tell>no, {same:fix|Madrid}") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "My {who1|aunt} keeps {hobby1|goats}.",
            "My {who1|aunt} keeps {hobby1:fix|sheep}, not {hobby1:wrong|goats}.",
        ),
        ("I play the {hobby|oboe}.", "It's the {same:fix|bassoon}, not the {same:wrong|oboe}."),
        ("我学的是{school|法语}。", "我学的是{school:fix|德语}，不是{school:wrong|法语}。"),
    ],
)
def test_a_value_put_right_some_turns_later_is_superseded(store, learn, reading_of, old, new):
    assert len(learn(*told(old), *BETWEEN * 3, *told(new))) == 1
    assert [f.quote for f in select_facts(store, "not current")] == [reading_of(*told(old)).text]


@pytest.mark.parametrize(
    ("correction", "ages"),
    [
        ("Sorry, I'm {age:fix|41}.", {"niece": "9", "user": "41"}),
        ("Sorry, {age:fix|10} years old.", {"niece": "10"}),
    ],
)
def test_a_correction_about_oneself_leaves_anothers_fact_alone(learn, correction, ages):
    facts = learn(*told("My {who1|niece} is {age1|9}.", correction))
    assert {subject: value for subject, _, value in facts} == ages
