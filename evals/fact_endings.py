"""Who can tell that a later remark ended an earlier fact: Echo's readers, or a chat model?

uv run python evals/fact_endings.py                    # the readers
uv run python evals/fact_endings.py --model NAME|URL   # a model, as in consolidation
"""

import argparse
import tempfile
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lumen_common.home import find_home
from lumen_memory.search import Embedder
from lumen_memory.store import Store, append, select_facts
from lumen_mind.idle import consolidate
from lumen_mind.learn import Learner
from lumen_mind.learn._adviser import is_outdated
from lumen_mind.startup import load_chat_model, load_embedder
from lumen_mind.understand import load_readers

PAIRS = Path(__file__).with_name("data") / "fact_endings.toml"


def by_the_readers(embedder: Embedder, earlier: str, later: str) -> bool:
    with tempfile.TemporaryDirectory() as home, Store(Path(home)) as store:
        for conversation, text in (("first", earlier), ("second", later)):
            append(store, conversation, None, "user", text)
        consolidate(store, embedder, Learner(store, *load_readers()))
        return bool(select_facts(store, "not current"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="")
    model = parser.parse_args().model
    judge: Callable[[str, str], bool]
    if model:
        judge = partial(is_outdated, load_chat_model(find_home(), model))
    else:
        judge = partial(by_the_readers, load_embedder(find_home()))
    for label, block in tomllib.loads(PAIRS.read_text(encoding="utf-8")).items():
        pairs = [line.split(" | ") for line in block.strip().splitlines()]
        retired = sum(judge(earlier, later) for earlier, later in pairs)
        print(f"{label}: {retired} of {len(pairs)} retired", flush=True)


if __name__ == "__main__":
    main()
