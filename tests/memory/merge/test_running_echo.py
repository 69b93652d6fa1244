from contextlib import closing

from lumen_memory.store import current_facts, list_records
from lumen_mind.dialogue import Forgot
from lumen_mind.run import Mind


def test_a_running_echo_knows_and_forgets_in_its_next_turn(laptop, device, files_holding):
    with closing(Mind(device.home)) as mind:
        mind.wake()
        for said in ("I live in Tenby.", "Remind me to oil the hinge tomorrow at 9."):
            list(mind.respond(said))
        for number in range(100):
            laptop.say(f"Page {number}.", "reading", "assistant")
        told = laptop.say("I hid the spare fob behind the marjoram.")
        laptop.sync(device)
        assert [fact.value for fact in current_facts(laptop)] == ["Tenby"]
        assert len(list_records(laptop, "reminder")) == 1

        *_, reply = mind.respond("Where did I hide the spare fob?")
        assert told.id in reply.recalled

        laptop.forget("marjoram")
        laptop.sync(device)
        assert (
            files_holding("marjoram", device.home) == files_holding("marjoram", laptop.home) == []
        )
        assert Forgot() in mind.due()
