"""Echo's memory. Each subpackage offers its names in its own `__init__`."""

from lumen_common.errors import EchoError

StoreError = EchoError  # its name in docs/programming.md

__all__ = ["StoreError"]
