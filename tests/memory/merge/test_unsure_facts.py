from lumen_memory.forget import plan_for_everything
from lumen_memory.profile import confirm_fact, mark_unsure, unsure_facts
from lumen_memory.store import DOUBT, list_records


def test_a_doubt_and_its_end_reach_the_other_copy(laptop, device):
    fact = device.learn(device.say("I keep bees."), "bees")
    mark_unsure(device, fact)
    assert laptop.sync(device).summary() == "Received 1 turn, 1 fact."
    assert unsure_facts(laptop) == [fact]
    assert DOUBT not in str(plan_for_everything(laptop).lines())
    confirm_fact(laptop, fact)
    laptop.sync(device)
    assert unsure_facts(device) == []


def test_a_doubt_goes_with_its_forgotten_fact(laptop, device):
    mark_unsure(device, device.learn(device.say("I keep bees."), "bees"))
    laptop.sync(device)
    laptop.forget("bees")
    laptop.sync(device)
    assert list_records(laptop) == list_records(device) == []
