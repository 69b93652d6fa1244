from datetime import datetime

import pytest

from lumen_memory.store import list_cards, update_card
from lumen_mind.dialogue import Conversation, Turn
from lumen_mind.recall import recap
from lumen_mind.recall.amounts import amounts_in, totals, units_in
from lumen_mind.tools.greeting import greet

RUNS = (
    "<tell>{did|went for a run} before work, {amount|4k}, and it poured",
    2,
    "<tell>I {did|ran} {amount|2.5k} {date|yesterday}",
    "<tell>I {did|baked a pie}",
    20,
    "<tell>{did|ran} {amount|7k} {date|this morning}!",
    3,
)


@pytest.mark.parametrize(
    ("amounts", "question", "total"),
    [
        ("5k; 3 km; 500 metres", "", "8.5k"),
        ("three miles; 1.609344 km", "in miles", "4 miles"),
        ("an hour; half an hour; 30 minutes", "", "2 hours"),
        ("an hour and a half; 2 hours", "how many minutes", "210 minutes"),
        ("$1,200; 4.50; twenty bucks", "", "$1224.50"),
        ("£2k; ninety quid", "", "£2090"),
        ("£5; £6; €7", "", "£11 €7"),
        ("269块; 七百二", "", "989块"),
        ("两个小时; 一个半小时; 半小时", "", "4个小时"),
        ("12 pages; 1 page", "", "13 pages"),
        ("on the 3rd at 10:30", "", ""),
    ],
)
def test_amounts_add_up_within_their_kind(amounts, question, total):
    now = datetime(2027, 6, 16).astimezone()
    assert " ".join(map(str, totals(amounts_in(amounts), units_in(question, now)))) == total


def test_runs_are_listed_counted_and_summed(diary):
    diary.tell(*RUNS)
    runs = "went for a run (4k, 16 June 2027), ran (2.5k, 17 June 2027) and ran (7k, 8 July 2027)."
    assert diary.ask("<ask.list>list my {what|runs}") == f"You've told me of 3: {runs}"
    assert diary.ask("<ask.count>how many {what|runs} have I done") == f"I count 3: {runs}"
    assert diary.ask("<ask.total>And in total?") == f"That comes to 13.5k: {runs}"
    assert "6.5k:" in diary.ask("<ask.total>and {time|in June}?")
    assert "count 2:" in diary.ask("<ask.count>how many {what|runs} {time|since 17 June}")
    assert "pie" in diary.ask("<ask.list>what did I do {time|on 18 June}")


def test_with_nothing_to_go_on_the_ordinary_answer_runs(diary):
    diary.tell(*RUNS, "<tell>I {plan|plan to swim} {date|on Friday}")
    for question in (
        "<ask.count>how often have I {what|swum}",
        "<ask.count>how many {what|runs} has my sister done",
        "<ask.count>how many {what|runs} {time|in March}",
        "<ask.total>what did the {what|pie} cost in all",
        "<ask.since>how long since {what|my wedding}",
        "<ask.order>was {what|the pie} before {what|my wedding}",
    ):
        assert diary.ask(question) is None, question


def test_one_happening_mentioned_twice_counts_once(diary):
    diary.tell("<tell>I {did|went for a swim}", "<tell>{did|swam} {amount|800 metres} {date|today}")
    diary.tell("<tell>I {did|swam} {amount|200 metres} too", 1)
    diary.tell("<tell>{date|Yesterday} I {did|swam} {amount|800 metres}", "<tell>I {did|swam}")
    assert diary.ask("<ask.count>how many times did I {what|swim}").startswith("I count 3:")
    total = diary.ask("<ask.total>how far did I {what|swim}")
    assert total.startswith("That comes to 1000 metres") and "leaving out 1" in total


def test_a_count_takes_in_the_numbers_that_were_told(diary):
    diary.tell("<tell>I {did|caught} {amount|four trout}", 1, "<tell>I {did|caught a trout}")
    diary.tell("<tell>I've {did|been to the opera} {amount|twice}", 1)
    assert "count 5:" in diary.ask("<ask.count>how many {what|trout} have I caught")
    assert "count 2:" in diary.ask("<ask.count>how many times have I {what|been to the opera}")


def test_a_corrected_amount_and_other_peoples_deeds(diary):
    diary.tell("<tell>I {did|cycled} {amount|30 miles}", "<tell>sorry, {amount:fix|13 miles}", 1)
    diary.tell("<tell>my {who1|brother} {did1|cycled} {amount1|50 miles}")
    diary.tell("<tell>I {did|cycled} {amount|2 miles}")
    assert "to 15 miles:" in diary.ask("<ask.total>how far have I {what|cycled}")
    assert "to 50 miles:" in diary.ask("<ask.total>how far has my brother {what|cycled}")


def test_a_slip_of_the_reader_spoils_no_total(diary, labels):
    labels.pointing.append(("rowed", "3 km", True))
    diary.tell("<tell>I {did|rowed} {amount|4 km}", 1, "<chat>rowed again tonight, 3 km", 1)
    diary.tell(
        "<chat>I hope to row 10 km", "<tell>We {did|went} to {did|Oban} for {amount|£}{amount|89}"
    )
    assert "to 7 km:" in diary.ask("<ask.total>how far have {what|I} {what|rowed}")
    assert diary.ask("<ask.list>list the times I {what|went} to {what|Oban}") == (
        "You've told me of just one: went to Oban (£89, 18 June 2027)."
    )


def test_with_the_real_readers(read_diary):
    read_diary.tell("I ran 4 km yesterday.", 2, "I ran 6 km today.", "I bought a tent for $89.", 9)
    assert "10 km" in read_diary.ask("How far have I run in total?")
    assert "count 2:" in read_diary.ask("How many times have I run?")
    assert "9 days" in read_diary.ask("How long since I bought the tent?")


def test_in_chinese(diary):
    diary.tell(
        "<tell>{date|周一}{did|跑了}{amount|4公里}，<tell>{date|昨天}{did|跑了}{amount|六公里}",
        "<tell>{date|三月五号}{did|搬了家}",
        "<tell>{date|下周一}{event|考科目二}",
    )
    assert diary.ask("<ask.total>我一共{what|跑了}多少") == (
        "一共10公里：跑了（4公里，2027年6月14日）和跑了（六公里，2027年6月15日）。"
    )
    assert "是2：" in diary.ask("<ask.count>我{time|这周}{what|跑步}几次了")
    assert diary.ask("<ask.since>离{what|科目二}还有几天").startswith("还有5天：")
    assert diary.ask("<ask.order>先{what|考科目二}还是先{what|搬家}").startswith("先是搬家")


def test_since_until_between_and_order(diary):
    diary.tell(
        "<tell>I {did|had the scan} {date|on 5 May}",
        "<tell>my {event|viva} is {date|on 30 June}",
        "<chat>The hail on 19 May was something else.",
        "<tell>I {did|painted the shed} {date|in May}",
    )
    assert diary.ask("<ask.since>how long since {what|the scan}") == (
        "It's been 42 days: had the scan (5 May 2027)."
    )
    assert diary.ask("<ask.since>how many weeks to {what|my viva}").startswith("2 weeks to go")
    assert diary.ask("<ask.since>days from {what|the hail} to {what|my scan}?") == (
        "14 days, from your scan (5 May 2027) to the hail (19 May 2027)."
    )
    assert diary.ask("<ask.order>which was first, {what|the hail} or {what|the scan}") == (
        "First the scan (5 May 2027), then the hail (19 May 2027)."
    )
    assert "can't tell" in diary.ask("<ask.order>{what|the shed} or {what|the scan} first?")
    diary.tell("<tell>the {event|gala} is {date|on 1 July}", "<tell>no, {date:fix|on 2 July}")
    assert diary.ask("<ask.since>how long until {what|the gala}").startswith("16 days to go")


def test_a_happening_takes_its_own_narrowest_date(diary):
    diary.tell(
        "<tell>I got {status|married} {date|on 2 March}. <chat>What a year it is. "
        "<tell>I {did|sold the boat} {date|last month}, {date|on 6 May}."
    )
    assert "41 days" in diary.ask("<ask.since>how long since I {what|sold the boat}")


def test_the_day_of_telling_is_not_passed_off_as_the_day_it_began(diary):
    diary.tell("<chat>I have been married for ten years.", "<tell>I {did|climbed Etna}", 3)
    assert diary.ask("<ask.since>how long have I been {what|married}") is None
    assert "since you told me" in diary.ask("<ask.since>how long since I {what|climbed Etna}")


def test_a_secret_is_given_only_when_asked_for(diary):
    diary.tell("<secret>Keep it quiet: <tell>I {did|bought a ring}", "<tell>I {did|got a hat}")
    assert "ring" not in diary.ask("<ask.list>what did I do {time|today}")
    assert "ring" not in str(diary.ask("<ask.list>list my {what|jewellery purchases}"))
    assert "ring" not in str(diary.ask("<ask.list>what have I {what|bought}"))
    assert "ring" in diary.ask("<ask.count>how many {what|rings} have I got")


def test_the_greeting_asks_only_after_real_plans_and_events(diary):
    diary.tell(
        "<tell>my {event|viva} is {date|tomorrow}",
        "<secret>Tell nobody: <tell>I have an {event|interview} {date|tomorrow}",
        "<tell>I start {medicine|statins} tomorrow",
        "<tell>we {plan|go to Crete} {date|next week}",
        "<tell>the {event|fete} is {date|tomorrow}",
        "<tell>sorry, {date:fix|on 9 July}",
        "<tell>the {event|regatta} is {date|tomorrow}",
        "<tell>the {event:end|regatta} is off",
        2,
    )
    assert greet(diary.store, "en") == (
        "Good morning. You told me “my viva is tomorrow” How did it go?"
    )
    diary.tell(4)
    assert greet(diary.store, "en") == "Good morning."


def test_a_recap_is_a_few_sentences_that_mattered_and_no_secret(diary, labels):
    diary.tell(
        "<chat>ugh what a grey old morning",
        "<tell>i {did|passed my driving test}",
        "<secret>Tell nobody: <tell>I {did|bought a ring}",
        "<tell>My {event|viva} is {date|on Friday}. <chat>Lovely toast, this.",
        1,
    )
    update_card(diary.store, "talk")
    made = [
        card
        for level in ("conversation", "week", "month")
        for card in list_cards(diary.store, level)
    ]
    assert len(made) == 3 and not any("ring" in card.text.split() for card in made)
    for line in ("<ask.recap>what did we talk about {time|yesterday}", "<ask.recap>and last time?"):
        reading = labels.add(line)
        turn = Turn(reading, "en", diary.store.clock.now())
        assert recap(reading.parts[0], turn, diary.store, Conversation(diary.store)).say == (
            'On 16 June 2027 you said "I passed my driving test. My viva is on Friday."'
        )


def test_the_time_since_someone_elses_event_is_counted_from_theirs(diary):
    diary.tell("<tell>My {who1|son} {did1|had a scan} {date1|on 1 May}")
    diary.tell("<tell>I {did|had a scan} {date|on 1 June}")
    assert "46 days" in diary.ask("<ask.since>how long since my {who|son} had the {what|scan}")


def test_a_total_needs_no_marked_thing(diary):
    diary.tell("<tell>I {did|cycled} {amount|30 miles}", 1, "<tell>I {did|cycled} {amount|2 miles}")
    assert "to 32 miles:" in diary.ask("<ask.total>how much have I cycled")
