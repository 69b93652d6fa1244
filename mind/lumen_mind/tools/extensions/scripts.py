"""Runs a trusted skill's script, with no shell, within limits on time and output."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lumen_common import Cancelled, never
from lumen_common.text import printable

MAX_SECONDS = 10.0
MAX_OUTPUT_BYTES = 16_000
_KEPT_VARIABLES = ("PATH", "HOME", "LANG", "TZ", "TMPDIR")  # and so no passwords or tokens


class ToolError(Exception):
    """A call failed. The message says how, in words that the user can be told."""


def run_script(
    script: Path,
    folder: Path,
    arguments: Sequence[str],
    request: str,
    cancelled: Cancelled = never,
) -> str:
    """The script gets the user's request on its standard input."""
    python = [sys.executable, "-B", "-E", "-X", "utf8"] if script.suffix == ".py" else []
    try:
        process = subprocess.Popen(
            [*python, str(script), *arguments],
            cwd=folder,
            env={name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise ToolError(f"it can't be started ({getattr(error, 'strerror', error)})") from None
    assert process.stdin and process.stdout
    with process:
        try:
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.write(request.encode()[:4096])  # a pipe holds this without waiting
            output = _collect(process, process.stdout.fileno(), cancelled)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # with any children that it left
    if process.returncode:
        raise ToolError(f"it ended with status {process.returncode}")
    return printable(output.decode(errors="replace")).strip()


def _collect(process: subprocess.Popen[bytes], pipe: int, cancelled: Cancelled) -> bytes:
    output, deadline = b"", time.monotonic() + MAX_SECONDS
    while time.monotonic() < deadline:
        if cancelled():
            raise ToolError("it was interrupted")
        ended = process.poll() is not None
        ready = select.select([pipe], [], [], 0 if ended else 0.05)[0]
        if chunk := os.read(pipe, 4096) if ready else b"":
            output += chunk
            if len(output) > MAX_OUTPUT_BYTES:
                raise ToolError(f"it printed more than {MAX_OUTPUT_BYTES:,} bytes")
        elif ended:
            return output
        elif ready:
            time.sleep(0.005)  # it has closed its output, and is about to end
    raise ToolError(f"it took more than {MAX_SECONDS:g} seconds")
