"""From words to sound."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_models.speech.interface import Synthesizer
    from lumen_models.speech.piper import Piper

__all__ = ["Piper", "Synthesizer"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
