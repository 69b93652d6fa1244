"""Pulls the plug, in simulation, and checks that nothing is lost and nothing forgotten returns.

Each workload is recorded once. Its log is then cut just before a sync or just after a promise to
the user, with each unsynced write kept, dropped or torn, and each unsynced name kept or dropped.
Echo starts on what is left.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from random import Random

from support.power.crashes import Disk, Files, Step, read_log
from support.power.promises import Promises, files_holding, observed, start, take_mark
from support.power.shim import preloading
from support.power.workloads import WORKLOADS, sync_with

from lumen_common.home import find_home
from lumen_memory.backup import check_memory, is_sound
from lumen_memory.store import Store, list_backups

# Each workload's share of the cuts, by how much can go wrong in it and what a check costs.
SHARES = {
    "turn": 20, "forgetting": 25, "backup": 12, "syncing": 12, "migration": 6, "settings": 6,
    "editing": 12, "recovery": 5, "fetching": 2,
}  # fmt: skip
_IN_RAM = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None  # where a sync costs nothing


def record(names: Sequence[str], *, synchronous_off: bool = False) -> dict[str, list[Step]]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        subprocess.run(
            [sys.executable, "-m", "support.power.workloads", folder, *names],
            env=preloading(folder) | {"SYNCHRONOUS_OFF": "1" * synchronous_off},
            cwd=Path(__file__).parent,
            check=True,
        )
        logs = {name: read_log(folder / f"{name}.log") for name in names}
        for name, steps in logs.items():
            _check_log(steps, folder / name)
    return logs


def faults(name: str, steps: list[Step], cuts: int, seed: int = 0) -> Iterator[tuple[int, str]]:
    """What went wrong, each with the step that the cut came before."""
    random = Random(f"{name} {seed}")
    points = cut_points(steps)
    chosen = Counter(points * (cuts // len(points)) + random.sample(points, cuts % len(points)))
    disk, promises = Disk(steps[0].inode), Promises()
    for n, step in enumerate([*steps, None]):
        for _ in range(chosen[n]):
            with tempfile.TemporaryDirectory(dir=_IN_RAM) as root:
                _lay_out(disk.after_a_cut(random), Path(root))
                try:
                    found = list(_broken(Path(root), promises, name == "recovery"))
                except Exception as error:
                    found = [f"Echo does not start: {error!r}".replace(root, "")]
            yield from ((n, fault) for fault in found[:1])
        if step and step.kind != "mark":
            disk.take(step)
        elif step and step.mark == ["begin"]:
            disk.sync_all()
        elif step:
            take_mark(promises, step.mark)


def cut_points(steps: list[Step]) -> list[int]:
    begin = next(
        n for n, step in enumerate(steps) if step.kind == "mark" and step.mark == ["begin"]
    )
    points = {
        n + (step.kind == "mark")
        for n, step in enumerate(steps)
        if n > begin and step.kind in ("sync", "mark")
    }
    return sorted({*points, len(steps)})


def _check_log(steps: list[Step], root: Path) -> None:
    """A write that got past disk.c would make every cut unreal."""
    disk = Disk(steps[0].inode)
    for step in steps:
        disk.take(step)
    real = {
        str(p.relative_to(root)): None if p.is_dir() else p.read_bytes() for p in root.rglob("*")
    }
    if missed := {path for path, _ in real.items() ^ disk.whole().items()}:
        raise AssertionError(f"The log of {root.name} misses changes to {sorted(missed)}.")


def _lay_out(files: Files, root: Path) -> None:
    for name, content in files.items():
        if content is None:
            (root / name).mkdir()
        else:
            (root / name).write_bytes(content)
            os.utime(root / name, (0, 0))  # no editor is still saving it


def _broken(root: Path, promises: Promises, damaged: bool) -> Iterator[str]:
    secrets = [key for key in promises if key[1] == "secret"]
    for home, _, secret in (key for key in secrets if promises[key] == [False]):
        if holders := files_holding(root / home, secret):
            yield f"before the start, what was forgotten is in {holders}"
    with ExitStack() as running:
        stores = {
            home: running.enter_context(start(find_home(root / home), damaged=damaged))
            for home in sorted({"home", *(key[0] for key in promises)})
        }
        yield from _unkept(stores, promises)
        for store in stores.values():
            check_memory(store.home)
            if not all(map(is_sound, list_backups(store.home))):
                yield "a backup is damaged"
        if laptop := stores.get("laptop"):
            sync_with(laptop, stores["home"])
            both = {(home, *key[1:]): promises[key][-1:] for key in promises for home in stores}
            yield from (f"after the next sync, {fault}" for fault in _unkept(stores, both))


def _unkept(stores: dict[str, Store], promises: Promises) -> Iterator[str]:
    seen = {home: observed(store) for home, store in stores.items()}
    for (home, kind, name), allowed in promises.items():
        if (found := seen[home](kind, name)) not in allowed:
            yield f"{home}: {kind} {name!r} is {found!r:.40}"
        elif kind == "secret" and not found and (holders := files_holding(stores[home].home, name)):
            yield f"{home}: what was forgotten is in {holders}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuts", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument(
        "--synchronous-off", action="store_true", help="stop SQLite from syncing, which must fail"
    )
    options, failed = parser.parse_args(), 0
    print(f"{'Workload':12}{'Points':>7}{'Cuts':>7}{'Failed':>7}")
    for name, steps in record(options.only, synchronous_off=options.synchronous_off).items():
        cuts = options.cuts * SHARES[name] // sum(SHARES[each] for each in options.only)
        found = list(faults(name, steps, cuts, options.seed))
        print(f"{name:12}{len(cut_points(steps)):7}{cuts:7}{len(found):7}", flush=True)
        for fault, step in list({fault: step for step, fault in found}.items())[:6]:
            print(f"    before step {step}: {fault}")
        failed += len(found)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
