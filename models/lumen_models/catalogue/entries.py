"""Which models there are, and where each lives on this machine."""

import os
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path

from lumen_common import machine
from lumen_models._errors import ModelError

_BITS_A_WEIGHT = {"Q4_0": 4.5, "Q4_K_M": 4.8, "Q8_0": 8.5}
QUANTIZATIONS = tuple(_BITS_A_WEIGHT)
_REST_OF_ECHO_GB = 1.5


@dataclass(frozen=True)
class Sampling:
    """How a chat model's next token is drawn. The defaults serve one that is not listed."""

    temperature: float = 0.7
    top_p: float = 0.9
    top_k: int = 40
    repeat_penalty: float = 1.08
    presence_penalty: float = 0.0


@dataclass(frozen=True)
class Listing:
    name: str
    kind: str
    repository: str
    files: list[str]
    languages: list[str]
    licence: str
    megabytes: int
    source_megabytes: int = 0
    revision: str = "main"
    convert: str = ""
    quantization: str = ""
    default_from_gb: float = float("inf")
    sampling: Sampling = Sampling()

    @property
    def path(self) -> Path:
        """A GGUF file for llama.cpp's models, and a folder for any other."""
        suffix = ".gguf" if self.kind in ("chat", "embedding", "encoder") else ""
        return models_folder() / f"{self.name}{suffix}"

    @property
    def download_megabytes(self) -> int:
        return self.source_megabytes or self.megabytes

    def quantized(self, quantization: str) -> "Listing":
        """The same chat model in another quantization, such as `qwen3-1.7b-q8_0`."""
        own = self.quantization
        plain = self.name.removesuffix(f"-{own.lower()}")
        if (original := listing(plain)).quantization == quantization:
            return original
        return replace(
            self,
            name=f"{plain}-{quantization.lower()}",
            quantization=quantization,
            files=[
                name.replace(own, quantization).replace(own.lower(), quantization.lower())
                for name in self.files
            ],
            megabytes=round(self.megabytes * _BITS_A_WEIGHT[quantization] / _BITS_A_WEIGHT[own]),
        )


def models_folder() -> Path:
    named = os.environ.get("LUMEN_MODELS")
    return Path(named).expanduser() if named else user_cache_path("lumen", False) / "models"


@cache
def catalogue() -> tuple[Listing, ...]:
    text = (files("lumen_models.catalogue") / "catalogue.toml").read_text(encoding="utf-8")
    listed = tomllib.loads(text)
    return tuple(
        Listing(
            **fields | {"sampling": Sampling(**fields.get("sampling", {}))},
            revision=listed["revisions"].get(fields["repository"], "main"),
        )
        for fields in listed["model"]
    )


@cache
def chat_models() -> tuple[Listing, ...]:
    """Each in every quantization."""
    plain = (item for item in catalogue() if item.kind == "chat")
    return tuple(item.quantized(quantization) for item in plain for quantization in QUANTIZATIONS)


def sampling_for(name: str) -> Sampling:
    return next((item.sampling for item in chat_models() if item.name == name), Sampling())


def listing(name: str, kind: str | None = None) -> Listing:
    known = {item.name: item for item in catalogue() if kind in (None, item.kind)}
    if name in known:
        return known[name]
    for item in chat_models() if kind in (None, "chat") else ():
        if item.name == name:
            return item
    raise ModelError(f"There is no model {name!r}. The catalogue has: {', '.join(known)}.")


def defaults(kind: str, ram_gb: float | None = None) -> list[Listing]:
    """The candidates for this machine, best first."""
    ram_gb = _ram_gb() if ram_gb is None else ram_gb
    found = [item for item in catalogue() if item.kind == kind and item.default_from_gb <= ram_gb]
    if machine.is_older_than_pi_5():  # it has room for a larger model, but not the speed
        found.sort(key=lambda item: item.default_from_gb)
    return found


def chat_models_for(language: str) -> list[Listing]:
    """Those that speak it and fit the RAM: first what is fetched, then the defaults."""
    others = sorted((m for m in catalogue() if m.kind == "chat"), key=lambda m: m.megabytes)
    fitting = [m for m in others if m.megabytes / 1000 + _REST_OF_ECHO_GB < _ram_gb()]
    ranked = [*(m for m in chat_models() if m.path.exists()), *defaults("chat"), *fitting]
    return list({m.name: m for m in ranked if language in m.languages}.values())


def _ram_gb() -> float:
    import psutil

    return psutil.virtual_memory().total / 2**30
