"""Says how far long work has come: in place on a terminal, and now and then in a log."""

import sys
import time

import click

_LIVE_EVERY_S, _LOGGED_EVERY_S = 0.3, 5


class Progress:
    def __init__(self) -> None:
        self._live, self._shown_at = sys.stderr.isatty(), time.monotonic()

    def show(self, line: str) -> None:
        if time.monotonic() - self._shown_at > (_LIVE_EVERY_S if self._live else _LOGGED_EVERY_S):
            self._shown_at = time.monotonic()
            self.clear()
            click.echo(line, nl=not self._live, err=True)

    def count(self, doing: str, *counts: int) -> None:
        self.show(f"{doing}: {' of '.join(f'{count:,}' for count in counts)}")

    def clear(self) -> None:
        if self._live:
            click.echo("\r\x1b[K", nl=False, err=True)
