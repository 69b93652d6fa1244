"""What both ends agree on: the protocol's version, its limits, and how a message is read."""

import base64
from typing import Any, TypeVar

from lumen_common.errors import EchoError

PROTOCOL = 2
# A batch is about a megabyte, but one long document travels whole.
MAX_BATCH_BYTES = 128 * 2**20
MAX_PAIRING_BYTES = 4096

Message = dict[str, Any]
Value = TypeVar("Value")


class SyncError(EchoError):
    """The other end refused, or sent what can't be used."""


class UnreachableError(SyncError):
    """The connection failed. What had arrived is kept, and the next sync goes on from there."""


def field(message: object, name: str, kind: type[Value]) -> Value:
    value = message.get(name) if isinstance(message, dict) else None
    if not isinstance(value, kind):
        raise SyncError(f"A message has no valid {name!r}. Update Echo on both ends.")
    return value


def optional_text(message: Message, name: str) -> str | None:
    return None if message.get(name) is None else field(message, name, str)


def texts(message: Message, name: str) -> list[str]:
    return [field({name: item}, name, str) for item in field(message, name, list)]


def to_text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def binary(message: object, name: str) -> bytes:
    try:
        return base64.b64decode(field(message, name, str), validate=True)
    except ValueError:
        raise SyncError(f"A message's {name!r} is not base64.") from None
