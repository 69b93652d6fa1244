from datetime import UTC, datetime

from lumen_memory.search import Searcher
from lumen_memory.store import Entry, add_entry
from lumen_mind.dialogue import Cues
from lumen_mind.recall import SnippetFinder
from lumen_mind.reply import Exchange
from lumen_mind.reply.words import words_of


def messages(talk):
    return talk.mind.window.prompt(None)


def script(talk, monkeypatch, text):
    """Has the model write this, whatever it is asked."""
    monkeypatch.setattr(talk.mind.window.model, "reply", lambda *_, **__: (c for c in text))


def test_echos_turns_in_the_prompt_are_only_what_the_model_said(talk):
    talk.tell("<tell>My name is {name|Ravi}.", "<tell>I live in {home|Tartu}.")
    talk.later(1)
    reply = talk.say("<world>Name a bird.")
    assert [each.text for each in messages(talk) if each.role == "assistant"] == [reply]
    assert '"I live in Tartu."' in messages(talk)[0].text


def test_what_code_answered_stays_out_of_sight_but_can_be_asked_for(talk):
    talk.say("What is 6 times 7?")
    talk.say("Remind me to water the ferns at 5 pm.")
    talk.say("<set.name>Your name is {text|Wren}.")
    assert talk.mind.window.exchanges == []
    talk.restart(minutes=1)
    assert talk.mind.window.exchanges == []
    assert "6 times 7" in talk.say("<ask.turn>What was my {which|first} question?")


def test_a_claimed_deed_is_denied_and_stays_out_of_the_window(talk, monkeypatch):
    script(talk, monkeypatch, "Reminder set: bins.")
    assert talk.say("<chat>Nice weather.").startswith("I haven't set or changed anything.")
    talk.restart(minutes=1)
    assert [each.role for each in messages(talk)] == ["system", "user"]


def test_a_reply_of_an_earlier_day_is_not_repeated(talk, monkeypatch):
    script(talk, monkeypatch, stock := "Fine days like this one are made for a long walk.")
    assert talk.say("<chat>Nice weather.") == stock
    talk.later(1)
    assert talk.say("<chat>Still sunny.") == "I see."


def test_a_question_that_is_asked_anew_gets_the_same_answer(talk, monkeypatch):
    script(talk, monkeypatch, answer := "Water boils at about a hundred degrees at sea level.")
    assert [talk.say("How hot is boiling water?") for _ in range(2)] == [answer, answer]
    assert len(talk.mind.window.exchanges) == 1


def test_the_real_model_does_not_open_twice_alike(talk):
    first, second = (words_of(talk.say("Hello.")) for _ in range(2))
    assert [word.text for word in first[:2]] != [word.text for word in second[:2]]


def test_words_that_got_no_reply_open_the_next_message(talk):
    window = talk.mind.window
    window.add(Exchange("The gutter is blocked."))
    assert window.prompt(Exchange("Again."))[1].text == "The gutter is blocked.\nAgain."


def test_an_idea_for_food_comes_with_the_allergy(talk):
    talk.tell("<tell>I'm allergic to {allergy|peanuts}.")
    talk.later(1)
    mind = talk.mind
    finder = SnippetFinder(
        mind.store, Searcher(mind.store, mind.embedder), mind.embedder.vector, lambda *_: True
    )
    (snippet,) = finder.find("Ideas for tonight?", Cues(advice=True, food=True), len, ())
    assert snippet.quote == '"I\'m allergic to peanuts."'


def test_a_terse_answer_is_read_off_imported_talk_the_same_way_each_time(talk):
    at, text = datetime(2027, 5, 10, tzinfo=UTC), "I grow quinces behind the mill."
    add_entry(talk.mind.store, Entry("r", None, "tea", "turn", "user", text, at, "Ruth"))
    talk.rest()
    question = "What does Ruth grow? Answer in a few words."
    assert "quince" in (answer := talk.say(question, aside=True)).lower()
    assert talk.say(question, aside=True) == answer


def test_small_talk_recalls_no_other_small_talk(talk):
    talk.tell("我叫林晓", "早上好", "猫今天把杯子推下桌了")
    talk.later(1)
    talk.say("唉，今天好累")
    assert talk.trace.answer.snippets == []
