import pytest

from lumen_common import never
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import append, drop_unspoken
from lumen_mind.tools import jobs


@pytest.fixture
def desk(desk, monkeypatch, chat_model):
    desk.model = chat_model
    monkeypatch.setattr(jobs, "_PIECE_BYTES", 300)
    text = "".join(f"Hive {n} gave {n * 3} jars of honey in the summer. " for n in range(1, 11))
    row = {"id": "d", "name": "apiary.txt", "title": "Apiary report", "text": text}
    desk.store.put("documents", row | {"at": desk.store.clock.now().isoformat()})
    return desk


def test_a_document_is_summarized_in_pieces_and_only_the_result_returns(desk):
    assert "in 2 parts" in desk.say("<summarize>summarize {what|the apiary report}")
    assert desk.toolbox.idle(lambda: True)  # interrupted, so nothing is done
    assert desk.toolbox.idle(never)
    assert desk.announced() == []
    assert not desk.toolbox.idle(never)
    (result,) = desk.toolbox.due(desk.memory)
    assert result.kind == "result" and result.text.startswith("Summary of apiary.txt: ")
    assert "honey" in result.text.lower()


def test_one_at_a_time_and_it_can_be_cancelled(desk):
    desk.say("<summarize>summarize {what|the apiary report}")
    assert "still summarizing" in desk.say("<summarize>summarize {what|this week}")
    assert "stopped" in desk.say("<schedule.cancel>cancel {title|the summary}")
    assert not desk.toolbox.idle(never)
    assert desk.announced() == []


def test_a_reply_that_was_cut_short_does_not_stop_it(desk):
    desk.say("<summarize>summarize {what|the apiary report}")
    drop_unspoken(desk.store, append(desk.store, "talk", None, "assistant", "One. Two."), 4)
    assert desk.toolbox.idle(never)
    assert desk.announced() == []


def test_forgetting_elsewhere_stops_it(desk):
    desk.say("<summarize>summarize {what|the apiary report}")
    erase(desk.store, plan_for_text(desk.store, "Hive 2"))
    assert not desk.toolbox.idle(never)
    assert "forgotten" in desk.announced()[0]


def test_a_sentence_with_a_made_up_name_or_number_is_caught():
    source = "Ada sold 12 jars."
    assert jobs._is_grounded("In all Ada sold 12.", source)
    assert not jobs._is_grounded("Ada sold 40 jars.", source)
    assert not jobs._is_grounded("Ada sold them to Bruno.", source)
