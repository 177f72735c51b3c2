"""Run the tools that facerec is measured against."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA, KernelPCA
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import ThreadpoolController

from facerec.networks.assets import YUNET


def with_pools_tamed(rivals):
    """Add each rival twice more: with only NumPy's BLAS on every core, and with only SciPy's.

    scikit-learn uses both, and OpenMP too, and left alone their threads fight for the cores.
    """
    pools = ThreadpoolController()
    files = [pool["filepath"] for pool in pools.info()]

    def tamed(run, free):
        with pools.select(filepath=[f for f in files if f"{free}.libs" not in f]).limit(limits=1):
            return run()

    return rivals | {
        f"{name}, only {free}'s threads": partial(tamed, run, free.lower())
        for name, run in rivals.items()
        for free in ("NumPy", "SciPy")
    }


def as_float32_rows(faces):
    return faces.reshape(len(faces), -1).astype(np.float32)


def scikit_learn(solver, k, train_rows, people, test_rows):
    pca = PCA(k, svd_solver=solver, random_state=0)
    return nearest_neighbour(pca.fit_transform(train_rows), people, pca.transform(test_rows))


def kernel_pca(solver, k, train_rows, people, test_rows):
    """Run KernelPCA, which takes the same short cut as facerec but makes no eigenfaces."""
    pca = KernelPCA(k, eigen_solver=solver, random_state=0)
    return nearest_neighbour(pca.fit_transform(train_rows), people, pca.transform(test_rows))


def nearest_neighbour(train, people, test):
    return KNeighborsClassifier(1, algorithm="brute").fit(train, people).predict(test)


def opencv(method, train, people, test, *options):
    model = getattr(cv2.face, f"{method}FaceRecognizer_create")(*options)
    model.train(list(train), people.astype(np.int32))
    return np.array([model.predict(face)[0] for face in test])


def opencv_pipeline(work, data, network):
    script = Path(__file__).with_name("opencv_pipeline.py")
    command = [sys.executable, script, work, YUNET.find(), network, data]
    return float(subprocess.run(command, capture_output=True, check=True).stdout)


def dlib_python():
    path = Path(
        os.environ.get("DLIB_PYTHON") or Path(__file__).parents[1] / ".venv-dlib/bin/python"
    )
    return path if path.exists() else None


def dlib(work, paths, workers=2):
    """Run dlib its fastest way: a process for each core, with one BLAS thread each."""
    script = Path(__file__).with_name("dlib_pipeline.py")
    done = subprocess.run(
        [dlib_python(), script, work, str(workers)],
        input=json.dumps(list(paths), default=str),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


@cache
def _dlib_on(work, photos):
    with tempfile.TemporaryDirectory() as folder:
        for digest, content in photos:
            Path(folder, digest).write_bytes(content)
        digests = [digest for digest, _ in photos]
        return dict(zip(digests, dlib(work, [Path(folder, d) for d in digests]), strict=True))


def dlib_on(work, lab):
    """Give dlib's result for each of a lab's photos by digest, or None where it finds no face."""
    return _dlib_on(
        work, tuple((p.digest, lab.store.original(p.digest)) for p in lab.collection.photos)
    )


def dlib_vectors(lab, work="embed_as_usual"):
    """Give a row for each of the collection's photos.

    One without a face is far from every other.
    """
    found, random = dlib_on(work, lab), np.random.default_rng(0)
    return np.array([found[p.digest] or random.normal(0, 9, 128) for p in lab.collection.photos])
