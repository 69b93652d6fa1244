from dataclasses import replace
from datetime import UTC, datetime

import pytest

from lumen_common import never
from lumen_memory.store import Entry, add_entry
from lumen_mind.dialogue import Piece, Snippet
from lumen_mind.reply.drafts import Draft, DraftSnippets

RUTH = [
    "I grow quinces on the slope behind the mill.",
    "My quinces go into a jelly every autumn.",
    "I row on the estuary with my niece.",
    "The estuary froze over in the hard winter.",
]


def snippets(*names):
    """The best first, and each half as likely as the one before."""
    return [
        Snippet(f"{name} " * 30, kind="turn", ref=name, chance=0.5**rank)
        for rank, name in enumerate(names, 1)
    ]


def refs(shown):
    return "".join(snippet.ref for snippet in shown)


def read(drafts, names):
    return [refs(shown) for shown in drafts.steps(snippets(*names))]


def hear_ruth(talk):
    at = datetime(2027, 5, 1, tzinfo=UTC)
    for number, text in enumerate(RUTH):
        add_entry(
            talk.mind.store, Entry(f"r{number}", None, "tea", "turn", "user", text, at, "Ruth")
        )
    talk.rest()


def test_a_snippet_that_was_read_keeps_its_place():
    drafts = DraftSnippets(lambda text: len(text.split()))
    assert read(drafts, "ab") == ["a", "ba"]
    assert read(drafts, "cb") == ["cba"]
    assert refs(drafts.settle(snippets(*"dbc"))) == "dcba"


@pytest.mark.parametrize(
    ("drafted", "sent", "shown"),
    [
        ("abc", "abcxy", "cba"),  # the answer is most likely in what was read
        ("abc", "xabcyz", "xcba"),  # a new best snippet, and the rest are unlikely
        ("a", "axyz", "xa"),  # lesser snippets, until the rest are unlikely to hold it
    ],
)
def test_what_is_added_at_enter(drafted, sent, shown):
    drafts = DraftSnippets(lambda text: len(text.split()))
    read(drafts, drafted)
    assert refs(drafts.settle(snippets(*sent))) == shown


@pytest.mark.parametrize(
    ("ending", "dated"), [("quinces in May 2027?", False), ("quinces, and in which year?", True)]
)
def test_a_date_in_the_last_words_has_snippets_read_again_only_if_it_is_asked(talk, ending, dated):
    hear_ruth(talk)
    talk.mind.read_ahead("What does Ruth make from her quinces", never)
    talk.say(f"<ask{'.since' * dated}>What does Ruth make from her {ending}")
    assert ("2027): My quinces go into a jelly" in talk.trace.prompt) == dated


def test_of_a_turn_that_was_read_only_the_new_sentences_are_added():
    pieces = tuple(Piece(text, 0.4, text) for text in ("I row.", "I weave."))
    whole = Snippet("", kind="turn", ref="r", lead="Ruth: ", sentences=pieces).cut_to(pieces)
    drafts = DraftSnippets(len)
    list(drafts.steps([whole.cut_to(pieces[:1])]))
    assert [snippet.text for snippet in drafts.settle([whole])] == [
        "Ruth: I weave.",
        "Ruth: I row.",
    ]


def test_the_best_snippet_is_always_waited_for():
    drafts = DraftSnippets(lambda text: len(text.split()))
    read(drafts, "a")
    unsure = [replace(snippet, chance=0.1) for snippet in snippets(*"xa")]
    assert refs(drafts.settle(unsure)) == "xa"


def test_unlikely_snippets_wait_for_a_pause_in_the_typing():
    drafts, wanted = DraftSnippets(lambda text: len(text.split())), snippets(*"abcdef")
    assert refs(list(drafts.steps(wanted, hurried=True))[-1]) == "dcba"
    assert refs(list(drafts.steps(wanted))[-1]) == "fedcba"


def test_the_best_snippet_is_read_while_typing_however_unsure():
    unsure = [replace(snippet, chance=0.01) for snippet in snippets(*"ab")]
    assert [refs(shown) for shown in DraftSnippets(len).steps(unsure, hurried=True)] == ["a"]


def test_keys_that_come_together_are_still_typing():
    assert Draft("wh", typed=True).grown_to("where is my ox").query == "where is my"


def test_only_a_typed_draft_can_end_in_the_start_of_a_word():
    assert Draft("where is my").grown_to("where is my ox").query == "where is my"
    assert Draft("where").grown_to("where is my ox").query == "where is my ox"


def test_snippets_for_an_abandoned_draft_are_not_shown():
    drafts = DraftSnippets(lambda text: len(text.split()))
    read(drafts, "ab")
    assert drafts.settle(snippets(*"xy")) == snippets(*"xy")


def test_snippets_for_deleted_words_are_dropped():
    drafts = DraftSnippets(lambda text: len(text.split()))
    read(drafts, "abc")
    drafts.keep_only(snippets(*"ax"))
    assert refs(drafts.shown([])) == "a"


def test_stale_snippets_make_room_for_wanted_ones():
    drafts = DraftSnippets(lambda text: 100)
    read(drafts, "abc")
    assert read(drafts, "axy")[-1] == "yxa"


def test_a_typed_question_is_all_read_by_the_time_it_is_sent(talk):
    hear_ruth(talk)
    question = "What does Ruth make from her quinces?"
    for length in range(2, len(question) + 2, 2):
        talk.mind.read_ahead(question[:length], never)
    talk.say(question)
    assert talk.trace.tokens_read == 1
    assert "jelly" in talk.trace.prompt


def test_what_is_left_to_learn_is_learned_at_the_first_key_and_not_at_enter(talk, files_holding):
    at = datetime(2027, 5, 1, tzinfo=UTC)
    add_entry(talk.mind.store, Entry("synced", None, "tea", "turn", "user", "I live in Ely.", at))
    talk.mind.read_ahead("Any zither shops", never)
    assert talk.mind.store.value("select value from facts") == "Ely"
    assert files_holding("zither") == []


def test_snippets_leave_the_window_but_a_follow_up_gets_them_back(talk):
    hear_ruth(talk)
    talk.say("What does Ruth make from her quinces?")
    window = talk.mind.window
    assert "slope behind" not in window.model.render(window.prompt(None)).partition("quinces?")[0]
    talk.say("<world>How often is that?")
    assert "every autumn" in talk.trace.prompt


def test_an_earlier_request_is_no_snippet(talk):
    talk.tell("<world>Tell me something about otters.")
    talk.later(1)
    talk.say("<world>Why do people study otters?")
    assert talk.trace.answer.snippets == []


def test_a_restart_does_not_read_the_opening_again_and_forgetting_erases_it(talk, home):
    talk.tell("<tell>I live in {home|Tartu}.")
    talk.restart(days=1)
    cold = talk.mind.window.model.tokens_read
    talk.restart(minutes=1)
    assert talk.mind.window.model.tokens_read < cold / 2
    talk.say("<forget home>Forget {what|where I live}.")
    talk.say("<yes>yes")
    assert list(home.glob("cache/*")) == []
