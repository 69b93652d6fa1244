"""Lists the evals, or runs one: `python evals [NAME [ARGUMENTS]]`."""

import ast
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
EVALS = {path.stem: path for path in HERE.glob("[a-z]*.py")}
EVALS |= {path.parent.name: path for path in HERE.glob("*/run.py")}


def listing() -> str:
    lines = ["Run one with `python evals NAME`. `python evals NAME --help` gives its options.", ""]
    for name, path in sorted(EVALS.items()):
        about = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        lines.append(f"{name:20}{about.splitlines()[0]}")
    return "\n".join(lines)


def main(name: str = "--help", *arguments: str) -> int:
    if name in ("-h", "--help"):
        print(listing())
        return 0
    if name not in EVALS:
        sys.exit(f"There is no eval {name!r}. `python evals` lists them.")
    return subprocess.call([sys.executable, EVALS[name], *arguments])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
