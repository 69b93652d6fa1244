"""Figures that the pair reader finds, where the turn reader filed no deed."""

import pytest

from lumen_mind.recall.operands import things_in
from lumen_mind.recall.quotes import around

SPENT = "<ask.total>How much have I spent on {what|the allotment} in all?"
SEEN = "<ask.count>How many {what|lighthouses} have I visited?"


def test_parts_that_gave_no_fact_are_added_up(diary, labels):
    diary.tell("The allotment shed took £120 off me.", 3, "Allotment netting was £15, ouch.")
    labels.pointing += [("allotment", "£120", True), ("allotment", "£15", True)]
    assert diary.ask(SPENT).startswith("That comes to £135")


def test_a_part_that_was_also_filed_counts_once(diary, labels):
    diary.tell("<tell>I {did|bought netting for the allotment} for {amount|£15}")
    labels.pointing += [("allotment", "£15", True)]
    assert diary.ask(SPENT).startswith("That comes to £15")


def test_a_secret_is_no_part_of_a_total(diary, labels):
    diary.tell(
        "Allotment netting was £15.", "<chat>The allotment fine was £90. <secret>Tell nobody."
    )
    labels.pointing += [("allotment", "£90", True), ("allotment", "£15", True)]
    assert diary.ask(SPENT).startswith("That comes to £15")


def test_a_running_total_is_not_counted_as_one_more(diary, labels):
    diary.tell("<tell>I {did|visited lighthouses} in Skye", 9)
    diary.tell("<tell>I've {did|visited lighthouses} all over, {amount|14} so far")
    labels.pointing += [("lighthouses", "14", False)]
    assert diary.ask(SEEN) is None  # the remark itself answers


@pytest.mark.parametrize(
    ("asked", "wanted"),
    [
        ("<ask amount>How much dearer was {what|the ferry} than {what|the coach}?", "is £27:"),
        ("<ask.total>What did {what|the ferry} and {what|the coach} come to?", "to £53:"),
    ],
)
def test_two_amounts_are_compared_or_added(diary, labels, asked, wanted):
    diary.tell("The coach was £13.", "The ferry set me back £40.")
    labels.pointing += [("ferry", "£40", False), ("coach", "£13", False)]
    assert wanted in diary.ask(asked)


def test_nothing_is_compared_with_an_amount_that_was_never_told(diary, labels):
    diary.tell("The coach was £13.")
    labels.pointing += [("ferry", "£13", False), ("coach", "£13", False)]
    assert not diary.ask("<ask amount>How much dearer was {what|the ferry} than {what|the coach}?")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("It is teal. So there.", "It is teal. So there."),
        ("We went on and on about it all. It is teal.", "It is teal."),
        (
            "After all that going on and on, the door is teal, as it was before",
            "…the door is teal…",
        ),
    ],
)
def test_a_long_remark_is_quoted_around_its_answer(text, wanted):
    assert around("teal", text, 28) == wanted


@pytest.mark.parametrize(
    ("asked", "things"),
    [
        ("<ask.count>How many {what|cities} have I {what|visited}?", ["cities visited"]),
        ("<ask.total>Sum {what|pens}, {what|ink} and {what|paper}", ["pens", "ink", "paper"]),
        ("<ask.since>How long have I had {what|my gecko}, {what|Ziggy}?", ["my gecko, Ziggy"]),
        ("<ask.since>How long before {what|the fair} did I {what|move}?", ["the fair", "move"]),
        (
            "<ask.order>First, {what|the hutch} for {what|Bo} or {what|the lead} for {what|Pip}?",
            ["the hutch for Bo", "the lead for Pip"],
        ),
        (
            "<ask amount>How much more was {what|lunch} in {what|Oslo} than in {what|Riga}?",
            ["lunch in Oslo", "Riga"],
        ),
        ("<ask amount>{what|机票}比{what|车票}贵多少？", ["机票", "车票"]),
    ],
)
def test_the_pieces_of_one_thing_are_put_together(reading_of, asked, things):
    assert things_in(reading_of(asked).parts[0]) == things


def test_amounts_that_are_compared_are_of_one_kind(diary, labels):
    diary.tell("The coach was £13.", "The ferry took 3 hours.", "The ferry set me back £40.")
    labels.pointing += [
        ("ferry", "3 hours", False),
        ("ferry", "£40", False),
        ("coach", "£13", False),
    ]
    assert "£27" in diary.ask(
        "<ask amount>How much dearer was {what|the ferry} than {what|the coach}?"
    )


def test_one_amount_for_two_things_counts_once(diary, labels):
    diary.tell("The ferry and the coach were £53 together.")
    labels.pointing += [("ferry", "£53", False), ("coach", "£53", False)]
    assert "to £53:" in diary.ask(
        "<ask.total>What did {what|the ferry} and {what|the coach} come to?"
    )


def test_a_part_needs_the_name_that_was_asked_for(diary, labels):
    diary.tell("Walks in Skye took 9 hours.", 3, "Walks in Mull took 4 hours.")
    labels.pointing += [("Skye", "9 hours", True), ("Skye", "4 hours", True)]
    asked = "<ask.total>How long were my {what|walks in Skye} in all?"
    assert diary.ask(asked).startswith("That comes to 9 hours")


def test_one_days_amount_is_no_running_total(diary, labels):
    diary.tell("<tell>I {did|rowed} {amount|3 miles}", 2)
    diary.tell("<tell>I {did|rowed} {amount|4 miles} {date|this morning}")
    labels.pointing += [("rowed", "4 miles", False)]
    assert diary.ask("<ask.total>How far have I {what|rowed}?").startswith("That comes to 7 miles")
