"""The model's own chat template, reduced to the markup that goes between messages.

Templates rewrite earlier turns (Qwen3 drops their empty think block) and add the date
(SmolLM3), and either would spoil the cached prefix. Reading the markup off once, from a sample
conversation, gives a prompt that only grows at its end, and keeps users' text out of Jinja.
"""

import re
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from lumen_models._errors import ModelError

_SLOT = "@@slot@@"
_NO_PREAMBLE = "/system_override"  # SmolLM3's way to leave out its own system text


@dataclass(frozen=True)
class Markup:
    before_system: str
    before_first_user: str
    before_assistant: str
    before_user: str


def read_markup(template: str | None, bos: str, eos: str) -> Markup:
    template = template or CHATML_CHAT_TEMPLATE
    system = _SLOT + (_NO_PREAMBLE if _NO_PREAMBLE in template else "")
    turns: list[Any] = [{"role": role, "content": _SLOT} for role in ("user", "assistant", "user")]
    with_system: list[Any] = [{"role": "system", "content": system}, *turns]
    # For a template with no system role, the system text opens the first user message.
    folded: list[Any] = [{"role": "user", "content": f"{_SLOT}\n\n{_SLOT}"}, *turns[1:]]
    for sample in (with_system, folded):
        try:
            formatter = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
            parts = formatter(messages=sample, enable_thinking=False).prompt.split(_SLOT)
        except (TemplateError, ValueError):
            continue
        if len(parts) == 5:
            opened = re.search(r"<think>\s*$", parts[4])
            return Markup(parts[0], parts[1], parts[4] + "\n</think>\n\n" * bool(opened), parts[3])
    raise ModelError("This model's chat template can't be used. Choose an instruct model.")
