"""Do the numerical work of PCA: centring, the Gram matrix and the eigensolvers."""

import numpy as np

from facerec._support.arrays import Array, squared_lengths
from facerec.errors import FacerecError

_DOUBLE_PRECISION_UP_TO = 1000  # rows of the eigenproblem; beyond, float64 takes twice as long


class CentredRows:
    """This is X, the rows (n, d) less their mean. It is float32, unless they are float64."""

    def __init__(self, rows: Array) -> None:
        self.dtype: type[np.floating] = np.float64 if rows.dtype == np.float64 else np.float32
        self.mean: Array = rows.mean(axis=0, dtype=float).astype(self.dtype)
        self.rows = np.subtract(rows, self.mean, dtype=self.dtype)
        self.sum_of_squares = float(squared_lengths(self.rows).sum(dtype=float))
        size = len(rows) * float(np.square(self.mean, dtype=float).sum())
        if self.sum_of_squares <= (10 * np.finfo(self.dtype).eps) ** 2 * size:  # only rounding
            raise FacerecError("The training photos are all identical. Add some that differ.")


def gram(rows: Array) -> Array:
    """Give rows @ rows.T. Of a large one, only the lower half is filled."""
    if len(rows) <= _DOUBLE_PRECISION_UP_TO:
        precise = rows.astype(float, copy=False)
        return precise @ precise.T
    # SciPy solves these, and its threads would fight NumPy's, which doubles the time.
    from scipy.linalg import get_blas_funcs

    syrk = get_blas_funcs("syrk", [rows])
    transposed = not rows.flags.f_contiguous
    return syrk(1, rows.T if transposed else rows, trans=transposed, lower=True)


def count_for(values: Array, wanted: float) -> int:
    return min(int(np.searchsorted(np.cumsum(values), wanted * (1 - 1e-9))) + 1, len(values))


def leading_eigenpairs(
    matrix: Array, count: int, wanted: float, dtype: type
) -> tuple[Array, Array]:
    """Give the largest non-zero eigenvalues and their vectors: `count`, or enough for `wanted`."""
    size = len(matrix)
    if size > _DOUBLE_PRECISION_UP_TO:
        from scipy.linalg import eigh

        few = not wanted and count < size / 4
        subset = {"subset_by_index": (size - count, size - 1)} if few else {"driver": "evd"}
        values, vectors = eigh(matrix, overwrite_a=True, check_finite=False, **subset)
    else:
        values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[::-1].astype(float), vectors[:, ::-1]
    noise = values[0] * (1e-12 if dtype == np.float64 else 5e-7)
    values = values[values > noise]
    keep = min(max(count, count_for(values, wanted)), len(values))
    return values[:keep], vectors[:, :keep]


def krylov(X: CentredRows, count: int, wanted: float) -> tuple[Array, Array, Array] | None:
    """Give values, components and weights by block Krylov iteration, unless exact is cheaper.

    From seeded rows B, it collects B, B XᵀX, B (XᵀX)², … and solves the eigenproblem within their
    span, until the captured variance stops rising. No product is thrown away, unlike in the
    power method, so a few passes over X suffice.
    """
    centred, dtype = X.rows, X.dtype
    n, d = centred.shape
    step = max(48, count * 2 // 3)
    block = centred[np.random.default_rng(0).choice(n, min(step, n), replace=False)]
    basis, weights = np.empty((0, d), dtype), np.empty((0, n), dtype)
    projected = np.empty((0, 0))
    captured: list[Array] = []  # per round, the variance within the first 1, 2, … components
    while len(basis) + step <= min(n, d) * 0.4:
        block = _orthonormal_to(basis, block)
        if not len(block):
            return None
        block_weights = block @ centred.T
        basis, weights = np.vstack([basis, block]), np.vstack([weights, block_weights])
        new = (block_weights @ weights.T).astype(float)
        projected = np.block([[projected, new[:, : len(projected)].T], [new]])
        values = np.linalg.eigvalsh(projected)[::-1]
        captured.append(np.cumsum(values))
        if _settled(captured, max(count, count_for(values, wanted))):
            values, vectors = leading_eigenpairs(projected, count, wanted, dtype)
            vectors = vectors.astype(dtype)
            return values, vectors.T @ basis, weights.T @ vectors
        block = block_weights @ centred
    return None


def _settled(captured: list[Array], k: int) -> bool:
    """Tell whether all further rounds, whose gains fall geometrically, would add under 0.05%."""
    if len(captured) < 3 or len(captured[-3]) < k:
        return False
    earlier, previous, latest = (sums[k - 1] for sums in captured[-3:])
    ratio = min((latest - previous) / max(previous - earlier, 1e-30), 0.9)
    return bool((latest - previous) * ratio / (1 - ratio) < 5e-4 * latest)


def _orthonormal_to(basis: Array, block: Array) -> Array:
    """Give orthonormal rows that span what `block` adds to the orthonormal rows of `basis`."""
    block = block / np.maximum(np.linalg.norm(block, axis=1, keepdims=True), 1e-30)
    for floor in (1e-9, 0.1):  # the second pass repairs the first one's rounding
        block = block - (block @ basis.T) @ basis
        wide = block.astype(float)
        lengths, directions = np.linalg.eigh(wide @ wide.T)
        real = lengths > floor
        block = (directions[:, real] / np.sqrt(lengths[real])).T.astype(block.dtype) @ block
    return block
