import json
import shutil
from datetime import datetime, timedelta

import pytest

from lumen_common.clock import Clock
from lumen_memory.forget import erase, plan_for_text
from lumen_memory.merge import UnreachableError, answer, synchronize
from lumen_memory.store import SYNCED, Claim, Store, add_fact, append, update_next_card

START = datetime(2027, 6, 16, 10, 0).astimezone()


class Copy(Store):
    """One replica, with short ways to do what users do to it."""

    def __init__(self, home, skew=timedelta()):
        home.mkdir(exist_ok=True)
        super().__init__(home, Clock(START + skew))
        self.query("pragma synchronous = off")
        self.traffic = []

    def say(self, text, conversation="talk", role="user", parent=None, **options):
        return append(self, conversation, parent, role, text, **options)

    def learn(self, entry, value, **options):
        claim = Claim("user", "keeps", value, f"You keep {value}.")
        return add_fact(self, claim, entry, **options)

    def forget(self, text):
        erase(self, plan_for_text(self, text))

    def make_cards(self):
        while update_next_card(self):
            pass

    def texts(self):
        return sorted(row[0] for row in self.query("select text from entries"))

    def rows(self):
        return {t: list(map(dict, self.query(f"select * from {t} order by id"))) for t in SYNCED}

    def sync(self, device, breaks_at=None):
        """The line breaks at message number `breaks_at`, counting both requests and replies."""
        self.traffic = []

        def carried(message):
            if len(self.traffic) == breaks_at:
                raise UnreachableError("The line broke.")
            self.traffic.append(json.dumps(message))
            return json.loads(self.traffic[-1])

        return synchronize(self, lambda name, body: carried(answer(device, name, carried(body))))


@pytest.fixture
def new_copy(tmp_path):
    made = []

    def make(skew=timedelta(), clone_of=None):
        home = tmp_path / f"copy-{len(made)}"
        if clone_of:
            clone_of.query("pragma wal_checkpoint(truncate)")
            shutil.copytree(clone_of.home, home, ignore=shutil.ignore_patterns("memory.db-*"))
        made.append(Copy(home, skew))
        return made[-1]

    yield make
    for copy in made:
        copy.close()


@pytest.fixture
def device(new_copy):
    return new_copy()


@pytest.fixture
def laptop(new_copy):
    return new_copy(timedelta(hours=1))


@pytest.fixture(params=["laptop", "device"])
def ends(request, laptop, device):
    """Both, in either order."""
    return (laptop, device) if request.param == "laptop" else (device, laptop)
