"""Forgetting, confidences and going off the record. None of it reaches the disk."""

from lumen_mind.privacy._addressee import Addressee
from lumen_mind.privacy._privacy import Privacy

__all__ = ["Addressee", "Privacy"]
