"""The training loop. It saves as it goes, and resumes."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from network import Network
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

_TOKENS_A_BATCH = 512
_HEADS_FASTER = 8
_WARM_UP = 0.04
_NOISE = 0.1  # of the frozen layers' output, in place of dropout, which is slow on a CPU
_SAVE_EVERY = 200


class Example(Protocol):
    @property
    def ids(self) -> list[int]: ...


E = TypeVar("E", bound=Example)
Loss = Callable[[dict[str, Tensor], Sequence[E]], Tensor]


def fit(
    network: Network,
    epochs: Sequence[Sequence[E]],
    loss_of: Loss[E],
    rates: tuple[float, float],
    progress: Path,
) -> None:
    """Trains on each epoch's examples, at a rate that falls from the first to the second.

    The caller has seeded `random` and torch.
    """
    rate, floor = rates[0], rates[1] / rates[0]
    groups = [
        {"params": [w for n, w in network.trained.items() if n.startswith(start)], "lr": rate * by}
        for start, by in (("blk.", 1), ("head.", _HEADS_FASTER))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    peaks = [group["lr"] for group in optimizer.param_groups]
    steps = [batch for epoch in epochs for batch in _batches(epoch)]
    done = _resume(network, optimizer, progress)
    lower, losses, started = _Lower(network), [], time.monotonic()
    for step, batch in enumerate(steps[done:], done + 1):
        share = step / (len(steps) + 1)
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min(share / _WARM_UP, 1, floor + (1 - floor) * (1 - share) / 0.7)
        torch.manual_seed(step)
        states, present = lower.of(batch)
        noise = (torch.rand_like(states) - 0.5) * (12**0.5 * _NOISE * states[:, 1].std())
        loss = loss_of(network.upper(states + noise, present), batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.trained.values(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % _SAVE_EVERY == 0 or step == len(steps):
            state = {"step": step, "weights": network.trained, "optimizer": optimizer.state_dict()}
            torch.save(state | {"finished": step == len(steps)}, progress.with_suffix(".partial"))
            progress.with_suffix(".partial").replace(progress)
            minutes, mean = (time.monotonic() - started) / 60, sum(losses) / len(losses)
            print(f"step {step}/{len(steps)}: loss {mean:.3f}, {minutes:.1f} min", file=sys.stderr)
            losses.clear()


@torch.no_grad()  # type: ignore[untyped-decorator, unused-ignore]
def outputs(
    network: Network, examples: Sequence[E]
) -> Iterator[tuple[dict[str, Tensor], Sequence[E]]]:
    lower = _Lower(network)
    for batch in _batches(examples):
        yield network.upper(*lower.of(batch)), batch


def load_if_finished(network: Network, progress: Path) -> bool:
    if not (progress.exists() and (state := torch.load(progress))["finished"]):
        return False
    network.load(state["weights"])
    return True


def _resume(network: Network, optimizer: torch.optim.Optimizer, progress: Path) -> int:
    if not progress.exists():
        return 0
    state = torch.load(progress)
    network.load(state["weights"])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["step"])


def _batches(examples: Sequence[E]) -> list[list[E]]:
    """Of like length, so that little is padding, and in a random order."""
    batches: list[list[E]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.ids) + random.random()):
        if (len(batches[-1]) + 1) * len(example.ids) > _TOKENS_A_BATCH:
            batches.append([])
        batches[-1].append(example)
    random.shuffle(batches)
    return batches


class _Lower:
    """The frozen layers' output for each example, worked out once."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._known: dict[tuple[int, ...], Tensor] = {}

    def of(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        keys = [tuple(example.ids) for example in batch]
        if new := [key for key in keys if key not in self._known]:
            ids = pad_sequence([torch.tensor(key) for key in new], True)
            for key, states in zip(new, self._network.lower(ids, _present(new)), strict=True):
                self._known[key] = states[: len(key)].half()
        return pad_sequence([self._known[key] for key in keys], True).float(), _present(keys)


def _present(sequences: Sequence[Sequence[int]]) -> Tensor:
    lengths = torch.tensor([len(sequence) for sequence in sequences])
    return torch.arange(int(lengths.max())) < lengths[:, None]
