import pytest

from lumen_memory.forget import erase, plan_for_text
from lumen_memory.merge import answer, synchronize
from lumen_memory.search import update_index
from lumen_memory.store import (
    SYNCED,
    Claim,
    Store,
    add_fact,
    all_turns,
    append,
    backup_steps,
    put_record,
    update_next_card,
)


class Memory(Store):
    """A store, with short ways to do what users do to it."""

    def __init__(self, home):
        home.mkdir(exist_ok=True)
        super().__init__(home)
        self.query("pragma synchronous = off")

    def tell(self, text, value=None, conversation="talk"):
        with self.transaction():
            entry = append(self, conversation, None, "user", text)
            if value:
                claim = Claim("user", "keeps", value, f"You keep {value}.")
                add_fact(self, claim, entry, (0, text.find(",") + 1 or len(text)))
            self.query("delete from unlearned where entry = ?", [entry.id])

    def live(self, turns=60):
        """Enough of everything for tables of several pages, and rows that overflow one."""
        with self.transaction():
            for n in range(turns):
                self.tell(f"Crate {n} holds pears. 第{n}箱。", f"crate {n}", f"talk {n // 20}")
            self.tell("A long list: " + "hazel, rowan, alder; " * 500)
            self.tell("My padlock word is quince77, and the gate sticks.", "quince77")
            put_record(self, "instruction", {"text": "Be brief."})
            self.settle()
        return self

    def settle(self):
        while update_next_card(self):
            pass
        update_index(self, None)

    def forget(self, text):
        erase(self, plan_for_text(self, text))

    def back_up(self):
        list(backup_steps(self))

    def sync(self, device):
        return synchronize(self, lambda name, body: answer(device, name, body))

    def texts(self):
        return [turn.shown for turn in all_turns(self)]

    def rows(self):
        return {t: list(map(dict, self.query(f"select * from {t} order by id"))) for t in SYNCED}


@pytest.fixture
def opened(home):
    """Opens the home's memory, or that of another folder."""
    return lambda folder=home: Memory(folder)


@pytest.fixture
def memory(opened):
    with opened() as found:
        yield found.live()


@pytest.fixture
def disk_state():
    def state(folder):
        paths = (path for path in folder.rglob("*") if not path.name.endswith("-shm"))
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in paths}

    return state
