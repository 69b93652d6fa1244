"""Other assistants' histories: ChatGPT and Claude exports, and pi sessions."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from lumen_common.text import shortened
from lumen_memory.store import new_id, storable
from lumen_memory.transfer.items import Chat, Item, LeftOut, Remark, Turn, each_record
from lumen_memory.transfer.source import Source
from lumen_memory.transfer.times import local_time
from lumen_memory.transfer.transcript import ROLES, json_object

Json = Mapping[str, Any]
_OTHER_BRANCH, _ATTACHMENT = "edited or regenerated message", "attachment"
_UNSPOKEN = "system, tool or reasoning part"
_CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"
# ChatGPT wraps citations and other widgets in private characters. An entity holds a name.
_WIDGET = re.compile('\ue200(?:entity\ue202\\["[^"]*",\\s*"([^"]*)")?[^\ue200\ue201]*\ue201')


def _turn(role: Any, text: str, at: Any, conversation: str, identity: Any) -> Iterator[Item]:
    if role not in ROLES:
        raise ValueError(f'"role" must be user or assistant, not {role!r:.40}')
    if not text.strip():
        yield LeftOut("wordless message")
        return
    source_id = storable(identity[:200]) if isinstance(identity, str) else None
    yield Turn(
        ROLES[role], storable(text), local_time(at), None, conversation, source_id, shared=True
    )


def _chat(conversation: str, title: Any, assistant: str) -> Chat:
    words = shortened(storable(title[:1000]), 200) if isinstance(title, str) else ""
    return Chat(conversation, words, assistant)


def _text_of(content: Any) -> str:
    """Of a string, or of blocks among which are thoughts, tool calls and images."""
    if isinstance(content, str):
        return content
    texts = (block.get("text") for block in content or [] if block.get("type") == "text")
    return "\n\n".join(filter(None, texts))


def _other_blocks(content: Any) -> Iterator[LeftOut]:
    for block in content if isinstance(content, list) else []:
        if (kind := block.get("type")) != "text":
            yield LeftOut(_ATTACHMENT if kind in ("image", "document") else _UNSPOKEN)


def _path_to(leaf: Any, parents: Mapping[Any, Any]) -> list[Any]:
    """From the root. Ids may dangle or loop."""
    path: dict[Any, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def read_chatgpt(conversation: Json) -> Iterator[Item]:
    """The branch that was last on the screen."""
    if conversation.get("is_do_not_remember"):
        yield Remark('Conversations marked "do not remember" were left out.')
        return
    nodes = {key: node for key, node in conversation["mapping"].items() if isinstance(node, dict)}
    parents = {key: node.get("parent") for key, node in nodes.items()}
    leaf = conversation.get("current_node")
    if leaf not in nodes:
        leaves = nodes.keys() - parents.values() or nodes
        ordered = (key for key in reversed(nodes) if key in leaves)
        leaf = max(ordered, key=lambda key: _created(nodes[key]) or 0, default=None)
    key, at = new_id(), conversation.get("create_time") or conversation.get("update_time")
    yield _chat(key, conversation.get("title"), "ChatGPT")
    branch = _path_to(leaf, parents)
    others = nodes.keys() - set(branch)
    yield LeftOut(_OTHER_BRANCH, sum(bool(nodes[each].get("message")) for each in others))
    for number, identity in enumerate(branch, 1):
        at = _created(nodes[identity]) or at
        if message := nodes[identity].get("message"):
            read = partial(_chatgpt_turn, at=at, conversation=key)
            yield from each_record([(f"message {number}", message)], read)


def _created(node: Json) -> Any:
    return message.get("create_time") if isinstance(message := node.get("message"), dict) else None


def _chatgpt_turn(message: Json, at: Any, conversation: str) -> Iterator[Item]:
    metadata, content = message.get("metadata") or {}, message.get("content") or {}
    role = (message.get("author") or {}).get("role")
    if (
        role in ("system", "tool")
        or metadata.get("is_visually_hidden_from_conversation")
        or metadata.get("is_user_system_message")
        or message.get("recipient") not in (None, "all")  # addressed to a tool
        or message.get("channel") not in (None, "final")
        or content.get("content_type") not in (None, "text", "multimodal_text")
    ):
        yield LeftOut(_UNSPOKEN)
        return
    parts = [_part_text(part) for part in content.get("parts") or []]
    text = _WIDGET.sub(r"\1", "\n".join(filter(None, parts)))
    if attached := max(parts.count(None), len(metadata.get("attachments") or ())):
        yield LeftOut(_ATTACHMENT, attached)
    yield from _turn(role, text, at, conversation, message.get("id"))


def _part_text(part: Any) -> Any:
    if isinstance(part, dict):
        return part.get("text") if part.get("content_type") == "audio_transcription" else None
    return part


def read_claude(conversation: Json) -> Iterator[Item]:
    """The branch that was written last."""
    key = new_id()

    def read(message: Json) -> Iterator[Item]:
        if (sender := message.get("sender")) not in ROLES:
            raise ValueError(f'"sender" must be human or assistant, not {sender!r:.40}')
        # The top-level text can include the model's thinking, so blocks come first.
        text = _text_of(message.get("content") or message.get("text"))
        if not text and sender == "human":
            text = message.get("text") or ""
        at = message.get("created_at") or conversation.get("created_at")
        yield from _turn(sender, text, at, key, message.get("uuid"))
        yield from _other_blocks(message.get("content"))
        if attached := max(len(message.get(each) or ()) for each in ("attachments", "files")):
            yield LeftOut(_ATTACHMENT, attached)

    messages = list(conversation["chat_messages"] or [])
    branch = _claude_branch(messages, conversation.get("current_leaf_message_uuid"))
    yield _chat(key, conversation.get("name"), "Claude")
    yield LeftOut(_OTHER_BRANCH, len(messages) - len(branch))
    yield from each_record(((f"message {n + 1}", messages[n]) for n in branch), read)


def _claude_branch(messages: list[Any], current: Any) -> list[int]:
    """Older exports name no parents. Where one is missing, a message follows the one before."""
    given = [message if isinstance(message, dict) else {} for message in messages]
    places = {str(each["uuid"]): n for n, each in enumerate(given) if each.get("uuid")}
    links = [str(each.get("parent_message_uuid")) for each in given]
    parents = {
        n: None if link == _CLAUDE_ROOT else places.get(link, n - 1) for n, link in enumerate(links)
    }
    leaves = parents.keys() - parents.values() or parents
    last = max(leaves, key=lambda n: (str(given[n].get("created_at") or ""), n), default=None)
    return _path_to(places.get(str(current), last), parents)


def read_pi(source: Source) -> Iterator[Item]:
    """The branch that the last entry is on. Version 1 has no ids, and no branches."""
    parents: dict[str, Any] = {}

    def link(line: str) -> tuple[()]:
        entry = json_object(line)
        if entry.get("type") != "session" and isinstance(entry.get("id"), str):
            parents[entry["id"]] = str(entry.get("parentId") or "")
        return ()

    yield from each_record(source.lines(), link)
    # Where a damaged line breaks the chain, it goes on from the line before.
    for earlier, identity in pairwise(list(parents)):
        if parents[identity] and parents[identity] not in parents:
            parents[identity] = earlier
    branch = set(_path_to(next(reversed(parents), None), parents))

    def read(line: str) -> Iterator[Item]:
        try:
            entry = json_object(line)
        except ValueError:
            return  # reported by the first pass
        if entry.get("type") != "message":
            yield LeftOut("other session entry", int(entry.get("type") != "session"))
            return
        message = entry["message"]
        if entry.get("id") and entry["id"] not in branch:
            yield LeftOut(_OTHER_BRANCH)
        elif message["role"] not in ROLES:
            yield LeftOut(_UNSPOKEN)
        else:
            at, content = entry.get("timestamp") or message.get("timestamp"), message["content"]
            yield from _turn(message["role"], _text_of(content), at, "", entry.get("id"))
            yield from _other_blocks(content)

    yield Chat("", "", "pi")
    yield from each_record(source.lines(), read)
