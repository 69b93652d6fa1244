import pytest

from lumen_memory.store import Claim, add_fact, append


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("<clock>time?", "It is 10:00 am."),
        ("<clock>{place|东京}几点了", "东京现在是6月16日星期三晚上6:00。"),
        ("<clock>time in {place|Narnia}", "I don't know the time zone of Narnia"),
        ("<date>what is {time|a week on Friday}", "That is Friday 25 June 2027."),
        ("<days>days until {time|1 July}", "15 days until Thursday 1 July."),
        ("<days>days since {time|1 June}", "15 days since Tuesday 1 June."),
        ("<days>from {time|1 March} to {time|1 December}", "275 days from"),
        ("<calculate>{sum|3 crates times 4}", "“crates”"),
        ("<cannot>book me a taxi", "I can't do that"),
        ("<clock.set>it is {time|ten past four in the afternoon}", "My clock says 16:10"),
        ("<clock.set>今天是{time|7月3日}", "7月3日"),
    ],
)
def test_code_answers(desk, line, words):
    assert words in desk.say(line)


def test_a_sum_goes_on_from_the_last(desk):
    first = desk.handle("<calculate>what is {sum|12 times 4}")
    assert (first.did, first.cue, first.keywords) == ("calculate", "sum", ["48"])
    assert desk.say("<calculate>and {sum|a third of that}").endswith("is 16.")


def test_the_first_turn_of_a_day_gets_one_greeting(desk):
    assert desk.toolbox.greeting("en") is None
    for words, relation, held in (
        ("My viva is tomorrow.", "event", "2027-06-17"),
        ("Ines was born on 18 June 1990.", "birthday", None),
    ):
        entry = append(desk.store, "talk", None, "user", words)
        claim = Claim("user", relation, words, words, relation, held)
        add_fact(desk.store, claim, entry, (0, len(words)))
    desk.say("<event>add {title|piano tuner} {time|on Friday at 2pm}")
    desk.start("2027-06-18T08:00")
    greeting = desk.toolbox.greeting("en").text
    for part in ("Good morning.", "piano tuner, today at 2:00 pm", "Ines", "How did it go?"):
        assert part in greeting
    assert desk.toolbox.greeting("en") is None
    desk.start("2027-06-19T19:00")
    assert desk.toolbox.greeting("zh").text == "晚上好。"
    desk.say("<greeting.off>no more greetings")
    desk.start("2027-06-20T08:00")
    assert desk.toolbox.greeting("en") is None
