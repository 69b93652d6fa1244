"""How llama.cpp is to run a chat model on this machine."""

from dataclasses import dataclass

CACHE_TYPES = ("f16", "q8_0")


@dataclass(frozen=True)
class Tuning:
    model: str = ""  # the one that it is meant for; empty for any
    read_threads: int = 0
    decode_threads: int = 0
    batch: int = 16
    cache: str = "f16"
    flash_attention: bool = False

    def __post_init__(self) -> None:
        for name in ("read_threads", "decode_threads"):
            if not 0 <= (threads := getattr(self, name)) <= 64:
                raise ValueError(f"{name} must be from 0 (automatic) to 64, not {threads}")
        if not 4 <= self.batch <= 512:
            raise ValueError(f"batch must be from 4 to 512, not {self.batch}")
        if self.cache not in CACHE_TYPES:
            raise ValueError(f"cache must be {' or '.join(CACHE_TYPES)}, not {self.cache!r}")
        if self.cache != "f16" and not self.flash_attention:
            raise ValueError(f"a {self.cache} cache needs flash_attention = true")
