"""What the models run on: llama.cpp and the processor's cores."""

from typing import TYPE_CHECKING

from lumen_common import lazy_face

if TYPE_CHECKING:
    from lumen_models.runtime.free_cores import Load
    from lumen_models.runtime.llama import Llama, last_complaint, usable_cores
    from lumen_models.runtime.scheduling import cores

__all__ = ["Llama", "Load", "cores", "last_complaint", "usable_cores"]

if not TYPE_CHECKING:
    __getattr__ = lazy_face(__name__)
