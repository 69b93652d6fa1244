"""Trains the `turn` or the `pair` reader, and writes its weights. Run again, it resumes."""

import argparse
import random
from pathlib import Path

import pair_task
import public
import torch
import turn_data
import turn_task
from fitting import fit, load_if_finished, outputs
from markup import Turn
from network import Network
from plain_pairs import plain_blocks
from remarks import Block, blocks_in

from lumen_models.encoder import MAX_TOKENS, Tokenizer

DATA = Path(__file__).with_name("data")
WEIGHTS = Path(__file__).parents[1] / "lumen_models" / "encoder" / "weights"
_TEMPERATURES = [tenths / 10 for tenths in range(7, 30)]
# The turn reader's epochs, the share of the data in each, and the first and last learning rate:
# in the first round, the second, and each later one.
_ROUNDS = ((2, 0.7, (3.2e-4, 2.5e-4)), (4, 1, (2.6e-4, 0.0)), (1, 1, (1.1e-4, 0.0)))
_PAIR_RATES = ((1.6e-4, 0.0), (1.2e-4, 0.0))  # in the first round, and in each later one
_PAIR_SHARES = (0.2, 1)  # of the pairs, in each epoch of the first round
_REHEARSED_PAIRS = 0.3  # of the older pairs, in each of a later round's two epochs
_STRAYS, _HARD_STRAYS = 36_000, 0.14  # unrelated pairs that are tried, and the share trained on
_PLAIN_SHARE = 0.3  # of the turns' facts, which are asked about in one epoch


def train_pair(options: argparse.Namespace) -> None:
    tokenizer, older = Tokenizer(), list[Block]()
    turns = turn_data.written(*sorted(DATA.glob("turns/[12]/*.txt")))
    network = Network(options.base or "minilm-mmarco", 5, pair_task.HEADS)

    def epoch(blocks: list[Block], share: float) -> list[pair_task.Pair]:
        pairs = pair_task.pairs(tokenizer, blocks)
        pairs += pair_task.pairs(tokenizer, plain_blocks(turns, _PLAIN_SHARE), far=False)
        return random.sample(pairs, int(len(pairs) * share * options.share))

    for number, folder in enumerate(_rounds("pairs", options), 1):
        new = blocks_in(*sorted(folder.glob("*.txt")))
        new += public.personachat_blocks(options.public, folder / "personachat.pairs")
        progress = options.out.with_suffix(f".{number}.progress")
        if not _is_done(network, number, progress, options):
            if older:
                random.seed(options.seed + number)
                strays = pair_task.strays(tokenizer, older + new, int(_STRAYS * options.share))
                hard = pair_task.most_misjudged(outputs(network, strays), _HARD_STRAYS)
                epochs = [
                    [*pair_task.pairs(tokenizer, new), *epoch(older, _REHEARSED_PAIRS), *half]
                    for half in (hard[::2], hard[1::2])
                ]
            else:
                epochs = [epoch(new, share) for share in _PAIR_SHARES]
            fit(network, epochs, pair_task.loss, _PAIR_RATES[bool(older)], progress)
        older += new
    network.save(options.out, {})


def _is_done(network: Network, number: int, progress: Path, options: argparse.Namespace) -> bool:
    """Loads the weights as that round left them, if it needs no training."""
    if number == options.after:
        network.load_saved(WEIGHTS / f"{options.reader}.npz")
    return number <= options.after or load_if_finished(network, progress)


def _rounds(kind: str, options: argparse.Namespace) -> list[Path]:
    return sorted(DATA.glob(f"{kind}/*/"), key=lambda folder: int(folder.name))[: options.rounds]


def train_turn(options: argparse.Namespace) -> None:
    tokenizer = Tokenizer()

    def tagged(turns: list[Turn]) -> list[turn_task.Tagged]:
        examples = (turn_task.tagged(tokenizer, turn) for turn in turns)
        return [example for example in examples if len(example.ids) <= MAX_TOKENS]

    network = Network(options.base or "minilm-multilingual", 5, turn_task.HEADS)
    rounds = _rounds("turns", options)
    for number in range(1, len(rounds) + 1):
        progress = options.out.with_suffix(f".{number}.progress")
        if _is_done(network, number, progress, options):
            continue
        random.seed(options.seed + number)
        count, share, rates = _ROUNDS[min(number, len(_ROUNDS)) - 1]
        epochs = [
            tagged(random.sample(turns, int(len(turns) * share * options.share)))
            for _ in range(count)
            for turns in [turn_data.epoch(DATA, rounds[:number], options.public)]
        ]
        fit(network, epochs, turn_task.loss, rates, progress)
    if options.after:  # steadier than either: a short round unsettles readings that were in doubt
        network.load_saved(WEIGHTS / "turn.npz", share=0.5)
    validation = tagged(turn_data.written(*sorted(DATA.glob("validation/*-turns.txt"))))
    judged = list(outputs(network, validation))
    extras = turn_task.skimming(tagged(turn_data.written(*sorted(DATA.glob("turns/*/*.txt")))))
    for head in ("act", "asked", "kind", "state"):

        def miss(temperature: float, head: str = head) -> float:
            missed = [turn_task.misses(s[head] / temperature, b, head)[0] for s, b in judged]
            return float(torch.cat(missed).mean())

        best = extras[f"temperature.{head}"] = min(_TEMPERATURES, key=miss)
        print(f"{head}: validation loss {miss(best):.3f} at temperature {best}")
    network.save(options.out, extras)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=("turn", "pair"))
    parser.add_argument("--base", help="a catalogue name")
    parser.add_argument("--public", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--share", type=float, default=1, help="of each epoch, for a quick trial")
    parser.add_argument("--rounds", type=int, help="stop after so many rounds of data")
    parser.add_argument(
        "--after",
        type=int,
        default=0,
        help="go on from the present weights, whose last round this is",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, help="where the weights go")
    options = parser.parse_args()
    options.out = options.out or WEIGHTS / f"{options.reader}.npz"
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    (train_turn if options.reader == "turn" else train_pair)(options)


if __name__ == "__main__":
    main()
