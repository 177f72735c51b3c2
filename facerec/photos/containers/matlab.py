"""Convert a MATLAB file on standard input to an .npz on standard output.

It runs as a process of its own, as a damaged file can crash SciPy's reader or fill the memory.
A variable that is no plain array comes out empty, so that it can be reported as unused.
"""

import io
import math
import sys
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.io import loadmat, whosmat

_OWN_BYTES = 200 * 1024**2  # what Python and SciPy need themselves
_ITEM_BYTES = {"double": 8, "int64": 8, "uint64": 8, "single": 4, "int32": 4, "uint32": 4}
_UNUSABLE = np.empty(0)


def _plain_arrays(name: str, value: object) -> Iterator[tuple[str, np.ndarray]]:
    """Give a variable's arrays: each field of a struct, and a cell array's cells as one."""
    if not isinstance(value, np.ndarray):
        yield name, _UNUSABLE
    elif value.dtype.names:
        for field in value.dtype.names:
            yield from _plain_arrays(f"{name}.{field}", value[field])
    elif value.dtype != object:
        yield name, value
    elif value.size == 1:
        yield from _plain_arrays(name, value.item())
    else:
        yield name, _joined(value.ravel(order="F").tolist())


def _joined(cells: Sequence[object]) -> np.ndarray:
    """Join names, numbers or pictures of one size. As in MATLAB, the last axis counts them."""
    plain = [c for c in cells if isinstance(c, np.ndarray) and c.dtype.kind in "uifU"]
    if len(plain) < len(cells) or len({(c.shape, c.dtype.kind == "U") for c in plain}) != 1:
        return _UNUSABLE
    return np.stack([cell.squeeze() for cell in plain], axis=-1)


def _convert(content: bytes, most_bytes: int, most_cells: int) -> bytes:
    if sys.platform == "linux":
        import resource

        most_memory = _OWN_BYTES + 3 * most_bytes
        resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
    file, arrays, wanted, total_bytes = io.BytesIO(content), {}, [], 0
    for name, shape, kind in whosmat(file):
        arrays[name] = _UNUSABLE
        if kind not in ("cell", "struct") or math.prod(shape) <= most_cells:
            wanted.append(name)
            if kind != "sparse":
                total_bytes += math.prod(shape) * _ITEM_BYTES.get(kind, 1)
    if total_bytes > most_bytes:
        raise MemoryError
    loaded = loadmat(file, variable_names=wanted)
    for name in wanted:
        del arrays[name]
        arrays.update(_plain_arrays(name, loaded.pop(name, None)))
    packed = io.BytesIO()
    np.savez(packed, **arrays)  # type: ignore[arg-type]
    return packed.getvalue()


if __name__ == "__main__":
    sys.stdout.buffer.write(_convert(sys.stdin.buffer.read(), *map(int, sys.argv[1:3])))
