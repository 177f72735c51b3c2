"""Run ONNX graphs. Each is built from its maker's file once, and kept beside the downloads."""

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from facerec._support.files import appearing_whole
from facerec.errors import FacerecError
from facerec.home import home

_loading = threading.Lock()


def session(name: str, source: Path, build: Callable[[bytes], bytes]) -> Any:
    """It may be shared between threads. name: change it whenever `build` changes."""
    with _loading:
        return _session(name, source, build)


@cache
def _session(name: str, source: Path, build: Callable[[bytes], bytes]) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the library reports its use to its maker
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller had loaded it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # photos are spread over the cores instead
    options.log_severity_level = 3
    graph = _graph(home() / "assets" / f"{name}.graph", source, build)
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _graph(kept: Path, source: Path, build: Callable[[bytes], bytes]) -> bytes:
    with suppress(OSError):
        content = kept.read_bytes()
        if hashlib.sha256(graph := content[:-32]).digest() == content[-32:]:
            return graph
    graph = build(source.read_bytes())
    with suppress(FacerecError), appearing_whole(kept) as partial:  # else it is built each time
        partial.write_bytes(graph + hashlib.sha256(graph).digest())
    return graph
