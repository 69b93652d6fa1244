"""The encoders that we train: a base from the catalogue, our changes to it, and small heads."""

from lumen_models.encoder._labels import ACTS, ATTRIBUTES, CUES, KINDS, SLOTS, STATES
from lumen_models.encoder._tokens import Token, Tokenizer, paired
from lumen_models.encoder._tuned import MAX_TOKENS, Encoder, Scores, made_from

__all__ = [
    "ACTS", "ATTRIBUTES", "CUES", "KINDS", "MAX_TOKENS", "SLOTS", "STATES",
    "Encoder", "Scores", "Token", "Tokenizer", "made_from", "paired",
]  # fmt: skip
