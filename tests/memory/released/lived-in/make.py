"""Made `memory.sql`. It runs on the code of release d7bb4c2 alone: python make.py EMPTY_FOLDER"""

import sqlite3
import sys
from datetime import datetime, timedelta
from pathlib import Path

from lumen_memory._forget import erase, plan_for_facts, plan_for_text
from lumen_mind._learning.learner import Learner
from lumen_mind._reader import Reader

from lumen_common.clock import Clock
from lumen_memory.store import Store, amend_fact, append, current_facts, edit_fact, update_next_card
from lumen_mind.startup import load_embedder

DAYS = [
    [
        "I live in Ludlow.",
        "I work at Velmont.",
        "My son Ollie is allergic to peanuts.",
        "I take 50mg of sertraline.",
        "I play the bassoon, and my locker code is quince77.",
        "I drive a Corolla.",
        "I keep bees.",
    ],
    ["I live in Ludlow, as you know.", "Home is York these days.", "I ran 5k this morning."],
    ["I love it when a plan comes together.", "I collect stamps.", "我喜欢围棋。"],
    ["sertraline's up to 100mg", "I moved to Penrith.", "did another run, 3k", "I keep bees."],
    ["Don't tell anyone, I bought a motorbike.", "I like sailing.", "I am a night owl."],
    ["I work at being patient."],
]

home = Path(sys.argv[1])
reader = Reader(load_embedder(home))
with Store(home) as store:
    learner = Learner(store, reader)
    for day, turns in enumerate(DAYS):
        store.clock = Clock(datetime(2027, 3, 1, 10).astimezone() + timedelta(days=7 * day))
        leaf = None
        for text in turns:
            entry = append(store, f"talk-{day}", leaf, "user", text)
            learner.learn(entry)
            leaf = append(store, f"talk-{day}", entry.id, "assistant", "Mm.").id

    def fact(word):
        return next(fact for fact in current_facts(store) if word in fact.value)

    edit_fact(store, "user", fact("Corolla").relation, "a Yaris", fact("Corolla"))
    amend_fact(store, fact("owl"), pinned=True)
    erase(store, plan_for_text(store, "quince77"))
    erase(store, plan_for_facts(store, [fact("bees")]))
    while update_next_card(store):
        pass
    # The search index is left out, since it is rebuilt.
    copy = sqlite3.connect(":memory:")
    store.connection.backup(copy)
kept = "local entries facts cards documents records tombstones unindexed unlearned uncarded".split()
tables = "select name from sqlite_master where type = 'table' order by sql not like '%virtual%'"
for (name,) in copy.execute(tables).fetchall():
    if name not in (*kept, "_sqlite_migrations", "sqlite_sequence"):
        copy.execute(f"drop table if exists {name}")
copy.execute("delete from local where key glob 'index_*' or key glob 'mirror*'")
lines = [line for line in copy.iterdump() if "sqlite_sequence" not in line]
lines += ["PRAGMA user_version = 1;", ""]
Path(__file__).with_name("memory.sql").write_text("\n".join(lines), encoding="utf-8")
