"""The models that Echo runs, and their catalogue. Each subpackage offers its own names."""

from lumen_models._errors import ModelError

__all__ = ["ModelError"]
