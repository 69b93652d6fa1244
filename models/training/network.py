"""The encoder in torch, with the weights and the names of its GGUF file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lumen_models.catalogue import fetch, listing

LAYERS, WIDTH, HEADS, HIDDEN = 12, 384, 12, 384
_STEPS_A_DEVIATION = 4  # of a stored change: about four bits a weight, once compressed


class Network:
    """The lowest `frozen` layers stay as they are, so their outputs can be worked out once."""

    def __init__(self, base: str, frozen: int, heads: Mapping[str, int]) -> None:
        self.base, self.frozen, self._heads = base, frozen, list(heads)
        source = gguf.GGUFReader(fetch(listing(base)))
        self._epsilon = source.fields["bert.attention.layer_norm_epsilon"].contents()
        self._original = {
            tensor.name: torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type))
            for tensor in source.tensors
        }
        self.trained = {
            name: weights.clone().requires_grad_()
            for name, weights in self._original.items()
            if name.startswith("blk.") and int(name.split(".")[1]) >= frozen
        }
        shapes = {"hidden": (HIDDEN, WIDTH)} | {n: (k, WIDTH + HIDDEN) for n, k in heads.items()}
        for name, shape in shapes.items():
            self.trained[f"head.{name}.weight"] = (torch.randn(shape) * 0.02).requires_grad_()
            self.trained[f"head.{name}.bias"] = torch.zeros(shape[0], requires_grad=True)
        self._weights = self._original | self.trained

    @torch.no_grad()  # type: ignore[untyped-decorator, unused-ignore]
    def lower(self, ids: Tensor, present: Tensor) -> Tensor:
        weights = self._weights
        states = weights["token_embd.weight"][ids] + weights["position_embd.weight"][: ids.shape[1]]
        states = states + weights["token_types.weight"].reshape(-1, WIDTH)[0]
        states = self._normed(states, "token_embd_norm")
        for layer in range(self.frozen):
            states = self._layer(states, present, f"blk.{layer}")
        return states

    def upper(self, states: Tensor, present: Tensor) -> dict[str, Tensor]:
        for layer in range(self.frozen, LAYERS):
            states = self._layer(states, present, f"blk.{layer}")
        features = torch.cat([states, self._linear(states, "head.hidden").relu()], -1)
        return {name: self._linear(features, f"head.{name}") for name in self._heads}

    def load(self, trained: Mapping[str, Tensor]) -> None:
        for name, weights in self.trained.items():
            weights.data.copy_(trained[name])

    def load_saved(self, path: Path, share: float = 1.0) -> None:
        """Moves the weights that share of the way to the saved ones."""
        with np.load(path) as saved:
            for name, weights in self.trained.items():
                stored = torch.tensor(saved[name]).float()
                if not name.startswith("head."):
                    stored = self._original[name] + stored * torch.tensor(saved[f"{name}.step"])
                weights.data.lerp_(stored, share)

    def save(self, path: Path, extras: Mapping[str, Any]) -> None:
        """Only what training made: the heads, and the changes to the base."""
        saved: dict[str, Any] = {"base": self.base, **extras}
        for name, weights in self.trained.items():
            if name.startswith("head."):
                saved[name] = weights.detach().numpy().astype(np.float16)
                continue
            change = (weights.detach() - self._original[name]).numpy()
            step = change.std(-1, keepdims=True) / _STEPS_A_DEVIATION + 1e-9
            saved[name] = np.round(change / step).clip(-127, 127).astype(np.int8)
            saved[f"{name}.step"] = step.astype(np.float32)
        np.savez_compressed(path, **saved)

    def _layer(self, states: Tensor, present: Tensor, name: str) -> Tensor:
        query, key, value = (
            self._linear(states, f"{name}.attn_{role}").unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for role in "qkv"
        )
        likeness = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        attended = likeness.masked_fill(~present[:, None, None], -1e9).softmax(-1) @ value
        attended = self._linear(attended.transpose(1, 2).flatten(2), f"{name}.attn_output")
        states = self._normed(states + attended, f"{name}.attn_output_norm")
        wide = functional.gelu(self._linear(states, f"{name}.ffn_up"))
        states = states + self._linear(wide, f"{name}.ffn_down")
        return self._normed(states, f"{name}.layer_output_norm")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        weights = self._weights
        return functional.linear(states, weights[f"{name}.weight"]).add_(weights[f"{name}.bias"])

    def _normed(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(states, (WIDTH,), weight, bias, self._epsilon)
