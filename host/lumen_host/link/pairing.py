"""Turns a short code into trust, by SPAKE2 inside TLS.

The device's certificate is one of SPAKE2's identities. So a go-between with a certificate of its
own gets another key, and neither it nor a listener can try codes offline. The laptop proves its
key first, so each guess costs one of the code's few tries.
"""

import hmac
import re
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable

from spake2 import SPAKE2_A, SPAKE2_B

from lumen_memory.merge import Message, SyncError, binary, field, to_text

CODE_DIGITS = 6
CODE_LIFETIME_S = 600
MAX_TRIES = 5
_OPEN_ATTEMPTS = 8
_ASK_AGAIN = "Ask Echo for a new one: `/pair` on its keyboard, or start `lumen serve` again."


def read_code(typed: str) -> str:
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed))
    if not re.fullmatch(f"[0-9]{{{CODE_DIGITS}}}", code):
        raise SyncError(f"A pairing code has {CODE_DIGITS} digits, as Echo shows it.")
    return code


class _Half:
    """One end's half of the exchange."""

    def __init__(self, side: type[SPAKE2_A | SPAKE2_B], code: str, certificate: str) -> None:
        self._spake = side(code.encode(), idA=b"lumen laptop", idB=certificate.encode())
        self.share = to_text(self._spake.start())

    def key(self, message: Message) -> bytes:
        share = binary(message, "share")
        try:
            return bytes(self._spake.finish(share))
        except Exception:  # spake2 refuses a bad point with errors of many kinds
            raise SyncError("The pairing message is not valid.") from None


def _proof(key: bytes, side: str) -> bytes:
    return hmac.digest(key, side.encode(), "sha256")


def claim_code(
    call: Callable[[str, Message], Message], certificate: str, code: str, name: str
) -> Message:
    """The laptop's side. Returns the device's welcome, if it proves that it knows the code."""
    half = _Half(SPAKE2_A, code, certificate)
    reply = call("pair", {"share": half.share})
    key = half.key(reply)
    proof = {"attempt": field(reply, "attempt", str), "proof": to_text(_proof(key, "laptop"))}
    welcome = call("confirm", proof | {"name": name})
    if not hmac.compare_digest(binary(welcome, "proof"), _proof(key, "device")):
        raise SyncError("What answers at that address does not know the code, so it is not Echo.")
    return welcome


class Offer:
    """The device's side: a code that works once, for a while, and for a few tries."""

    def __init__(self, certificate: str) -> None:
        self.code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        self._certificate = certificate
        self._expires = time.monotonic() + CODE_LIFETIME_S
        self._tries, self._used = 0, False
        self._keys: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def start(self, message: Message) -> Message:
        with self._lock:
            self._check_open()
            half, attempt = _Half(SPAKE2_B, self.code, self._certificate), secrets.token_hex(16)
            recent = list(self._keys.items())[-_OPEN_ATTEMPTS:]
            self._keys = dict([*recent, (attempt, half.key(message))])
            return {"attempt": attempt, "share": half.share}

    def confirm(self, message: Message) -> Message:
        """Uses the code up, if the laptop knows it."""
        with self._lock:
            self._check_open()
            proof, key = (
                binary(message, "proof"),
                self._keys.pop(field(message, "attempt", str), b""),
            )
            self._tries += 1
            if not (key and hmac.compare_digest(proof, _proof(key, "laptop"))):
                left = MAX_TRIES - self._tries
                raise SyncError(
                    f"That code is wrong. {f'Tries left: {left}.' if left else _ASK_AGAIN}"
                )
            self._used = True
            return {"proof": to_text(_proof(key, "device"))}

    def _check_open(self) -> None:
        if self._used:
            raise SyncError(f"The code has been used. {_ASK_AGAIN}")
        if self._tries >= MAX_TRIES:
            raise SyncError(f"The code is locked after {MAX_TRIES} wrong tries. {_ASK_AGAIN}")
        if time.monotonic() > self._expires:
            raise SyncError(f"The code has expired. {_ASK_AGAIN}")


def no_offer() -> SyncError:
    return SyncError(f"Echo is showing no code. {_ASK_AGAIN}")
