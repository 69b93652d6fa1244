"""Faces that import a name only when it is asked for."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import getsource


def lazy_face(package: str) -> Callable[[str], object]:
    """Makes the `__getattr__` of a package that imports its names under `TYPE_CHECKING`.

    One light name then costs no start-up time for its heavy or optional neighbours.
    """

    def load(name: str) -> object:
        if name not in sys.modules[package].__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        source = _sources(package)[name]
        if source == package:
            return import_module(f"{package}.{name}")
        return getattr(import_module(source), name)

    return load


@cache
def _sources(package: str) -> dict[str, str]:
    return {
        alias.name: node.module
        for node in ast.walk(ast.parse(getsource(sys.modules[package])))
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
