"""Time facerec against scikit-learn, OpenCV and Pillow, side by side."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA

from benchmarks import data, peers
from benchmarks.common import heading, ms, row, side_by_side
from facerec import LBPH, Eigenfaces, Fisherfaces, GaborFaces, Lab, Settings, fit_affine
from facerec._support.arrays import flatten
from facerec.alignment.affine import invert_affine
from facerec.alignment.landmarks import ANCHORS_XY
from facerec.evaluation.accuracy_by_k import accuracy_by_k
from facerec.limits import OWNER_LIMITS
from facerec.loading.loading import load_photos
from facerec.methods.pca import EXACT_UP_TO
from facerec.photos.collection import Collection
from facerec.photos.containers.sources import list_path
from facerec.workspace.adding import add_import
from facerec.workspace.store import Workspace


def report(work, ours, rivals, describe, rounds=7):
    """Print one row, against the fastest of `rivals`."""
    timings = side_by_side({"facerec": ours, **rivals}, rounds)
    seconds, result = timings.pop("facerec")
    name, (peer_seconds, peer_result) = min(timings.items(), key=lambda item: item[1][0])
    ratio = peer_seconds / seconds
    ours_cell, peer_cell = (
        f"{ms(seconds)}, {describe(result)}",
        f"{ms(peer_seconds)}, {describe(peer_result)}",
    )
    row(work, ours_cell, name, peer_cell, f"**{ratio:.1f}×**")
    return seconds


def recognisers(label, faces, people, trains, rounds):
    train, test, known, truth = faces[trains], faces[~trains], people[trains], people[~trains]
    train_rows, test_rows = peers.as_float32_rows(train), peers.as_float32_rows(test)
    on_orl = label == "ORL"

    def race(work, model, rivals):
        return report(
            f"{work}, {label}",
            lambda: model.fit(train, known).predict(test),
            rivals,
            lambda predicted: f"{(predicted == truth).sum()}/{len(truth)}",
            rounds,
        )

    def opencv(method, *options):
        return {f"OpenCV {method}": partial(peers.opencv, method, train, known, test, *options)}

    solvers = {
        f"scikit-learn {solver}": partial(
            peers.scikit_learn, solver, 100, train_rows, known, test_rows
        )
        for solver in ("randomized", "arpack", "full")[: 3 if on_orl else 2]
    }
    race("Eigenfaces k = 100", Eigenfaces(100), peers.with_pools_tamed(solvers))
    kernels = {
        f"scikit-learn KernelPCA, {solver}": partial(
            peers.kernel_pca, solver, 100, train_rows, known, test_rows
        )
        for solver in ("randomized", "arpack", "dense")[: 3 if on_orl else 1]
    }
    race("Eigenfaces k = 100", Eigenfaces(100), peers.with_pools_tamed(kernels))
    if not on_orl:  # OpenCV takes minutes at this size
        return
    race("Eigenfaces k = 100", Eigenfaces(100), kernels)
    race("Eigenfaces k = 100", Eigenfaces(100), opencv("Eigen", 100))
    race("Fisherfaces", Fisherfaces(), opencv("Fisher"))
    race("LBPH", LBPH(), opencv("LBPH"))
    race("Gabor faces", GaborFaces(), opencv("LBPH"))

    def our_curve():
        pca = Eigenfaces(1).decompose(train, 500)
        return accuracy_by_k(pca.weights, known, pca.project(flatten(test)), truth)

    def their_curve():
        pca = PCA(len(train) - 1, svd_solver="full")
        weights, queries = pca.fit_transform(train_rows), pca.transform(test_rows)
        return [
            np.mean(peers.nearest_neighbour(weights[:, :k], known, queries[:, :k]) == truth)
            for k in range(1, len(train))
        ]

    rivals = peers.with_pools_tamed({"scikit-learn, 1-NN per k": their_curve})
    report("Accuracy for every k, ORL", our_curve, rivals, lambda c: f"mean {np.mean(c):.2%}")


def aligned_london():
    lab = data.detected_lab("london").using(method="gabor")
    train, test = lab.dataset.train, lab.dataset.test
    codes = np.unique(lab.dataset.people, return_inverse=True)[1]
    heads, faces = lab.model_crops(range(len(codes))), lab.crops.of(range(len(codes)))
    report(
        "Gabor faces, London aligned",
        lambda: lab.untrained().fit(heads[train], codes[train]).predict(heads[test]),
        {"OpenCV LBPH": partial(peers.opencv, "LBPH", faces[train], codes[train], faces[test])},
        lambda predicted: f"{(predicted == codes[test]).sum()}/{len(test)}",
    )


def large_fit(count):
    faces, people = data.many_faces(count)
    rows = peers.as_float32_rows(faces)
    centred = rows - rows.mean(axis=0)
    product = centred @ centred.T if count < 4096 else centred.T @ centred
    exact = np.linalg.eigvalsh(product)[-150:].sum(dtype=float) / (count - 1)

    def ours():
        return Eigenfaces(150).fit(faces, people).eigenvalues_.sum() / exact

    def theirs(**options):
        return (
            PCA(150, random_state=0, **options).fit(rows).explained_variance_.sum(dtype=float)
            / exact
        )

    # The fewest power iterations that come within 0.02 points of our captured variance.
    bar = ours() - 2e-4
    power = next(
        n for n in range(2, 20) if theirs(svd_solver="randomized", iterated_power=n) >= bar
    )
    randomized = partial(theirs, svd_solver="randomized", iterated_power=power)
    exact_rivals = {
        f"scikit-learn {solver}": partial(theirs, svd_solver=solver)
        for solver in ("arpack", "covariance_eigh")[: 1 + (count > 4096)]
    }
    approximate = {f"scikit-learn randomized, {power} iterations": randomized}
    # Where facerec is exact, the exact solvers also get a row to themselves.
    for rivals in (
        (exact_rivals, approximate) if count <= EXACT_UP_TO else [exact_rivals | approximate]
    ):
        tamed = peers.with_pools_tamed(rivals)
        report(f"Fit {count:,} faces, k = 150", ours, tamed, "{:.2%}".format, rounds=3)


def import_portraits(folder):
    points = data.write_portraits(folder / "photos", 48)

    def pillow_loop():
        faces = []
        for path, points_xy in points.items():
            to_photo = invert_affine(fit_affine(points_xy, ANCHORS_XY)).ravel()
            image = Image.open(path).convert("L")
            faces.append(
                image.transform(
                    (64, 64), Image.Transform.AFFINE, to_photo, Image.Resampling.BICUBIC
                )
            )
        return faces

    def ours(store):
        settings = Settings("eigenfaces")
        pixels = loaded = load_photos(list_path(folder / "photos", OWNER_LIMITS), settings)
        if store:
            (folder / "w.sqlite").unlink(missing_ok=True)
            pixels = Workspace.create(folder / "w.sqlite", "timed")
            add_import(pixels, loaded)
        return Lab(Collection(loaded.found.photos), pixels, settings).model_crops(
            range(len(points))
        )

    for work, store in (("Import and align", False), ("Import, align and store", True)):
        rivals = {"Pillow decode and warp": pillow_loop}
        title = f"{work} 48 JPEGs of 12 MP"
        report(title, partial(ours, store), rivals, lambda faces: f"{len(faces)} faces", 3)


def main():
    heading("Speed against peers", "Work", "facerec", "Fastest peer", "Its time", "Ratio")
    recognisers("ORL", data.orl_faces(), data.ORL_PEOPLE, data.orl_split(7), rounds=7)
    aligned_london()
    faces, people = data.many_faces(4000)
    recognisers("4,000 faces", faces, people, np.arange(4000) % 10 < 7, rounds=3)
    for count in (2000, 10000):
        large_fit(count)
    with tempfile.TemporaryDirectory() as folder:
        import_portraits(Path(folder))
