from pathlib import Path

import markup
import pytest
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
    blocks = blocks_in(*DATA.glob("pairs/**/*.txt"), *DATA.glob("validation/*-pairs.txt"))
    unheld = [
        (block.told.text, words)
        for block in blocks
        for _, words in block.answered
        if not words or words not in block.told.text
    ]
    assert blocks and unheld == []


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
