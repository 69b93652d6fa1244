import pytest

from lumen_common import never, say
from lumen_common.errors import EchoError
from lumen_memory.store import MAX_TURN_CHARACTERS
from lumen_mind.dialogue import Reply, Token
from lumen_mind.reply import Exchange
from lumen_mind.run import Echo, Mind
from lumen_models import ModelError
from lumen_models.catalogue import locate

FIRST_WORDS = say("en", "instructions.birth")


def prompt(talk):
    window = talk.mind.window
    return window.model.render(window.prompt(None))


def test_the_first_words_are_said_once(talk):
    assert [event.text for event in talk.mind.wake()] == [FIRST_WORDS]
    assert FIRST_WORDS not in [event.text for event in talk.restart(minutes=1)]


def test_a_restart_resumes_and_repairs_a_turn_that_was_cut_off(talk):
    talk.mind.conversation.log("user", "The gutter is blocked again")
    talk.restart(minutes=2)
    assert "gutter" in talk.mind.window.exchanges[-1].said
    assert [entry.role for entry in talk.mind.conversation.path()] == ["user", "assistant"]


def test_after_a_long_pause_the_next_conversation_starts_with_the_last_card(talk):
    talk.tell("<tell>I'm {hobby|restoring a sundial}.")
    talk.restart(days=7)
    assert talk.mind.window.exchanges == []
    assert "restoring a sundial" in prompt(talk)


def test_the_prompt_grows_only_at_its_end(talk):
    talk.say("<tell>I live in {home|Tartu}.")
    first = talk.trace.prompt
    talk.rest()
    talk.say("Name a bird.")
    assert talk.trace.prompt.startswith(first)
    assert talk.trace.tokens_read < 15


def test_compaction_keeps_identity_instructions_and_tasks(home, talk):
    (home / "settings.toml").write_text("[chat]\ncontext = 1024\n")
    talk.restart(minutes=1)
    talk.say("<set.name>Your name is {text|Wren}.")
    talk.say("<rule>Never use slang.")
    talk.say("<task>Task {task|1}: <calculate>{sum|add 40 and 2}.")
    window = talk.mind.window
    for number in range(45):
        talk.tell(said := f"The ferry left pier {number + 1000} with {number + 7} crates aboard.")
        window.add(Exchange(said, "Mm."))
        if window.is_full():
            window.compact()
        assert window.model.measure(window.prompt(None)) < 800
    assert "compaction" in [entry.kind for entry in talk.mind.conversation.path()]
    assert all(kept in prompt(talk) for kept in ("You are Wren", "Never use slang", "42"))


def test_rewinding_leaves_a_branch_and_its_summary(talk):
    talk.tell("Shall we talk about ferns?", "I prefer mosses and lichens.")
    talk.say("/rewind")
    assert talk.mind.conversation.path()[-1].kind == "branch_summary"
    assert "I prefer mosses and lichens." in talk.turns()
    tree = talk.say("/tree")
    assert tree.count("└─") == 2
    left = next(line for line in tree.splitlines() if "you: I prefer" in line).split()[1]
    talk.say(f"/resume {left}")
    assert talk.mind.window.exchanges[-1].said == "I prefer mosses and lichens."


def test_fork_new_and_resume(talk):
    talk.tell("<tell>I'm {hobby|restoring a sundial}.")
    first = talk.mind.conversation.id
    talk.say("/fork")
    assert talk.mind.conversation.id != first
    assert len(talk.mind.window.exchanges) == 1
    talk.say("/new")
    assert talk.mind.window.exchanges == []
    assert "sundial" in talk.say("/resume")
    talk.say("/resume 1")
    assert talk.mind.conversation.id == first


def test_an_interrupted_reply_is_logged_as_far_as_it_got(talk):
    pieces = []
    events = talk.mind.respond("Explain how glaciers form.", cancelled=lambda: len(pieces) > 2)
    for event in events:
        if isinstance(event, Token):
            pieces.append(event.text)
    assert event == Reply("".join(pieces), interrupted=True)
    assert talk.turns()[-1] == event.text
    talk.mind.cut_short(pieces[0])
    assert talk.turns()[-1] == f"{pieces[0]}…"


def test_echos_place_reads_right_with_a_preposition_or_without(talk):
    assert talk.say("<set.place>You're in {text|the kitchen}.") == "My place is the kitchen."
    assert talk.say("<set.place>You're {text|next to my bed}.") == "My place is next to your bed."
    assert talk.say("<set.place>你在{text|厨房}。") == "我的位置是厨房。"


def test_a_deed_with_its_date_and_amount_is_shown_once(talk):
    talk.say("<remember>Remember: I {did|ran} {amount|4k} {date|today}.")
    assert len(talk.trace.learned) == 1
    assert talk.say("/facts") == talk.trace.learned[0]


def test_cutting_short_a_reply_that_was_not_logged_spares_the_one_before(talk):
    talk.say("What is 6 times 7?")
    talk.say("/facts")
    talk.mind.cut_short("")
    assert talk.turns()[-1].endswith("42.")


def test_a_paste_larger_than_the_context_is_kept_whole_and_answered(talk):
    filler = "The tide came in and the tide went out. " * 300
    paste = f"{filler}My spare key is behind the water butt. {filler}"
    assert talk.say(paste)
    assert talk.turns()[0] == paste
    talk.later(1)
    assert "water butt" in talk.say("<ask>Where is my spare key?")
    with pytest.raises(EchoError, match="100,000"):
        talk.say("x" * (MAX_TURN_CHARACTERS + 1))


def test_asides_and_drafts_never_reach_the_disk(talk, files_holding):
    talk.say("My alias is Quasimodo.", aside=True)
    talk.mind.read_ahead("Name a bird from Patagonia", never)
    assert files_holding("Quasimodo") == files_holding("Patagonia") == []
    talk.say("Name a bird from Patagonia")
    assert talk.trace.tokens_read < 8


def test_an_idle_echo_writes_nothing(talk):
    talk.say("<tell>I play the {hobby|oboe}.")
    for _ in range(2):
        talk.mind.due()
        talk.rest()
    before = talk.mind.store.connection.total_changes
    talk.mind.due()
    assert not talk.mind.idle(never)
    assert talk.mind.store.connection.total_changes == before


def test_the_model_changes_with_the_memory_intact(talk, tmp_path):
    talk.tell("<tell>I play the {hobby|oboe}.")
    other = tmp_path / "other.gguf"
    other.write_bytes(b"junk")
    with pytest.raises(ModelError, match="not a usable model"):
        talk.say(f"/model {other}")
    other.unlink()
    other.write_bytes(locate("smollm2-135m", "chat")[0].read_bytes())
    assert talk.say(f"/model {other}") == "The model is other."
    assert "oboe" in talk.say("<ask hobby>What do I play?")
    assert talk.say("Name a bird.")


def test_why_shows_what_was_recalled_and_the_prompt(talk):
    talk.tell("<tell>I play the {hobby|oboe}.")
    talk.later(1)
    talk.say("<advice>How should I clean an oboe?")
    why = talk.say("/why")
    assert "Recalled: You play the oboe." in why
    assert why.endswith(talk.trace.prompt)


def test_a_second_echo_is_refused(home, talk):
    with pytest.raises(EchoError, match="Another Echo"):
        Mind(home, "smollm2-135m")


def test_the_python_api(home, files_holding):
    with Echo(home) as echo:
        (fact,) = echo.remember("My gate code is 9051.")
        assert (fact.subject, fact.value, fact.quote) == ("user", "9051", "My gate code is 9051.")
        assert echo.remember("Bins go out on Mondays.")
        assert "9051" in echo.search("gate")[0].text
        assert "9051" in echo.say("What is my gate code?")
        stream = echo.stream("Explain how glaciers form.")
        next(stream)
        stream.close()
        assert echo.forget("9051")
        assert {fact.quote for fact in echo.facts()} == {"Bins go out on Mondays."}
        assert "9051" not in echo.say("What is my gate code?")


def test_a_bad_setting_leaves_the_working_model_in_place(talk, home):
    (home / "settings.toml").write_text("[tuning]\nbatch = 1\n")
    with pytest.raises(EchoError, match="batch"):
        talk.say("/model smollm2-135m")
    assert talk.say("Name a bird.")


@pytest.mark.parametrize(
    ("spoken", "kept"), [("Ice builds up. It then", "Ice builds up."), ("Ice", "")]
)
def test_the_model_is_shown_no_broken_sentence_of_its_own(talk, monkeypatch, spoken, kept):
    words = ["Ice builds up. ", "It then flows."]
    monkeypatch.setattr(talk.mind.model, "reply", lambda *_, **__: (word for word in words))
    talk.say("<world>What is a glacier?")
    talk.mind.cut_short(spoken)
    assert talk.mind.window.exchanges[-1].reply == kept
