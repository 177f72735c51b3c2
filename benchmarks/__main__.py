import importlib
import os
import platform
import sys
import warnings
from importlib.metadata import version

PARTS = (
    "speed",
    "pipeline",
    "accuracy",
    "verdicts",
    "verification",
    "live",
    "landmarks",
    "sorting",
    "interfaces",
    "browser",
    "load",
    "classroom",
)

warnings.filterwarnings("ignore", "The number of unique classes")  # with one photo per person
chosen = sys.argv[1:] or PARTS
if unknown := set(chosen) - set(PARTS):
    sys.exit(f"No benchmark called {unknown.pop()}. Choose from: {', '.join(PARTS)}")
libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "streamlit"))
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, {libraries}")
for part in chosen:
    importlib.import_module(f"benchmarks.{part}").main()
