"""The reason-act-observe loop, for requests that no fixed workflow covers.

The model only ever writes under a grammar. It is bounded in steps and time, repeats no call, and
a call that changes something waits for the user's yes, whatever an earlier result said.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lumen_common.text import shortened
from lumen_mind.dialogue import Answer, Call, Question, Turn
from lumen_mind.tools.extensions.request import Request, noted
from lumen_mind.tools.extensions.scripts import ToolError
from lumen_mind.understand import Part
from lumen_models import ModelError
from lumen_models.chat import Message

MAX_STEPS = 3
MAX_SECONDS = 90.0
_RESULT_CHARACTERS = 600
_FINISH = "finish"


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    read_only: bool
    server: str = ""


Invoke = Callable[[Tool, dict[str, Any], Request], str]


def run_loop(
    request: Request, tools: Sequence[Tool], invoke: Invoke, *, sure: bool
) -> Answer | None:
    """`tools` are the best few. If `sure`, the first is used without asking the model."""
    deadline, cancelled = time.monotonic() + MAX_SECONDS, request.cancelled
    request = replace(request, cancelled=lambda: cancelled() or time.monotonic() > deadline)
    calls: list[Call] = []
    usable = list(tools)
    for step in range(MAX_STEPS):
        tool = usable[0] if sure and not step else _choose(request, usable, calls)
        if tool is None:
            break
        try:
            arguments = fill_arguments(tool, request, calls)
        except ToolError as error:
            calls.append(Call(tool.name, "", str(error), failed=True))
            break
        if any((call.tool, call.arguments) == (tool.name, _json(arguments)) for call in calls):
            break
        if not tool.read_only:
            return _ask(request, tool, arguments, invoke, calls)
        calls.append(_call(tool, arguments, invoke, request))
        if calls[-1].failed:
            usable.remove(tool)
        # One thing asked for needs one call that works; each further step costs the user seconds.
        if not usable or request.cancelled() or not (request.compound or calls[-1].failed):
            break
    return _report(request, calls) if calls else None


def fill_arguments(tool: Tool, request: Request, calls: Sequence[Call] = ()) -> dict[str, Any]:
    import jsonschema
    from llama_cpp.llama_grammar import json_schema_to_gbnf
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    properties = tool.schema.get("properties") or {}
    if not properties:
        return {}
    fields = "".join(
        f"\n- {name}: {shortened(str(field.get('description', field.get('type', ''))), 80)}"
        for name, field in list(properties.items())[:12]
        if isinstance(field, dict)
    )
    system = f"Tool {tool.name}: {shortened(tool.description, 500)}\nIts arguments:{fields}"
    order = "Write the tool's arguments for this request as JSON. Take the values from the request."
    try:
        grammar = json_schema_to_gbnf(json.dumps({**tool.schema, "additionalProperties": False}))
    except (AssertionError, ValueError, LookupError, TypeError, RecursionError):
        raise ToolError("I can't read the form of its arguments") from None
    try:
        arguments: dict[str, Any] = json.loads(
            _write(request, system, calls, order, grammar, 160), strict=False
        )
        # A server-side model may ignore the grammar. The empty registry fetches no remote schema.
        validator = jsonschema.validators.validator_for(tool.schema)
        if validator(tool.schema, registry=Registry()).is_valid(arguments):
            return arguments
    except (ValueError, ModelError, Unresolvable):
        pass
    raise ToolError("I couldn't work out its arguments")


def _choose(request: Request, tools: Sequence[Tool], calls: Sequence[Call]) -> Tool | None:
    menu = "".join(f"\n- {tool.name}: {shortened(tool.description, 160)}" for tool in tools)
    system = f"You choose a tool.{menu}\n- {_FINISH}: no tool fits, or the request is done"
    names = " | ".join(_json(name) for name in (*(tool.name for tool in tools), _FINISH))
    chosen = _write(request, system, calls, "Which tool is next?", f"root ::= {names}", 40)
    return next((tool for tool in tools if tool.name == chosen.strip()), None)


def _write(
    request: Request, system: str, calls: Sequence[Call], order: str, grammar: str, limit: int
) -> str:
    seen = "".join(f"\n{c.tool} {c.arguments} gave: “{shortened(c.result, 300)}”" for c in calls)
    messages = [
        Message("system", system),
        Message("user", f"Request: “{request.text}”{seen}\n{order}"),
    ]
    model = request.model()
    if model.measure(messages) + limit > model.context:
        return ""
    return "".join(
        model.reply(messages, max_tokens=limit, grammar=grammar, cancelled=request.cancelled)
    )


def _ask(
    request: Request, tool: Tool, arguments: dict[str, Any], invoke: Invoke, calls: list[Call]
) -> Answer:
    def proceed(_: Part, reply: Turn) -> Answer:
        call = _call(tool, arguments, invoke, replace(request, cancelled=reply.cancelled))
        if call.failed:
            return _report(request, [call])
        words = request.say("ran", tool=tool.name, result=shortened(call.result, 200))
        return Answer("skill", words, calls=[call])

    words = request.say("run", tool=tool.name, arguments=_json(arguments), server=tool.server)
    return Answer("skill", words, calls=calls, question=Question("confirm", proceed))


def _call(tool: Tool, arguments: dict[str, Any], invoke: Invoke, request: Request) -> Call:
    try:
        result = shortened(invoke(tool, arguments, request), _RESULT_CHARACTERS)
    except ToolError as error:
        return Call(tool.name, _json(arguments), shortened(str(error), 200), failed=True)
    return Call(tool.name, _json(arguments), result)


def _report(request: Request, calls: list[Call]) -> Answer:
    if all(call.failed for call in calls):
        words = request.say("tool_failed", tool=calls[0].tool, cause=calls[0].result)
        return Answer("skill", words, calls=calls)
    snippets = [
        request.say(
            "failed" if c.failed else "gave", tool=c.tool, arguments=c.arguments, result=c.result
        )
        for c in calls
    ]
    return noted(snippets, calls)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
