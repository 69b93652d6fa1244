"""Decides how a turn is answered, from its reading. No chat-model call comes before the reply's."""

from lumen_mind.act._actor import Actor
from lumen_mind.act._inquiries import Inquiries
from lumen_mind.act._instructions import Instructions
from lumen_mind.act._safety import Safety, calls_for_help, is_staying
from lumen_mind.act._tasks import Tasks

__all__ = ["Actor", "Inquiries", "Instructions", "Safety", "Tasks", "calls_for_help", "is_staying"]
