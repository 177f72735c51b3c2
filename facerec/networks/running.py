"""Run ONNX graphs. Each is built from its maker's file once, and kept beside the downloads."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from facerec._support.arrays import Array
from facerec._support.files import appearing_whole
from facerec.errors import FacerecError
from facerec.home import home
from facerec.networks.graph import INPUT

_ON_WINDOWS = (
    "Install Microsoft's Visual C++ runtime from https://aka.ms/vs/17/release/vc_redist.x64.exe, "
    "and start facerec again"
)
_loading = threading.Lock()
_sessions: dict[str, Any] = {}


def run_graph(name: str, version: str, build: Callable[[], bytes], pixels: Array) -> Array:
    """Run the graph that `build` writes. Its version must change whenever that graph does."""
    with _loading:
        if name not in _sessions:
            file_name = f"{name}-{version}+{_runtime().__version__}.graph"
            _sessions[name] = open_session(_graph(name, home() / "assets" / file_name, build))
    return _sessions[name].run(None, {INPUT: np.ascontiguousarray(pixels)})[0]


def runtime_version() -> tuple[int, int]:
    major, minor, *_ = _runtime().__version__.split(".")
    return int(major), int(minor)


def _runtime() -> Any:
    if problem := runtime_problem():
        raise FacerecError(f"{problem}.")
    import onnxruntime

    return onnxruntime


@cache
def runtime_problem() -> str | None:
    """Load ONNX Runtime. If it cannot be loaded, say so, and how to mend that."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the library reports its use to its maker
    try:
        import onnxruntime
    except (ImportError, OSError):
        remedy = _ON_WINDOWS if sys.platform == "win32" else "Install facerec's requirements again"
        return f"ONNX Runtime, which runs the networks, cannot be loaded. {remedy}"
    onnxruntime.disable_telemetry_events()  # in case the caller had loaded it already
    return None


def open_session(graph: bytes) -> Any:
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # photos are spread over the cores instead
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _graph(name: str, kept: Path, build: Callable[[], bytes]) -> bytes:
    with suppress(OSError):
        content = kept.read_bytes()
        if hashlib.sha256(graph := content[:-32]).digest() == content[-32:]:
            return graph
    graph = build()
    for outdated in kept.parent.glob(f"{name}-*.graph"):
        with suppress(OSError):
            outdated.unlink()
    with suppress(FacerecError), appearing_whole(kept) as partial:  # else it is built each time
        partial.write_bytes(graph + hashlib.sha256(graph).digest())
    return graph
