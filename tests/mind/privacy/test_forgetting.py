from datetime import timedelta

import pytest

from lumen_memory.calendars import pending
from lumen_mind.dialogue import Forgot

OBOE = "<tell>I play the {hobby|oboe}."
GATE = "<tell>My {key|gate code} is {code|905133}."
FORGET_OBOE = "<forget>Forget the {what|oboe}."
FORGET_THAT = "<forget.last>Forget that."


def is_untouched(talk):
    return not talk.mind.store.query("select * from tombstones")


@pytest.mark.parametrize(
    ("told", "wish", "secret"),
    [
        (GATE, "<forget code>Forget my {what|gate code}.", "905133"),
        (GATE, "<forget code>Forget my {what|gate code 905133}.", "905133"),
        (GATE, "<forget>Forget {what|905133}.", "905133"),
        (
            GATE,
            "<forget code>I shouldn't have told you my {what|gate code}, <forget.last>forget it.",
            "905133",
        ),
        (GATE, "<forget code>Forget my {what|gate code}, <chat>it's no use now.", "905133"),
        (
            "<tell>I am {health|on dialysis}.",
            "<forget>Forget that {what|I am on dialysis}.",
            "dialysis",
        ),
        ("<chat>The quarrel with Osric was ugly.", "<forget>Wipe the {what|quarrel}.", "quarrel"),
        (
            "<tell>My {who1|lodger} is called {name1|Osric}.",
            "<forget>Get rid of what I said about {who|Osric}.",
            "Osric",
        ),
        (
            "<tell>我的{key|门禁密码}是{code|905133}。",
            "<forget>{what|门禁密码}你就忘了吧",
            "905133",
        ),
        ("<tell>我{did|欠祁望两百块}。", "<forget>删掉有关{who|祁望}的信息。", "祁望"),
    ],
)
def test_a_wish_erases_its_target_and_is_never_logged(talk, files_holding, told, wish, secret):
    talk.tell(told, OBOE)
    talk.later(1)
    talk.say(wish)
    assert talk.did == "forget" and is_untouched(talk)
    talk.agree()
    assert Forgot() in talk.events
    assert files_holding(secret) == files_holding(talk.labelled(wish)) == []
    assert talk.values() == ["oboe"]


def test_the_real_reader_finds_a_plain_wish(talk, files_holding):
    talk.tell(GATE, OBOE)
    assert talk.say("Forget my gate code.").endswith("Shall I?")
    assert talk.say("yes") == "Done. I've forgotten it."
    assert files_holding("905133") == files_holding("Forget my") == []


@pytest.mark.parametrize(
    "lines",
    [
        [
            "忘了浇花。",
            "I forget where I put things.",
            "Forget Oslo, Bergen is wetter.",
            "Forget it.",
        ],
        [
            "<forget>忘了{what|浇花}。",
            "<forget.last>The vet said to scrub it.",
            "<forget.all>Ah, forget it all.",
        ],
    ],
    ids=["as read", "misread"],
)
def test_talk_of_forgetting_erases_nothing_however_it_is_read(talk, lines):
    talk.tell(OBOE, "<tell>I was born in {origin|Oslo}.")
    talk.say("<remind>{time|每天晚上八点}提醒我{title|浇花}。")
    for line in lines:
        talk.say(line)
    assert is_untouched(talk)
    assert {"oboe", "Oslo"} <= set(talk.values()) and len(pending(talk.mind.store)) == 1


@pytest.mark.parametrize(
    ("answer", "confidence"),
    [
        ("<no>no", 1),
        ("<yes>yes <chat>but wait a moment", 1),
        ("<yes>mm", 0.5),
        ("<calculate>What is {sum|2 plus 2}?", 1),
        ("/help", 1),
    ],
)
def test_only_a_plain_yes_in_the_next_turn_erases(talk, answer, confidence):
    talk.tell(OBOE)
    talk.say("<forget.all>Forget everything.")
    talk.say(answer, confidence)
    talk.agree()
    assert is_untouched(talk)


def test_a_yes_after_a_reminder_rang_or_in_an_aside_erases_nothing(talk):
    talk.tell(OBOE)
    talk.say("<remind>Remind me {time|at 11 am} to {title|stir the jam}.")
    talk.say(FORGET_OBOE)
    talk.say("<yes>yes", aside=True)
    talk.mind.store.clock.set_time(pending(talk.mind.store)[0].due + timedelta(minutes=1))
    assert talk.mind.due()
    talk.agree()
    assert is_untouched(talk)


def test_everything_can_be_forgotten(talk, files_holding):
    talk.tell(OBOE, GATE)
    assert talk.say("<chat>we are starting over, <forget.all>wipe everything").endswith("Shall I?")
    talk.agree()
    assert files_holding("oboe") == files_holding("starting over") == []


def test_forgetting_the_last_turn_spares_facts_that_share_its_date(talk):
    talk.tell("<tell>I {did|resealed the bath} yesterday.")
    talk.say("<remember>Remember that my {event|hearing} is in {date|June}.")
    talk.say(FORGET_THAT)
    assert talk.agree().startswith("Done")
    assert talk.values() == ["resealed the bath"]


def test_that_means_what_echo_has_just_recalled(talk, files_holding):
    talk.tell(GATE, OBOE)
    talk.say("<ask code>What is my gate code?")
    talk.say(FORGET_THAT)
    talk.agree()
    assert (files_holding("905133"), talk.values()) == ([], ["oboe"])


def test_that_never_means_a_turn_before_an_unlogged_one(talk, files_holding):
    talk.say("<remember>Remember that I play the {hobby|oboe}.")
    talk.say("<private>Between us, <chat>Quasimodo is leaving town.")
    assert "erased nothing" in talk.say(FORGET_THAT)
    assert (talk.values(), files_holding("Quasimodo")) == (["oboe"], [])


@pytest.mark.parametrize("answer", ["<yes>yes", "<no>no"])
def test_what_is_told_and_taken_back_in_one_turn_is_not_kept(talk, files_holding, answer):
    talk.say("<remember>Remember that I play the {hobby|oboe}.")
    talk.say(f"{GATE} <forget.last>No, forget I said that.")
    talk.say(answer)
    assert (talk.values(), files_holding("905133")) == (["oboe"], [])


def test_what_is_told_again_and_taken_back_is_erased(talk, files_holding):
    talk.tell(GATE, OBOE)
    talk.say(f"{GATE} <forget.last>Forget that.")
    talk.agree()
    assert (talk.values(), files_holding("905133")) == (["oboe"], [])


def test_one_fact_of_a_sentence_is_forgotten_with_the_replies_that_held_it(talk, files_holding):
    talk.tell("<tell>I work at {employer|Velmont} <tell>and I play the {hobby|oboe}.")
    assert "Velmont" in talk.say("<ask employer>Where do I work?")
    talk.later(1)
    offer = talk.say("<forget employer>Please forget {what|where I work}.")
    assert offer.startswith("I'd forget where you work.")
    assert talk.agree() == "Done. I've forgotten it."
    assert files_holding("Velmont") == files_holding("Please forget") == []
    assert talk.values() == ["oboe"]


def test_all_about_a_person_goes_after_a_yes_and_stays_after_a_no(talk, files_holding):
    uncle = (
        "<tell>My {who1|uncle} lives in {home1|Vigo}.",
        "<tell>{who1|He} keeps {hobby1|wasps}.",
    )
    talk.tell(*uncle, OBOE)
    talk.say(wish := "<forget>Forget everything about my {who|uncle}.")
    assert "kept" in talk.refuse()
    assert len(talk.facts()) == 3
    talk.say(wish)
    talk.agree()
    assert files_holding("Vigo") == files_holding("wasps") == []
    assert talk.values() == ["oboe"]


def test_a_turn_that_was_not_yet_learned_is_forgotten_for_good(talk, files_holding):
    for number in range(20):
        talk.mind.conversation.log("user", talk.labelled(f"<chat>Page {number}."))
    talk.mind.conversation.log("user", talk.labelled(GATE))
    talk.say("<forget code>Forget my {what|gate code}.")
    talk.agree()
    talk.later(1)
    assert (talk.values(), files_holding("905133")) == ([], [])


def test_nothing_in_ram_outlives_forgetting(talk):
    talk.say("I play the oboe.")
    talk.tell("<tell>My {who1|tutor} plays the {hobby1|oboe}.")
    talk.say("<ask hobby>What do I play?")
    talk.say("<calculate>What is {sum|2 plus 2}?")
    talk.say("<forget.all>Forget everything.")
    talk.agree()
    mind = talk.mind
    assert mind.window.exchanges == mind.learner.people.all() == []
    assert "oboe" not in f"{mind.session} {mind.window.opening} {talk.say('/why')}"
    assert mind.reader._cached.cache_info().currsize == 0
    assert mind.embedder.vector.cache_info().currsize == 0


def test_forgetting_leaves_the_model_no_blank_replies_to_copy(talk):
    talk.say("<remember>Remember that I play the {hobby|oboe}. <tell>I live in {home|Tartu}.")
    talk.say("<ask hobby>What do I play?")
    talk.say(FORGET_OBOE)
    talk.agree()
    assert [each.reply for each in talk.mind.window.exchanges] == []


def test_a_doubtful_wish_is_ordinary_talk_after_a_no(talk):
    talk.tell(OBOE)
    assert talk.say("<forget>I keep forgetting the {what|oboe}.", 0.4).endswith("Shall I?")
    assert "I keep forgetting the oboe." not in talk.turns()
    talk.refuse()
    assert "I keep forgetting the oboe." in talk.turns()


@pytest.mark.parametrize(
    ("what", "answer"), [("oboe", "<yes>yes"), ("oboe", "<no>no"), ("zither", "")]
)
def test_an_order_beside_a_wish_is_carried_out(talk, files_holding, what, answer):
    if answer:
        talk.tell(OBOE)
    talk.labelled(order := "<remind>Remind me {time|at 5 pm} to {title|feed the hens}.")
    talk.say(f"<forget>Please drop the {{what|{what}}}. {order}")
    if answer:
        talk.say(answer)
    assert [reminder.text for reminder in pending(talk.mind.store)] == ["feed the hens"]
    assert files_holding("Please drop") == []


@pytest.mark.parametrize("wish", ["<private>Don't keep this,", "<record.off>Stop recording,"])
def test_a_confidence_beside_a_request_to_forget_is_not_kept(talk, wish):
    talk.tell(OBOE)
    talk.say(f"{FORGET_OBOE} {wish} <tell>but I am {{status|pregnant}}.")
    talk.agree()
    assert talk.values() == [] and "pregnant" not in " ".join(talk.turns())
    assert talk.mind.privacy.off_record == ("record.off" in wish)


def test_a_guest_has_their_own_fact_forgotten(talk):
    talk.tell("<tell>I'm {name|Nell}.", "<tell>I live in {home|Ely}.")
    talk.say("<speaker>This is {text|Greta} speaking.")
    talk.say("<tell>I live in {home|Uppsala}.")
    talk.say("<forget home>Forget {what|where I live}.")
    talk.agree()
    assert "Ely" in talk.values() and "Uppsala" not in talk.values()


def test_the_rest_of_the_message_is_handled_after_a_second_offer(talk, labelled):
    talk.tell(OBOE)
    talk.say("<remind>Remind me {time|at 6 pm} to {title|oil the oboe}.")
    timer = "<timer>Set a timer for {time|ten minutes}."
    labelled(timer)
    talk.say(f"{FORGET_OBOE} {timer}")
    talk.agree()
    talk.refuse()
    assert len(pending(talk.mind.store)) == 2
