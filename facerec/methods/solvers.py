"""The numerical side of PCA: products that stay exact in float32, and the eigensolvers."""

import numpy as np

from facerec._support.arrays import Array
from facerec.errors import FacerecError

_EXACT_SUM_LENGTH = 2048  # see _gram
_DOUBLE_PRECISION_UP_TO = 1000  # rows of the eigenproblem; beyond, float64 takes twice as long


class CentredRows:
    """X: rows (n, d) less their mean. float64 stays float64, and all else becomes float32.

    Whole pixel values are centred on the rounded mean instead. They stay whole, so XXᵀ comes
    out free of rounding, and what is left of the mean is taken out of that small matrix.
    """

    def __init__(self, rows: Array) -> None:
        n, d = rows.shape
        self.dtype: type[np.floating] = np.float64 if rows.dtype == np.float64 else np.float32
        exact_mean = _column_means(rows, self.dtype)
        self.mean: Array = exact_mean.astype(self.dtype)
        self._whole = n < min(d, _DOUBLE_PRECISION_UP_TO) and _all_whole(rows[0])
        centre = np.rint(self.mean) if self._whole else self.mean
        self.rows = np.subtract(rows, centre, dtype=self.dtype)
        left_over = exact_mean - centre if self._whole else np.zeros(1)
        squares = np.einsum("ij,ij->i", self.rows, self.rows).sum(dtype=float)
        self.sum_of_squares = float(squares - n * left_over @ left_over)
        rounding = (10 * np.finfo(self.dtype).eps) ** 2 * n * float(exact_mean @ exact_mean)
        if self.sum_of_squares <= rounding:
            raise FacerecError("The training photos are all identical. Add some that differ.")

    def times_transpose(self) -> Array:
        """XXᵀ, (n, n)."""
        gram = _gram(self.rows)
        if self._whole:
            gram -= gram.mean(axis=0)
            gram -= gram.mean(axis=1, keepdims=True)
        return gram

    def transpose_times(self) -> Array:
        """XᵀX, (d, d)."""
        return _gram(self.rows.T)

    def combined(self, shares: Array) -> Array:
        """shares (k, n) times X. Eigenvectors of XXᵀ sum to zero, so any leftover mean cancels."""
        return shares.astype(self.dtype) @ self.rows


def _column_means(rows: Array, dtype: type) -> Array:
    # Short sums in the working precision, added up in float64: fast, and exact for pixels.
    sums = [rows[at : at + 256].sum(axis=0, dtype=dtype) for at in range(0, len(rows), 256)]
    return np.sum(sums, axis=0, dtype=float) / len(rows)


def _all_whole(row: Array) -> bool:
    return bool((row == np.rint(row)).all() and np.ptp(row) > 16)


def _gram(rows: Array) -> Array:
    """rows @ rows.T. float32 holds whole sums below 2²⁴ exactly, so small problems sum in parts."""
    if len(rows) > _DOUBLE_PRECISION_UP_TO:
        # SciPy solves these, and its threads would fight NumPy's. Only the lower half is filled.
        from scipy.linalg import get_blas_funcs

        syrk = get_blas_funcs("syrk", [rows])
        transposed = not rows.flags.f_contiguous
        return syrk(1, rows.T if transposed else rows, trans=transposed, lower=True)
    gram = np.zeros((len(rows), len(rows)))
    for at in range(0, rows.shape[1], _EXACT_SUM_LENGTH):
        part = rows[:, at : at + _EXACT_SUM_LENGTH]
        gram += part @ part.T
    return gram


def count_for(values: Array, wanted: float) -> int:
    return min(int(np.searchsorted(np.cumsum(values), wanted * (1 - 1e-9))) + 1, len(values))


def leading_eigenpairs(
    matrix: Array, count: int, wanted: float, dtype: type
) -> tuple[Array, Array]:
    """The largest eigenvalues and their vectors: `count`, or more to sum to `wanted`; none zero."""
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
    """Values, components and weights by block Krylov iteration, or None if exact is cheaper.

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
    """Whether all further rounds, whose gains fall off geometrically, would add under 0.05%."""
    if len(captured) < 3 or len(captured[-3]) < k:
        return False
    earlier, previous, latest = (sums[k - 1] for sums in captured[-3:])
    ratio = min((latest - previous) / max(previous - earlier, 1e-30), 0.9)
    return bool((latest - previous) * ratio / (1 - ratio) < 5e-4 * latest)


def _orthonormal_to(basis: Array, block: Array) -> Array:
    """Orthonormal rows that span what `block` adds to the orthonormal rows of `basis`."""
    block = block / np.maximum(np.linalg.norm(block, axis=1, keepdims=True), 1e-30)
    for floor in (1e-9, 0.1):  # the second pass repairs the first one's rounding
        block = block - (block @ basis.T) @ basis
        wide = block.astype(float)
        lengths, directions = np.linalg.eigh(wide @ wide.T)
        real = lengths > floor
        block = (directions[:, real] / np.sqrt(lengths[real])).T.astype(block.dtype) @ block
    return block
