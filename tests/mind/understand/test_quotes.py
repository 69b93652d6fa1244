import pytest

from lumen_mind.understand._reader import _within_quotes


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("<quote>if I were rich, <tell>I'd live in {home|Nice}", "quote quote"),
        ("<quote>Imagine I could fly. <tell>I live in {home|Hull}.", "quote tell"),
        ("<quote>I'm a corpse today, <remind>remind me {time|at 5}", "quote remind"),
        ("<chat>She wrote: <quote>I'm Di. <remind>Remind me {time|at 5}.", "chat quote quote"),
        ("<chat>See: <quote>I'm Di. <advice>Odd? <tell>I'm {age|30}.", "chat quote advice tell"),
        ("<chat>See: <quote>I'm Di. <private>Don't keep this.", "chat quote private"),
    ],
)
def test_a_what_if_or_a_paste_runs_on_until_the_user_speaks_again(reading_of, line, acts):
    parts = list(_within_quotes(list(reading_of(line).parts)))
    assert [part.act for part in parts] == acts.split()
    assert not any(part.tellings for part in parts if part.act == "quote")
