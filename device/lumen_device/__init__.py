"""The `lumen` command. Nothing in this package is public but the command itself."""

import os

# After each small product, numpy's idle threads would spin on the cores that llama.cpp needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
