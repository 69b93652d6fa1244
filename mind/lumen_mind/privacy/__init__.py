"""Forgetting, confidences and going off the record. None of it reaches the disk."""

from lumen_mind.privacy._privacy import Privacy

__all__ = ["Privacy"]
