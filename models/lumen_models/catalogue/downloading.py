"""Downloads one file, resuming where an earlier try stopped."""

import hashlib
import re
from pathlib import Path

import requests
from tqdm import tqdm

from lumen_models._errors import ModelError, RefusedError

_REFUSALS = (401, 403, 404, 410, 451)
_TIMEOUTS_S = (15, 300)


def download(url: str, target: Path) -> None:
    """`target` appears only when it is whole."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    try:
        digest = _append(url, partial)
    except requests.RequestException as error:
        raise ModelError(
            f"The download of {url} stopped ({type(error).__name__}). Check the network and "
            "run the command again: it resumes."
        ) from error
    if digest:
        with partial.open("rb") as file:
            sound = hashlib.file_digest(file, "sha256").hexdigest() == digest
        if not sound:
            partial.unlink()
            raise ModelError(f"{url} arrived damaged. Run the command again.")
    partial.replace(target)


def _append(url: str, partial: Path) -> str | None:
    """Returns the file's SHA-256, if the source gave it."""
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUTS_S) as response:
        if response.status_code in _REFUSALS:
            raise RefusedError(f"The download of {url} was refused (HTTP {response.status_code}).")
        if response.status_code == 416 and have:  # nothing lies past what we have: start afresh
            partial.unlink()
            return _append(url, partial)
        response.raise_for_status()
        have = have if response.status_code == 206 else 0
        total = have + int(response.headers.get("Content-Length", 0))
        progress = tqdm(
            desc=partial.stem, total=total, initial=have, unit="B", unit_scale=True, delay=1
        )
        with progress, partial.open("ab" if have else "wb") as file:
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                progress.update(len(chunk))
        hops = [*response.history, response]
    tags = (hop.headers.get("X-Linked-ETag", "").strip('"') for hop in hops)
    return next((tag for tag in tags if re.fullmatch("[0-9a-f]{64}", tag)), None)
