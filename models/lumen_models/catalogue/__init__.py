"""Which models there are, and getting them onto this machine."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_models.catalogue.entries import (
        QUANTIZATIONS,
        Listing,
        Sampling,
        catalogue,
        chat_models,
        defaults,
        listing,
        models_folder,
        sampling_for,
    )
    from lumen_models.catalogue.fetching import (
        Tell,
        fetch,
        fetch_default,
        locate,
        remove,
        tell_stderr,
    )

__all__ = [
    "QUANTIZATIONS", "Listing", "Sampling", "Tell", "catalogue", "chat_models", "defaults", "fetch",
    "fetch_default", "listing", "locate", "models_folder", "remove", "sampling_for", "tell_stderr",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
