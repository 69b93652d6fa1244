import pytest

from lumen_memory.search import Phrase, literal_hits
from lumen_memory.store import append


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        ("roz", "Rozalia's frozen peas", ["Roz"]),
        ("siobhan  o", "ﬁne, Siobhán\nO'Neil", ["Siobhán\nO"]),
        ("泉州", "住在泉州市", ["泉州"]),
        ("ada", "我和Ada", ["Ada"]),
        ("(a+", "x (a+b)", ["(a+"]),
        (" ", "anything", []),
    ],
)
def test_a_phrase_is_found_from_the_start_of_a_word(typed, text, found):
    assert [text[start:end] for start, end in Phrase(typed).spans(text)] == found


def test_whole_words_come_before_starts_of_words(store):
    for text in ("Ada is here.", "Adam is not.", "Canada is far."):
        append(store, "talk", None, "user", text)
    assert [hit.text for hit in literal_hits(store, Phrase("ada"), 5)] == [
        "Ada is here.",
        "Adam is not.",
    ]
