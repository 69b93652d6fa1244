"""What the steps of a turn hand to each other, and the events that the mind gives out."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_mind.dialogue.answer import Answer, Call, Question, Turn
    from lumen_mind.dialogue.conversation import Conversation
    from lumen_mind.dialogue.cues import Cues, Form, cues_of, without_form
    from lumen_mind.dialogue.events import (
        Announcement,
        Event,
        Failure,
        Forgot,
        NotKept,
        Ready,
        Remembered,
        Reply,
        Token,
    )
    from lumen_mind.dialogue.snippets import BY_CODE, Count, Piece, Snippet
    from lumen_mind.dialogue.why import Trace

__all__ = [
    "BY_CODE", "Announcement", "Answer", "Call", "Conversation", "Count", "Cues", "Event",
    "Failure", "Forgot", "Form", "NotKept", "Piece", "Question", "Ready", "Remembered", "Reply",
    "Snippet", "Token", "Trace", "Turn", "cues_of", "without_form",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
