"""The standing instructions that code can keep, so that they hold whatever the model does."""

import re
from dataclasses import dataclass

from lumen_common import Language

_EMOJI = "[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]"


@dataclass
class Style:
    opener: str = ""
    sign_off: str = ""
    language: Language | None = None
    sentences: int = 0
    long: bool = False
    no_emoji: bool = False

    def applied(self, text: str) -> str:
        """The model's text without what is unwanted, or what code adds itself."""
        unwanted = [
            rf" ?(?<![a-z]){re.escape(phrase)}(?![a-z])[,，.。!！:：]?"
            for phrase in (self.opener, self.sign_off)
            if phrase
        ]
        return re.sub("|".join(unwanted + [_EMOJI] * self.no_emoji), "", text, flags=re.I)
