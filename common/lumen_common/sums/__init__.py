"""The grammar of sums, in English and Chinese, and their exact answers."""

from lumen_common.sums._grammar import Sum, calculate

__all__ = ["Sum", "calculate"]
