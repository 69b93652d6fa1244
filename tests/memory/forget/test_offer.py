import pytest

from lumen_memory.forget import plan_for_facts, plan_for_subject, plan_for_words
from lumen_memory.store import current_facts, list_records, put_record
from lumen_mind.privacy.offer import accept_offer, make_offer


def test_one_yes_takes_the_core_and_another_the_rest(life, store, files_holding):
    fact = life.learn(life.say("I live in Porto.", "Lovely."), "live in", "Porto", topic="home")
    for text in ("Porto tickets", "Porto map"):
        put_record(store, "item", {"list": "trip", "text": text})
    offer = make_offer(plan_for_facts(store, [fact]), "en")
    assert offer.reply == (
        "I'd forget where you live. That erases 1 fact, 1 thing you said and 1 reply of mine, for "
        "good. It also comes up in 2 list items, which I'd keep. Shall I?"
    )
    assert current_facts(store) == [fact]
    offer = accept_offer(store, offer.plan, "en")
    assert offer.reply.endswith("It still comes up in 2 list items. Shall I erase it there too?")
    assert not current_facts(store) and len(list_records(store)) == 2
    assert accept_offer(store, offer.plan, "en").plan is None
    assert files_holding("Porto") == []


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", ["Odile", "欧阳晓峰"])
def test_no_reply_repeats_the_secret(life, store, language, name):
    life.learn(f"{name} has shingles.", "has", "shingles", name)
    life.learn(f"I owe {name} 4096.", f"owe {name}", "4096")
    offer = make_offer(plan_for_subject(store, name), language)
    while offer.plan:
        assert not any(secret in offer.reply for secret in (name, "shingles", "4096"))
        offer = accept_offer(store, offer.plan, language)
    assert not current_facts(store)


def test_what_only_a_reminder_mentions_is_asked_about_as_such(store):
    put_record(store, "reminder", {"text": "ring Odile"})
    assert "comes up in 1 reminder" in make_offer(plan_for_words(store, "Odile"), "en").reply
    assert make_offer(plan_for_words(store, "Maud"), "en").plan is None
