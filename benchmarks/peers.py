"""The tools that facerec is measured against."""

import importlib.util
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier


def as_float32_rows(faces):
    return faces.reshape(len(faces), -1).astype(np.float32)


def scikit_learn(solver, k, train_rows, people, test_rows):
    pca = PCA(k, svd_solver=solver, random_state=0)
    return nearest_neighbour(pca.fit_transform(train_rows), people, pca.transform(test_rows))


def nearest_neighbour(train, people, test):
    return KNeighborsClassifier(1, algorithm="brute").fit(train, people).predict(test)


def opencv(method, train, people, test, *options):
    model = getattr(cv2.face, f"{method}FaceRecognizer_create")(*options)
    model.train(list(train), people.astype(np.int32))
    return np.array([model.predict(face)[0] for face in test])


class Dlib:
    """dlib's pretrained network and 68-point predictor, from face_recognition_models."""

    @classmethod
    def if_installed(cls):
        found = all(map(importlib.util.find_spec, ("dlib", "face_recognition_models")))
        return cls() if found else None

    def __init__(self):
        import dlib

        models = Path(importlib.util.find_spec("face_recognition_models").origin).parent / "models"
        self._rectangle, self._detector = dlib.rectangle, dlib.get_frontal_face_detector()
        self._predictor = dlib.shape_predictor(
            str(models / "shape_predictor_68_face_landmarks.dat")
        )
        self._network = dlib.face_recognition_model_v1(
            str(models / "dlib_face_recognition_resnet_model_v1.dat")
        )

    def _shape(self, pixels):
        boxes = self._detector(pixels, int(len(pixels) < 200))
        height, width = pixels.shape[:2]
        whole = self._rectangle(0, height - width, width, height)
        return self._predictor(pixels, max(boxes, key=lambda box: box.area(), default=whole))

    def five_points(self, pixels):
        xy = np.array(
            [(p.x, p.y) for p in self._shape(np.ascontiguousarray(pixels)).parts()], float
        )
        return np.array([xy[36:42].mean(axis=0), xy[42:48].mean(axis=0), xy[30], xy[48], xy[54]])

    def embed(self, pixels):
        rgb = np.ascontiguousarray(pixels if pixels.ndim == 3 else np.dstack([pixels] * 3))
        return np.array(self._network.compute_face_descriptor(rgb, self._shape(rgb)))
