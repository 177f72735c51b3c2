"""A MATLAB file on standard input to an .npz on standard output.

It runs as a process of its own, as a damaged file can crash SciPy's reader.
"""

import io
import math
import sys

import numpy as np
from scipy.io import loadmat, whosmat


def _plain(array: np.ndarray) -> np.ndarray:
    """A cell array of names or numbers, as an ordinary one."""
    return np.array([cell.ravel()[0] for cell in array.ravel()]) if array.dtype == object else array


if __name__ == "__main__":
    file, most_values = io.BytesIO(sys.stdin.buffer.read()), int(sys.argv[1])
    variables = [v for v in whosmat(file) if v[2] not in ("struct", "sparse", "object", "function")]
    if sum(math.prod(shape) for _, shape, _ in variables) > most_values:
        sys.exit("its arrays are over the limit")
    loaded = loadmat(file, variable_names=[name for name, _, _ in variables])
    packed = io.BytesIO()
    arrays = {name: _plain(loaded[name]) for name, _, _ in variables}
    np.savez(packed, **arrays)  # type: ignore[arg-type]
    sys.stdout.buffer.write(packed.getvalue())
