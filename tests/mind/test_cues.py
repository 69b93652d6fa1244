import pytest

from lumen_mind.dialogue import Form, cues_of, without_form


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("<verse>Write a {form|haiku} on rain", Form(lines=3)),
        ("<verse>give me {lines|7} lines on fog", Form(lines=7)),
        ("<verse>写一首{lines|六}行诗", Form(lines=6)),
        ("<verse>A poem of {lines|900} lines", Form(lines=20)),
        ("<explain>Explain tides in {sentences|two} sentences", Form(sentences=2)),
        ("<world>Who eats krill? {terse|One word}.", Form(sentences=1, terse=True)),
        ("<chat>I wrote a poem", Form()),
    ],
)
def test_the_form_that_was_asked_for(reading_of, line, form):
    assert cues_of(reading_of(line), "en").form == form


def test_a_sentence_that_only_asks_for_brevity_is_left_out(reading_of):
    assert without_form(reading_of("<world>Who eats krill? {terse|One word}.")) == "Who eats krill?"
