"""Echo's memory. Each subpackage offers its names in its own `__init__`."""

from lumen_common.errors import StoreError

__all__ = ["StoreError"]
