import tomllib
from pathlib import Path

import markup
import pytest
import scenarios
from remarks import blocks_in

DATA = Path(markup.__file__).with_name("data")


def test_every_labelled_turn_parses():
    files, faults = [*DATA.glob("turns/**/*.txt"), *DATA.glob("validation/*-turns.txt")], []
    for file in files:
        for number, line in markup.lines_of(file):
            try:
                markup.parse(line)
            except ValueError as error:
                faults.append(f"{file.name}:{number}: {error}")
    assert files and faults == []


def test_every_pair_parses_and_holds_its_answers():
    blocks = blocks_in(*DATA.glob("pairs/**/*.txt"), *DATA.glob("validation/*-lives.txt"))
    unheld = [
        (block.told.text, words)
        for block in blocks
        for _, words in (*block.answered, *block.in_part)
        if not words or words not in block.told.text
    ]
    assert blocks and unheld == []


def test_nothing_that_a_scenario_says_is_trained_on():
    def letters(text):
        return "".join(filter(str.isalnum, text.lower()))

    files = Path(scenarios.__file__).with_suffix("").glob("*.toml")
    played = [each for file in files for each in tomllib.loads(file.read_text("utf-8"))["scenario"]]
    said = {letters(step.get("say", "")) for each in played for step in each["steps"]}
    lines = (line for file in DATA.glob("turns/*/*.txt") for _, line in markup.lines_of(file))
    trained = [markup.parse(line).text for line in lines]
    for block in blocks_in(*DATA.glob("pairs/*/*.txt")):
        trained += [block.told.text, *dict(block.answered), *block.unanswered, *block.idle]
    # Everyone says "good morning" and "thank you".
    longer = [text for text in trained if len(text.split()) > 2 or len(text.encode()) > 24]
    assert [text for text in longer if letters(text) in said - {""}] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("no act", "starts with an act"),
        ("<sing>la", "'sing' is no label"),
        ("<chat>in {home|Ely}", "'home' is no label"),
        ("<tell>is {age1|7}", "has no who1"),
        ("<tell>in {home|Ely", "malformed"),
    ],
)
def test_a_bad_line_is_refused_with_its_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        markup.parse(line)
