"""Run OpenCV's own YuNet and SFace by their fastest route, as a script of a user's would.

python opencv_pipeline.py evaluate|verify YUNET SFACE DATA

There is a process for each core. A large JPEG is decoded at 1/2, 1/4 or 1/8 size, and faces are
looked for at 320 px.
"""

import os
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np

REDUCED = {
    2_000_000: cv2.IMREAD_REDUCED_COLOR_8,
    500_000: cv2.IMREAD_REDUCED_COLOR_4,
    200_000: cv2.IMREAD_REDUCED_COLOR_2,
}


@cache
def models():
    cv2.setNumThreads(1)
    detector = cv2.FaceDetectorYN.create(sys.argv[2], "", (320, 320), 0.6)
    return detector, cv2.FaceRecognizerSF.create(sys.argv[3], "")


@cache
def archive(process):
    return zipfile.ZipFile(sys.argv[4])


def embed(name):
    """Give the unit embedding of the face that is nearest the middle, or zeros."""
    content = archive(os.getpid()).read(name) if sys.argv[1] == "verify" else name.read_bytes()
    mode = next((own for size, own in REDUCED.items() if len(content) > size), cv2.IMREAD_COLOR)
    image, (detector, network) = cv2.imdecode(np.frombuffer(content, np.uint8), mode), models()
    scale = min(1, 320 / max(image.shape))
    small = cv2.resize(image, None, fx=scale, fy=scale) if scale < 1 else image
    detector.setInputSize(small.shape[1::-1])
    if (faces := detector.detect(small)[1]) is None:
        return np.zeros(128, np.float32)
    off_centre = faces[:, :2] + faces[:, 2:4] / 2 - np.array(small.shape[1::-1]) / 2
    face = faces[np.linalg.norm(off_centre, axis=1).argmin()] / scale
    embedding = network.feature(network.alignCrop(image, face))[0]
    return embedding / np.linalg.norm(embedding)


def embed_all(names):
    with ProcessPoolExecutor() as pool:
        return np.array(list(pool.map(embed, names, chunksize=8)))


def evaluate():
    """Match each person's last photos, 30% of them, to everyone's mean."""
    people = [sorted(own.glob("*.jpg")) for own in sorted(Path(sys.argv[4]).iterdir())]
    vectors = embed_all([path for own in people for path in own])
    vectors = np.split(vectors, np.cumsum([len(own) for own in people])[:-1])
    count = min(round(0.7 * len(people[0])), len(people[0]) - 1)
    means = np.array([own[:count].mean(axis=0) for own in vectors])
    means /= np.linalg.norm(means, axis=1, keepdims=True).clip(1e-9)
    right = [(own[count:] @ means.T).argmax(axis=1) == at for at, own in enumerate(vectors)]
    return np.concatenate(right).mean()


def verify():
    """Follow LFW's protocol."""
    with zipfile.ZipFile(sys.argv[4]) as lfw:
        (folds, _), *rows = map(str.split, lfw.read("pairs.txt").decode().splitlines())
    same = np.array([len(row) == 3 for row in rows])
    pairs = [(row[:2], row[::2] if len(row) == 3 else row[2:]) for row in rows]
    paths = [f"lfw/{name}/{name}_{int(number):04}.jpg" for pair in pairs for name, number in pair]
    names, places = np.unique(paths, return_inverse=True)
    vectors = embed_all(names.tolist())[places]
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
    right = ((cosines > np.linspace(0, 1, 400)[:, None]) == same).reshape(400, int(folds), -1)
    by_fold = right.mean(axis=2)
    best = (by_fold.sum(axis=1, keepdims=True) - by_fold).argmax(axis=0)
    return by_fold[best, range(int(folds))].mean()


if __name__ == "__main__":
    print({"evaluate": evaluate, "verify": verify}[sys.argv[1]]())
