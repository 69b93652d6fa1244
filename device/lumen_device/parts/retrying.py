"""A part that is missing or fails is reported once and tried again, while the rest goes on."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

RETRY_S = 2.0
_log = logging.getLogger(__name__)


class PartError(Exception):
    """`problem` is short enough for the screen. `remedy` is for the log and the doctor."""

    def __init__(self, problem: str, remedy: str, *, optional: bool = False) -> None:
        super().__init__(f"{problem} {remedy}")
        self.problem = problem
        self.optional = optional  # many an Echo is built without it


Report = Callable[[PartError], None]


class Health:
    """Tells of a part's failure once, until the part has worked again."""

    def __init__(self, name: str, report: Report) -> None:
        self._name, self._report = name, report
        self._reported = False

    def worked(self) -> None:
        self._reported = False

    def failed(self, error: Exception) -> None:
        if self._reported:
            return
        self._reported = True
        if not isinstance(error, PartError):
            _log.debug("the %s failed", self._name, exc_info=error)
            error = PartError(f"The {self._name} stopped working.", f"{error}")
        self._report(error)


def keep_running(
    health: Health,
    connect: Callable[[], AbstractContextManager[Callable[[], Any]]],
    stop: threading.Event,
) -> None:
    """`connect` gives a step that waits briefly for the part, and raises when it is lost."""
    while not stop.is_set():
        try:
            with connect() as step:
                while not stop.is_set():
                    step()
                    health.worked()
        except Exception as error:
            health.failed(error)
            stop.wait(RETRY_S)
