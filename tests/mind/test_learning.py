import pytest
from hypothesis import given
from hypothesis import strategies as st
from lumen_mind._language.clauses import clauses
from lumen_mind._language.person import turned
from lumen_mind._language.triples import Setting, read_triple
from lumen_mind._learning.learner import Learner

from lumen_memory._facts import current_facts, select_facts
from lumen_memory._log import append


@pytest.fixture
def learn(store, reader):
    def learn_from(*texts, role="user"):
        parent, learner = None, Learner(store, reader)
        for text in texts:
            parent = append(store, "talk", parent, role, text).id
        while learner.learn_next():
            pass
        return [(fact.subject, fact.relation, fact.value) for fact in current_facts(store)]

    return learn_from


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("We've been living in Tartu for ages.", ("user", "lives in", "Tartu")),
        ("My aunt's husband works at Velmont.", ("aunt's husband", "works for", "Velmont")),
        ("so anyway my gate code is 9051 i keep losing it", ("user", "gate code", "9051")),
        ("I don't eat pork.", ("user", "don't eat", "pork")),
        ("We have a parrot named Fig.", ("parrot", "name", "Fig")),
        ("my desk is on floor six uh no wait nine", ("user", "desk", "on floor nine")),
        ("Damson is my favourite jam.", ("user", "favourite jam", "Damson")),
        ("Gran lives in Tenby.", ("gran", "lives in", "Tenby")),
        ("I got a letter today: my rent is 910.", ("user", "rent", "910")),
        ('Sami wrote: "I live in Oulu." I live in Tartu.', ("user", "lives in", "Tartu")),
        ("I do pilates.", ("user", "do", "pilates")),
        ("我在读大专，方向是护理。", ("user", "方向", "护理")),
        ("我舅舅住在赣州。", ("舅舅", "住在", "赣州")),
        ("我叫祁望", ("user", "名字", "祁望")),
    ],
)
def test_a_remark_gives_its_fact(learn, text, fact):
    assert fact in learn(text)


@pytest.mark.parametrize(
    "text",
    [
        "Evening!",
        "I see, thanks.",
        "Do I own a yacht?",
        "does my sister like opera",
        "If I had a yacht, I would sail to Fiji.",
        "I'm the king of Spain. Just kidding.",
        "Vienna is lovely.",
        "要是我住在月球上，我就养一头鲸。",
        "我有没有哥哥",
        "当司机苦不苦啊",
    ],
)
def test_talk_that_asserts_nothing_gives_no_fact(learn, text):
    assert learn(text) == []


def test_echos_own_words_give_no_fact(learn):
    assert learn("I live in Tartu.", role="assistant") == []


def test_role_play_gives_no_fact_until_it_ends(learn):
    said = ("Let's pretend we're in a castle.", "I live in Camelot.", "Enough pretending.")
    assert learn(*said, "I live in Tartu.") == [("user", "lives in", "Tartu")]


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("I live in Tartu.", "I've moved to Vigo.", "Tartu"),
        ("My gate code is 9051.", "My gate code is 2288.", "9051"),
        ("I have a trampoline.", "I gave the trampoline away.", "a trampoline"),
        ("I enjoy skiing.", "I've come to hate skiing.", "skiing"),
        ("I eat eggs.", "I don't eat eggs any more.", None),
        ("My shed is number 14.", "Sorry, I meant 41.", "number 14"),
        ("我住在赣州。", "我搬到湖州了。", "赣州"),
    ],
)
def test_news_supersedes_and_leaves_history(store, learn, old, new, stale):
    (current,) = learn(old, new)
    (outdated,) = select_facts(store, "not current")
    assert current[2] != stale
    assert outdated.quote == old


@pytest.mark.parametrize(
    "pair",
    [
        ("I live in Tartu.", "I was born in Vigo."),
        ("I love coffee.", "I don't take sugar in my coffee."),
        ("My cat is called Fig.", "My other cat is called Plum."),
        ("I live in Tartu.", "My uncle lives in Vigo."),
        ("My birthday is on 2 May.", "I never remember my uncle's birthday."),
        ("I'm a welder.", "I'm a Methodist."),
        ("My van is blue.", "My van is rusty."),
    ],
)
def test_what_can_both_be_true_both_stays(learn, pair):
    assert len(learn(*pair)) == 2


def test_correcting_echo_changes_no_fact(learn):
    said = ("I live in Tartu.", "Where is the Prado?", "That's wrong, the museum is in Madrid.")
    assert learn(*said) == [("user", "lives in", "Tartu")]


@pytest.mark.parametrize(
    "text", ["Ha" + ", lol" * 200 + " bye", "Name" + " " * 9000 + "Total", "嗯" * 900 + "x"]
)
def test_repetitive_text_is_read_to_its_end(learn, text):
    assert learn(text) == []


def test_a_repeat_adds_nothing(learn):
    assert len(learn("I live in Tartu.", "We're based in Tartu.", "I live in Tartu")) == 1


def test_a_fact_has_its_quote_and_its_dates(store, learn):
    learn("Long day. I resealed the bath yesterday, and my knee is sore.")
    fact = current_facts(store)[0]
    assert fact.quote == "I resealed the bath yesterday"
    assert (str(fact.said_at.date()), fact.held) == ("2027-06-16", "2027-06-15")
    assert fact.statement == "You resealed the bath on 15 June 2027."


@pytest.mark.parametrize(
    ("said", "back"),
    [
        ("I was at my desk at 9 am", "you were at your desk at 9 am"),
        ("我看了《我的团长》", "你看了《我的团长》"),
    ],
)
def test_words_are_turned_around(said, back):
    assert turned(said) == back


PIECES = [*"I my sister 's is not , . ? and no sorry uh called Rex 7 :".split(), "不对", "\n"]
PIECES += [*"我的是，叫猫\ufffc"]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([" ", ""]))
def test_any_text_can_be_read(pieces, glue):
    text = glue.join(pieces)
    for clause in clauses(text):
        assert 0 <= clause.span[0] < clause.span[1] <= len(text)
        assert read_triple(clause.text, Setting("user", "sister")).value


@pytest.mark.parametrize("text", ["and 410 minus 62", "你还来不", 'Sami wrote: "I live in Oulu."'])
def test_sums_bare_questions_and_quoted_letters_give_no_fact(learn, text):
    assert learn(text) == []


def test_a_new_name_in_the_same_tie_supersedes(learn):
    facts = learn("My niece goes to Ashdown.", "My niece now goes to Millbrook.")
    assert [value for _, _, value in facts] == ["Millbrook"]


def test_a_new_value_in_the_same_frame_supersedes(learn):
    facts = learn(
        "Our quiz team meets at the Swan.", "The quiz team meets at the Bell from now on."
    )
    assert ["Bell" in value for _, _, value in facts] == [True]


@pytest.mark.parametrize(
    ("told", "later"),
    [
        ("I teach piano.", "I teach on Mondays instead of Fridays."),
        ("Pizza is my favourite.", "Jazz is my favourite."),
        ("I live in Tartu.", "I got an email from Sami: I've moved to Vigo."),
    ],
)
def test_a_like_remark_retires_nothing(learn, store, told, later):
    learn(told, later)
    assert select_facts(store, "not current") == []


def test_a_correction_changes_only_the_word_that_was_wrong(learn):
    assert learn("I live on Marlow Road.", "*Harlow") == [("user", "lives in", "Harlow Road")]


def test_an_unrelated_remark_after_an_objection_corrects_nothing(learn):
    assert ("user", "keep", "bees") in learn("I keep bees.", "actually hmm, skip this song")


@pytest.mark.parametrize(
    ("told", "later"),
    [
        ("My aunt keeps goats.", "My aunt keeps sheep, not goats."),
        ("I play the oboe.", "I play the bassoon rather than the oboe."),
        ("My niece Ilse is arriving on Friday.", "Ilse is arriving on Sunday, not Friday."),
        ("My aunt is visiting in August.", "Actually my aunt is visiting in October."),
        ("我学的是法语。", "我学的是德语，不是法语。"),
    ],
)
def test_a_value_put_right_some_turns_later_is_superseded(learn, store, told, later):
    learn(told, "Lovely.", "Thanks.", later)
    assert [fact.quote for fact in select_facts(store, "not current")] == [told]


@pytest.mark.parametrize(
    ("told", "later"),
    [
        ("I play the oboe.", "I play chess, not draughts."),
        ("I play the oboe.", "I play the bassoon, not just the oboe."),
        ("I drink tea.", "My aunt drinks coffee, not tea."),
        ("I drink tea.", "Today I drink coffee, not tea."),
        ("I keep goats and hens.", "I keep sheep, not goats."),
        ("I swim on Mondays.", "I run on Tuesdays, not Mondays."),
        ("I swim on Mondays.", "Actually I also swim on Fridays."),
        ("I play the oboe.", "Actually I play chess."),
    ],
)
def test_a_contrast_retires_only_what_it_denies(learn, store, told, later):
    learn(told, "Lovely.", "Thanks.", later)
    assert select_facts(store, "not current") == []
