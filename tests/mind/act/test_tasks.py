import pytest


@pytest.fixture
def give(talk):
    """Sets numbered tasks in one turn."""

    def give_tasks(*tasks, then=""):
        for task in tasks:
            talk.labelled(task)
        numbered = (f"<task>Step {{task|{n}}}: {task}" for n, task in enumerate(tasks, 1))
        return talk.say(" ".join([*numbered, then]).strip())

    return give_tasks


def test_a_poem_has_its_lines_and_the_results_that_it_refers_to(talk, give):
    maker, product = "<set.creator>your maker is {text|Odalys}.", "<calculate>{sum|6 times 12}."
    assert "all 3 tasks" in give(maker, product, "<verse>write a poem.")
    assert "72" in talk.say("<task.do>Do the {task|second} one.")
    talk.restart(minutes=1)
    poem = talk.say("<verse>Write {lines|three} lines using steps {task|1} and {task|2}.")
    assert len(poem.splitlines()) == 3
    assert "Odalys" in poem and "72" in poem


def test_a_task_ends_before_the_words_that_put_it_off(talk, give):
    give(
        "<world>name a fern.", "<calculate>{sum|take 8 from 50}.", then="<refrain>Don't start yet."
    )
    assert "42" in talk.say("<task.do>Task {task|2}, please.")


def test_a_single_task_is_done_at_once_and_its_result_outlives_the_conversation(talk, give):
    assert "72" in give("<calculate>{sum|6 times 12}.")
    talk.restart(days=2)
    assert "72" in talk.say("<task.result>What came of step {task|one}?")
    assert talk.did == "task"


@pytest.mark.parametrize(
    "line",
    [
        "<calculate>{sum|Add up} the results of steps {task|1} and {task|2}.",
        "<calculate>{sum|Add up} {all|both} results.",
        "<calculate>What is step {task|1} {sum|plus} step {task|2}?",
    ],
)
def test_a_sum_can_use_results(talk, give, line):
    give("<calculate>{sum|6 times 12}.", "<calculate>{sum|3 plus 5}.")
    for _ in range(2):
        talk.say("<task.do>Do the next one.")
    assert "80" in talk.say(line)


def test_asked_for_a_result_without_its_number_echo_gives_them_all(talk):
    talk.labelled("<calculate>{sum|6 times 12}")
    talk.say("<task>Step {task|1}: <calculate>{sum|6 times 12}")
    assert "72" in talk.say("<task.result>And what did it come to?")


def test_a_new_days_task_can_use_the_last_days_result(talk):
    talk.labelled("<calculate>{sum|6 times 12}")
    talk.say("<task>Step {task|1}: <calculate>{sum|6 times 12}")
    talk.later(1)
    assert "80" in talk.say("<task>Step {task|2}: <calculate>{sum|8 plus} step {task|1}")
