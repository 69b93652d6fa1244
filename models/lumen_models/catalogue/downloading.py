"""Downloads one file through huggingface-hub, and tries again when the network fails.

It takes the two steps of `hf_hub_download` itself, since that function throws an unfinished file
away, checks no SHA-256, and serves only the hub.
"""

import hashlib
import os
import re
import time
from collections.abc import Callable
from pathlib import Path

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get

from lumen_common.home import move
from lumen_models._errors import ModelError, RefusedError
from lumen_models.catalogue.entries import Listing

WAITS_S = (2, 5, 15)
_REFUSALS = (401, 403, 404, 410, 451)
_HEADERS = {"Accept": "*/*", "Accept-Encoding": "identity"}  # the file itself, byte for byte

constants.HF_HUB_DISABLE_TELEMETRY = True


def download(item: Listing, name: str, target: Path, tell: Callable[[str], None]) -> None:
    """`target` appears only when it is whole."""
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    url, partial = _url(item, name), target.with_name(f"{target.name}.part")
    mirror = "" if "://" in item.repository else f" {_mirror_advice()}"
    for wait in (*WAITS_S, None):
        try:
            digest = _complete(url, partial)
            break
        except (httpx2.HTTPError, OSError) as error:
            if isinstance(error, OSError) and error.errno:  # the disk's, not the network's
                raise
            status = _status(error)
            cause = f"HTTP {status}" if status else type(error).__name__
            if status in _REFUSALS:
                raise RefusedError(
                    f"The download of {url} was refused ({cause}).{mirror}"
                ) from None
            if wait is None:
                raise ModelError(
                    f"The download of {url} stopped ({cause}). Check the network and run the "
                    f"command again: it resumes.{mirror}"
                ) from error
            first = wait == WAITS_S[0]
            tell(f"The download stopped ({cause}). Trying again in {wait} s.{mirror * first}")
            time.sleep(wait)
        except (httpx2.InvalidURL, ValueError) as error:
            raise ModelError(
                f"Can't ask for {name}: {error}. Check HF_ENDPOINT, HTTPS_PROXY and ALL_PROXY."
            ) from error
    if digest and digest != _sha256(partial):
        partial.unlink()
        raise ModelError(f"{url} arrived damaged. Run the command again.")
    move(partial, target)


def _url(item: Listing, name: str) -> str:
    if "://" in item.repository:
        return f"{item.repository}/{name}"
    if constants.is_offline_mode():
        raise ModelError(f"{item.name} can't be fetched while HF_HUB_OFFLINE is set. Unset it.")
    hub = os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or "https://huggingface.co"
    if not re.match(r"https?://[^/]", hub):
        raise ModelError(
            "HF_ENDPOINT must be a mirror's whole address, which starts with https://."
        )
    return hf_hub_url(item.repository, name, revision=item.revision, endpoint=hub)


def _mirror_advice() -> str:
    if os.environ.get("HF_ENDPOINT"):
        return "Check the mirror that HF_ENDPOINT names."
    return "If Hugging Face is blocked where you are, set HF_ENDPOINT to a mirror's address."


def _complete(url: str, partial: Path) -> str | None:
    """Adds what `partial` lacks. Returns the file's SHA-256, if the source gave it."""
    # Every model is public, so no mirror is sent the user's token.
    about = get_hf_file_metadata(url, token=False, headers=dict(_HEADERS))
    have = partial.stat().st_size if partial.exists() else 0
    digest = about.etag if re.fullmatch("[0-9a-f]{64}", about.etag or "") else None
    # A power cut may have torn what is here, which only a checksum would show. A zip has its own.
    if have > (about.size or 0) or not (digest or url.endswith(".zip")):
        have = 0
    with partial.open("ab" if have else "wb") as file:
        http_get(
            url,
            file,
            resume_size=have,
            headers=_HEADERS,
            expected_size=about.size,
            displayed_filename=partial.stem,
        )
    return digest


def _status(error: Exception) -> int:
    response = getattr(error, "response", None)
    return response.status_code if isinstance(response, httpx2.Response) else 0


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
