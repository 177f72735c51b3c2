"""Run dlib's usual pipeline, as face_recognition runs it. It runs under dlib's own Python.

python dlib_pipeline.py embed_as_usual|embed|points|whispers WORKERS < in.json > out.json
"""

import importlib.util
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import dlib
import numpy as np
from PIL import Image

MODELS = Path(importlib.util.find_spec("face_recognition_models").origin).parent / "models"
detector = cache(dlib.get_frontal_face_detector)


@cache
def predictor(points):
    return dlib.shape_predictor(str(MODELS / f"shape_predictor_{points}_face_landmarks.dat"))


@cache
def network():
    return dlib.face_recognition_model_v1(str(MODELS / "dlib_face_recognition_resnet_model_v1.dat"))


def largest_face(path, quick=True):
    """Find the largest face. The usual way enlarges every photo; the quick way only if need be."""
    pixels = np.array(Image.open(path).convert("RGB"))
    boxes = (quick and detector()(pixels, 0)) or detector()(pixels, 1)
    return pixels, max(boxes, key=lambda box: box.area(), default=None)


def embed_as_usual(path):
    return embed(path, quick=False)


def embed(path, quick=True):
    pixels, box = largest_face(path, quick)
    return box and list(network().compute_face_descriptor(pixels, predictor(5)(pixels, box)))


def points(path):
    pixels, box = largest_face(path)
    if box is None:
        return None
    xy = np.array([(p.x, p.y) for p in predictor(68)(pixels, box).parts()], float)
    return np.array([xy[36:42].mean(0), xy[42:48].mean(0), xy[30], xy[48], xy[54]]).tolist()


def whispers(vectors):
    return dlib.chinese_whispers_clustering(list(map(dlib.vector, vectors)), 0.5)


if __name__ == "__main__":
    work, workers = globals()[sys.argv[1]], int(sys.argv[2])
    with ProcessPoolExecutor(workers) as pool:
        json.dump(list(pool.map(work, json.load(sys.stdin), chunksize=8)), sys.stdout)
