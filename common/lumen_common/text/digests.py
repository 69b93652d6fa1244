"""Ids that every copy of a memory derives alike."""

import hashlib


def digest(text: str, length: int = 32) -> str:
    """The start of the text's SHA-256, in hex. Stored ids rest on it, so it must never change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]
