"""What the mind tells whoever is listening. It knows no screen or speaker."""

from dataclasses import dataclass

from lumen_common.errors import DiskError


@dataclass(frozen=True)
class Ready:
    """The model is warm."""


@dataclass(frozen=True)
class Token:
    """The next piece of the reply."""

    text: str


@dataclass(frozen=True)
class Reply:
    """The end of a turn, which is on disk by now. `text` is its tokens, joined."""

    text: str
    recalled: tuple[str, ...] = ()
    interrupted: bool = False
    did: str = "talk"  # what the turn was taken for


@dataclass(frozen=True)
class Remembered:
    """Facts from this turn are on disk. It comes before the reply's tokens."""

    statements: tuple[str, ...]


@dataclass(frozen=True)
class Forgot:
    """Something was erased, so input history and scrollback must be cleared too."""


@dataclass(frozen=True)
class Announcement:
    """What Echo says unprompted: `birth`, `greeting`, `reminder`, `result` or `notice`."""

    kind: str
    text: str


@dataclass(frozen=True)
class NotKept(Announcement):
    """A notice that the disk would not take this turn, which is answered all the same."""

    error: DiskError


@dataclass(frozen=True)
class Failure:
    """Takes the place of a turn's `Reply`. After a fatal one, nothing follows."""

    message: str
    fatal: bool = False


Event = Ready | Token | Reply | Remembered | Forgot | Announcement | Failure
