"""What the device needs of a voice."""

from typing import Protocol

from lumen_models.hearing import Samples


class Synthesizer(Protocol):
    name: str
    rate: int

    def speak(self, text: str) -> Samples:
        """The sound of one clause of plain words, in the voice's own language."""
