import pytest

from lumen_memory.profile import ME
from lumen_memory.store import current_facts

SON = "<tell>My {who1|son} is called {name1|Ollie}."


@pytest.mark.parametrize("words", ["son", "my son", "Ollie", "ollie's", "儿子", "child"])
def test_a_tie_and_a_name_are_one_person(learn, learner, words):
    learn(SON, "<tell>My {who1|aunt} is {age1|71}.")
    (being,) = learner.people.called(words)
    assert being.label("en") == "your son Ollie"


def test_strangers_are_nobody_and_the_user_is_me(learn, learner):
    learn(SON)
    assert learner.people.called("daughter") == learner.people.called("Olive") == []
    assert learner.people.called("me") == [ME]


def test_a_fact_told_by_name_replaces_one_told_by_tie(learn):
    facts = learn(SON, "<tell>My {who1|son} is {age1|6}.", "<tell>{who1|Ollie} is {age1|7} now.")
    assert facts == [("son", "name", "Ollie"), ("son", "age", "7")]


def test_a_name_that_was_known_before_its_tie_is_joined_to_it(learn, learner):
    learn("<tell>{who1|Ollie} is {age1|7}.", SON)
    assert [being.subjects for being in learner.people.all()] == [("son", "Ollie")]


def test_two_of_one_tie_keep_their_own_facts(learn):
    other = "<tell>My other {who1|son} {name1|Theo} is {age1|9}."
    facts = learn(SON, other, "<tell>{who1|Ollie} is {age1|7}.")
    assert {("son", "age", "7"), ("son Theo", "age", "9")} <= set(facts)


def test_a_pronoun_means_whoever_was_last_spoken_of(store, learn):
    learn(SON, "<tell>My {who1|aunt} is {age1|71}.", "<tell>{who1|She} keeps {hobby1|bees}.")
    fact = current_facts(store)[-1]
    assert fact.subject == "aunt" and fact.statement.startswith("Your aunt")


def test_a_pronoun_that_means_nobody_gives_the_user_no_fact(learn):
    assert learn("<tell>{who1|She} keeps {hobby1|bees}.") == [("someone", "hobby", "bees")]


def test_an_owner_that_is_only_a_particle_stops_no_learning(learn):
    assert learn("<tell>猫{who1|的}名字是{name1|团子}", SON)[-1] == ("son", "name", "Ollie")


def test_a_misheard_name_is_put_right(learn, learner):
    learn(SON, "<tell>Sorry, my {who1|son} is {name1:fix|Olly}.")
    assert [being.name for being in learner.people.all()] == ["Olly"]


def test_a_name_is_found_only_as_a_whole_word(learn, learner):
    learn(SON)
    assert learner.people.named_in("Is Ollie's coat here?")
    assert not learner.people.named_in("Are collies clever?")


def test_a_clause_that_opens_with_he_is_not_about_the_user(learn):
    assert learn(SON, "<tell>he lives in {home|Ghent} now")[-1] == ("son", "home", "Ghent")


def test_a_name_is_found_with_its_possessive_however_that_is_typed(learn, learner):
    learn(SON)
    for text in ("when is Ollie's party", "whens ollies party"):
        assert [being.name for being in learner.people.named_in(text)] == ["Ollie"]


def test_a_known_name_in_passing_makes_no_second_person(talk):
    talk.tell("<tell>My {who1|landlord} is called {name1|Osric}.")
    talk.tell("<tell>{did|Had the boiler row} again with {name|Osric}.")
    assert [fact for fact in talk.facts() if fact[1] == "name"] == [("landlord", "name", "Osric")]


def test_a_name_with_no_owner_does_not_rename_the_user(talk):
    talk.tell("<tell>{name|Nell} here.", "<tell>I'm on the tills, <tell>{name|Prue} is in charge.")
    assert ("user", "name", "Nell") in talk.facts()
    talk.tell("<tell>My name is {name|Eleanor}.")
    assert ("user", "name", "Eleanor") in talk.facts()
