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
        chat_models_for,
        defaults,
        listing,
        models_folder,
        sampling_for,
    )
    from lumen_models.catalogue.fetching import (
        Tell,
        can_convert,
        fetch,
        fetch_default,
        locate,
        remove,
        tell_stderr,
    )

__all__ = [
    "QUANTIZATIONS", "Listing", "Sampling", "Tell", "can_convert", "catalogue", "chat_models",
    "chat_models_for", "defaults", "fetch", "fetch_default", "listing", "locate", "models_folder",
    "remove", "sampling_for", "tell_stderr",
]  # fmt: skip

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
