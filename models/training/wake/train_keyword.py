"""Trains the keyword model on what `examples.py` stored, and writes its weights."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

WEIGHTS = Path(__file__).parents[2] / "lumen_models" / "hearing" / "keyword.npz"
EPOCHS, BATCH = 18, 32
MEMBERS, WIDTH = 4, 4 * 24  # networks side by side, whose mean is steadier on strange voices


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """`lumen_models.hearing.Keyword` does the same in numpy. Each output sees a second of sound."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            [
                nn.Conv1d(size, WIDTH, 1),
                nn.Conv1d(WIDTH, WIDTH, 5, padding="same", groups=MEMBERS),
                nn.Conv1d(WIDTH, WIDTH, 5, padding="same", dilation=2, groups=MEMBERS),
                nn.Conv1d(WIDTH, WIDTH, 5, padding="same", dilation=3, groups=MEMBERS),
                nn.Conv1d(WIDTH, MEMBERS, 1, groups=MEMBERS),
            ]
        )

    def forward(self, states: Tensor) -> Tensor:
        hidden = states.mT
        for layer in self.layers[:-1]:
            hidden = torch.dropout(layer(hidden).relu(), 0.1, self.training)
        scores: Tensor = self.layers[-1](hidden).amax(2)
        return scores


def load(folder: Path, part: str) -> tuple[Tensor, Tensor]:
    """The states, averaged in pairs, and the labels."""
    files = [np.load(path) for path in sorted(folder.glob(f"{part}-*.npz"))]
    states = [torch.tensor(file["states"]).float().unflatten(1, (-1, 2)).mean(2) for file in files]
    return torch.cat(states), torch.cat([torch.tensor(file["labels"]).float() for file in files])


def disguised(states: Tensor) -> Tensor:
    """The voices are few, so each take is moved as another voice or microphone might move it."""
    offsets = states.mean(1, keepdim=True)
    moved = states + (offsets[torch.randperm(len(states))] - offsets) * torch.rand(
        len(states), 1, 1
    )
    kept = torch.rand(len(states), 1, states.shape[2]) > 0.25
    return moved * kept / 0.75 + 0.5 * torch.randn(states.shape[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.manual_seed(0)
    states, labels = load(folder, "training")
    # The mean is for each moment, since a state also says where in the window it stands.
    mean = states.mean(0)
    scale = (states - mean).std((0, 1))
    states = (states - mean) / scale

    network = Network(states.shape[2])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    steps = EPOCHS * -(-len(states) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(states)).split(BATCH):
            scores = network(disguised(states[batch]))
            optimizer.zero_grad()
            wanted = 0.002 + 0.996 * labels[batch, None].expand_as(scores)
            binary_cross_entropy_with_logits(scores, wanted).backward()
            optimizer.step()
            schedule.step()

    states, labels = load(folder, "tuning")
    scores = network.eval()((states - mean) / scale).mean(1).detach()
    print("The tuning voices' lowest calls:", scores[labels == 1].sort()[0][:8].numpy().round(1))
    print("Their highest others:", scores[labels == 0].sort()[0][-8:].numpy().round(1))
    arrays = {"mean": mean, "scale": scale, **network.layers.state_dict()}
    np.savez(WEIGHTS, **{name: array.half().numpy() for name, array in arrays.items()})


if __name__ == "__main__":
    main()
