"""The rules of the layout that import-linter can't state."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PATHS = [path for path in ROOT.glob("*/lumen_*/**/*.py") if "shipped" not in path.parts]


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts[1:]).removesuffix(".__init__")


def imports_in(path):
    nodes = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
    return [(n.module, a.name) for n in nodes if n.module.startswith("lumen_") for a in n.names]


IMPORTS = {module_of(path): imports_in(path) for path in PATHS}
FACES = {
    package: {name: source for source, name in IMPORTS[package]}
    for package in (module_of(path) for path in PATHS if path.name == "__init__.py")
}


def may_import(importer, module, name):
    """Outside a subpackage only its face is seen. A package's own modules are, unless private."""
    mine, theirs = importer.split("."), module.split(".")
    if mine[:2] == theirs[:2]:
        return True
    if module in FACES:
        return name in FACES[module] or (len(theirs) == 1 and not name.startswith("_"))
    return len(theirs) == 2 and (mine[0] == theirs[0] or not theirs[1].startswith("_"))


def defining_module(module, name):
    source = FACES.get(module, {}).get(name, module)
    if source != module:
        return defining_module(source, name)
    return f"{module}.{name}" if f"{module}.{name}" in IMPORTS else module


def test_nothing_reaches_past_a_face():
    assert [
        f"{importer} takes {name} from {module}"
        for importer, imports in IMPORTS.items()
        for module, name in imports
        if not may_import(importer, module, name)
    ] == []


def test_no_module_hides_a_name_of_its_face():
    assert [
        f"{package}.{name}"
        for package, names in FACES.items()
        for name, source in names.items()
        if source != package and f"{package}.{name}" in IMPORTS
    ] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        importer: {defining_module(module, name) for module, name in imports}
        for importer, imports in IMPORTS.items()
    }
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("package", ["lumen_device", "lumen_host"])
def test_listing_the_commands_loads_no_model_library(package):
    program = (
        f"import sys; from {package}.commands.main import main\n"
        "try: main()\n"
        "finally: print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, "--help"], text=True).split()
    assert not {"ctranslate2", "llama_cpp", "onnxruntime", "sounddevice", "vosk"} & set(loaded)


def test_only_the_memory_speaks_sql():
    sql = re.compile(r"store\.(query|stream|value|connection)\b|select_facts")
    outside = [path for path in PATHS if "lumen_memory" not in path.parts]
    assert [module_of(path) for path in outside if sql.search(path.read_text("utf-8"))] == []
