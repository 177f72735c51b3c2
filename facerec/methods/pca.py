"""Do principal component analysis through the smaller of its two eigenproblems."""

from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, flatten, squared_lengths
from facerec.methods.solvers import CentredRows, count_for, gram, krylov, leading_eigenpairs

EXACT_UP_TO = 2000  # photos


@dataclass(frozen=True)
class PCA:
    """This holds k principal components of n rows of d values.

    mean: (d,).  components: (k, d), orthonormal, each with its largest entry positive.
    eigenvalues: (k,), descending variances with divisor n - 1.  weights: (n, k), of those rows.
    """

    mean: Array
    components: Array
    eigenvalues: Array
    weights: Array
    total_variance: float

    def __len__(self) -> int:
        return len(self.eigenvalues)

    @property
    def explained(self) -> Array:
        """Give the share of all variance within the first 1, 2, … k components."""
        return np.cumsum(self.eigenvalues) / self.total_variance

    def count_for(self, variance: float) -> int:
        return count_for(self.eigenvalues, variance * self.total_variance)

    def first(self, k: int) -> "PCA":
        kept = self.components[:k], self.eigenvalues[:k], self.weights[:, :k]
        return PCA(self.mean, *kept, self.total_variance)

    def project(self, rows: Array) -> Array:
        return project(rows, self.mean, self.components)

    def rebuild(self, weights: Array) -> Array:
        return self.mean + weights @ self.components

    def errors(self, items: Array) -> Array:
        """Give each item's RMS error (n, K + 1) when it is rebuilt from k = 0 … K components.

        Its square is what is left at K, plus the squares of the weights that are not used.
        """
        weights = self.project(items)
        left = squared_lengths((flatten(items) - self.rebuild(weights)).astype(float))
        unused = np.cumsum(weights[:, ::-1].astype(float) ** 2, axis=1)[:, ::-1]
        return np.sqrt((left[:, None] + np.pad(unused, ((0, 0), (0, 1)))) / self.mean.size)


def project(items: Array, mean: Array, directions: Array) -> Array:
    """Give weights (n, k) of items (n, …) along directions (k, …), measured from the mean (…)."""
    centred = np.subtract(items.reshape(len(items), -1), mean.ravel(), dtype=mean.dtype)
    return centred @ directions.reshape(len(directions), -1).T


def fit_pca(rows: Array, count: int = 1, variance: float = 0.0) -> PCA:
    """Give the first `count` components of rows (n, d), or as many more as explain `variance`.

    Fewer come back where the rank is lower. With X the rows less their mean, the components are
    the eigenvectors v of XᵀX (d by d). When n < d, the smaller problem XXᵀ u = λ u (n by n) has
    the same λ, and gives v = Xᵀu / √λ.
    """
    n, d = rows.shape
    X = CentredRows(rows)
    wanted = count, variance * X.sum_of_squares

    if n > EXACT_UP_TO and (iterated := krylov(X, *wanted)):
        values, components, weights = iterated
    elif n < d:
        values, u = leading_eigenpairs(gram(X.rows), *wanted, X.dtype)
        components = (u / np.sqrt(values)).T.astype(X.dtype) @ X.rows
        weights = u * np.sqrt(values)
    else:
        values, v = leading_eigenpairs(gram(X.rows.T), *wanted, X.dtype)
        components = np.ascontiguousarray(v.T, dtype=X.dtype)
        weights = X.rows @ components.T

    # An eigenvector's sign is arbitrary, so make its largest entry positive.
    signs = np.where(components.max(axis=1) >= -components.min(axis=1), 1, -1).astype(X.dtype)
    components *= signs[:, None]
    return PCA(X.mean, components, values / (n - 1), weights * signs, X.sum_of_squares / (n - 1))
