import pytest

from lumen_memory.profile import People, end_fact, merge_people, write_fact
from lumen_memory.store import Claim, add_fact, append, current_facts, history


@pytest.fixture
def told(store):
    def tell(subject, relation, value, statement, topic=None):
        claim = Claim(subject, relation, value, statement, relation if topic is None else topic)
        return add_fact(store, claim, append(store, "talk", None, "user", statement))

    return tell


def statements(store):
    return sorted(fact.statement for fact in current_facts(store))


@pytest.mark.parametrize(
    ("old", "topic", "new", "left"),
    [
        ("home", "home", "Home", ["B"]),
        ("lives in", "", "住在", ["B"]),
        ("gate code", "code", "gate code", ["B"]),
        ("shoe size", "detail", "shoe size", ["B"]),
        ("favourite soup", "favourite", "favourite soup", ["B"]),
        ("gate code", "code", "door code", ["A", "B"]),
        ("former home", "home", "home", ["A", "B"]),
        ("allergy", "allergy", "allergy", ["A", "B"]),
    ],
)
def test_a_value_replaces_the_old_where_there_is_only_one(store, told, old, topic, new, left):
    told("user", old, "A", "A.", topic)
    write_fact(store, "user", new, "B")
    assert [fact.value for fact in current_facts(store)] == left


def test_a_new_home_replaces_all_the_old_but_an_edit_only_its_own(store, told):
    town = told("user", "home", "Ely", "You live in Ely.")
    told("user", "home", "Quay Hill", "You live on Quay Hill.")
    write_fact(store, "user", "home", "York", town)
    assert statements(store) == ["You live in York.", "You live on Quay Hill."]
    home = write_fact(store, "user", "home", "Vigo")
    assert statements(store) == ["Your home is Vigo."] and len(history(store, home)) == 4


def test_a_fact_is_worded_in_the_users_language(store, told):
    told("舅舅", "home", "赣州", "你舅舅住在赣州。")
    assert write_fact(store, "舅舅", "employer", "IBM").statement == "你的舅舅在IBM工作。"


def test_a_new_name_reaches_what_is_said_of_its_bearer(store, told):
    told("May", "birthday", "3 May", "May's birthday is 3 May.")
    told("user", "pet", "May", "You keep May.")
    write_fact(store, "May", "name", "Mae")
    assert {"Mae's birthday is 3 May.", "You keep Mae."} < {*statements(store)}
    assert [being.name for being in People(store).called("Mae")] == ["Mae"]


def test_merged_people_answer_to_both_names_and_can_be_parted(store, told):
    told("son", "name", "Ollie", "Your son is Ollie.")
    told("Oliver", "job", "a vet", "Oliver is a vet.")
    people, before = People(store), statements(store)
    merge_people(store, people.of("son"), people.of("Oliver"))
    (whole,) = people.all()
    assert (whole.subjects, whole.name) == (("son", "Oliver"), "Ollie")
    assert (
        people.called("my son") == people.called("Oliver") == people.named_in("Oliver") == [whole]
    )
    assert "Your son is a vet." in statements(store)
    end_fact(store, current_facts(store)[-1])
    assert len(people.all()) == 2 and statements(store) == before
