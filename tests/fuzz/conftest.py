import os
import shutil
from contextlib import contextmanager
from datetime import date, datetime
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings

from lumen_common.clock import Clock
from lumen_memory.backup import check_memory
from lumen_memory.calendars import occurrences, pending
from lumen_memory.mirror import refresh_mirror
from lumen_memory.search import update_index
from lumen_memory.store import Store, update_next_card
from lumen_memory.transfer import FORMATS

SCALE = int(os.environ.get("FUZZ", "1"))  # FUZZ=100 runs a hundred times as many examples


@pytest.fixture
def fuzz():
    """Runs the function that it decorates, at once, on that many examples."""

    def run(examples, *strategies):
        chosen = settings(max_examples=examples * SCALE, suppress_health_check=list(HealthCheck))
        return lambda check: chosen(given(*strategies)(check))()

    return run


@pytest.fixture
def trial(store, tmp_path):
    """A copy of the store for one example. It must be sound and usable afterwards."""
    numbers = count()

    @contextmanager
    def copy():
        store.query("pragma wal_checkpoint(truncate)")
        home = tmp_path / f"trial-{next(numbers)}"
        shutil.copytree(store.home, home, ignore=shutil.ignore_patterns("memory.db-*"))
        with Store(home, Clock(datetime(2027, 6, 16, 10).astimezone())) as copied:
            copied.query("pragma synchronous = off")
            yield copied
            update_index(copied, None)
            while update_next_card(copied):
                pass
            refresh_mirror(copied)
            pending(copied)
            occurrences(copied, date(2027, 6, 14), date(2027, 6, 21))
            assert all("".join(FORMATS[form](copied)).encode() for form in ("markdown", "csv"))
            check_memory(home)
        shutil.rmtree(home)

    return copy
