"""Do the maths behind the Explore page."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facerec._support.arrays import Array, unit_rows
from facerec.alignment.affine import apply_affine, fit_affine
from facerec.alignment.landmarks import left_to_right
from facerec.methods.eigenfaces import Eigenfaces
from facerec.methods.pca import PCA
from facerec.methods.scatter import person_means
from facerec.photos.photo import Points


def rebuilt_faces(pca: PCA, face: Array, ks: list[int]) -> Array:
    """Give a face rebuilt from the mean and its first k weighted eigenfaces, for each k."""
    weights = pca.project(face.reshape(1, -1))
    kept = np.arange(len(pca)) < np.array(ks)[:, None]
    return pca.rebuild(weights * kept).reshape(-1, *face.shape)


def faces_at(pca: PCA, sigmas: Array) -> Array:
    """Give rows (n, d) for weights (n, k ≤ K) given in standard deviations."""
    leading = pca.first(sigmas.shape[1])
    return leading.rebuild((sigmas * np.sqrt(leading.eigenvalues)).astype(pca.mean.dtype))


def random_faces(pca: PCA, count: int, seed: int) -> Array:
    """Give faces drawn from the Gaussian that PCA fits to the training faces."""
    return faces_at(pca, np.random.default_rng(seed).standard_normal((count, len(pca))))


def morph(pca: PCA, start: Array, end: Array, steps: int) -> Array:
    """Give rows along the straight line between two sets of weights."""
    return pca.rebuild(np.linspace(start, end, steps, dtype=pca.mean.dtype))


def between_person_share(weights: Array, codes: Array) -> Array:
    """Give the share of each component's variance that lies between people rather than within."""
    return (person_means(weights, codes)[codes] ** 2).sum(axis=0) / (weights**2).sum(axis=0)


def distance_shares(model: Eigenfaces, first: Array, second: Array) -> Array:
    """Give each component's share of two faces' squared distance; 0 for a dropped one."""
    vectors = model.embed(np.array([first, second]))
    vectors = unit_rows(vectors) if model.cosine else vectors
    squares = (vectors[0] - vectors[1]) ** 2
    return np.r_[np.zeros(model.drop_first), squares / max(squares.sum(), 1e-30)]


@dataclass(frozen=True)
class Placing:
    """This says where a person's nearest training photo ranks for a query, counted from 1."""

    rank: int
    index: int


def placing_of(person: str, ranked_people: Array, ranked_indices: Array) -> Placing | None:
    found = np.flatnonzero(ranked_people == person)
    return Placing(int(found[0]) + 1, int(ranked_indices[found[0]])) if len(found) else None


def eigenfaces_npz(model: Eigenfaces, pca: PCA) -> bytes:
    buffer = io.BytesIO()
    np.savez(
        buffer,
        mean_face=model.mean_face_,
        eigenfaces=model.eigenfaces_,
        eigenvalues=model.eigenvalues_,
        weights=pca.weights[:, : model.n_components_],
        people=model.people_,
    )
    return buffer.getvalue()


@dataclass(frozen=True)
class WorkedAlignment:
    """This is one photo's alignment, step by step.

    system @ (a11, a12, b1, a21, a22, b2) ≈ targets, ten equations for one photo's points.
    """

    points_xy: Array
    system: Array
    targets: Array
    matrix: Array
    moved_xy: Array

    @property
    def residual(self) -> float:
        return float(np.linalg.norm(self.system @ self.matrix.ravel() - self.targets))


def worked_alignment(points: Points, template_xy: Array) -> WorkedAlignment:
    points_xy = left_to_right(np.array(points))
    system = np.zeros((10, 6))
    system[0::2, :3] = system[1::2, 3:] = np.column_stack([points_xy, np.ones(5)])
    matrix = fit_affine(points_xy, template_xy)
    moved_xy = apply_affine(matrix, points_xy)
    return WorkedAlignment(points_xy, system, template_xy.ravel(), matrix, moved_xy)


def points_on_template(points: Sequence[Points | None], template_xy: Array) -> Array:
    """Give the places (n, 5, 2) where each photo's points land."""
    points_xy = left_to_right(np.array(points))
    return apply_affine(fit_affine(points_xy, template_xy), points_xy)


def photo_by_photo(pca: PCA, faces: Array) -> Array:
    """Give XXᵀ, (n, n), for those faces less the mean."""
    centred = faces.reshape(len(faces), -1) - pca.mean
    return centred @ centred.T
