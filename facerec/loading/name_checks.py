"""Check the guessed names against the faces, and overrule them only on evidence."""

from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from facerec._support.arrays import Array, unit_rows
from facerec._support.threads import Progress, in_parallel, no_progress
from facerec.evaluation.quality import quality_of
from facerec.faces.detector import Detector, find_detector, main_face
from facerec.faces.embeddings import SAME_PERSON, embeddings_of, network_is_here
from facerec.faces.points import with_detection
from facerec.faces.store import FaceStore
from facerec.photos.importer import ImportedPhotos
from facerec.photos.names.naming import Naming
from facerec.photos.names.spelling import near_spellings
from facerec.photos.photo import Photo, Points

_NAMES_CHECKED = 24
_PHOTOS_AT_FIRST, _PHOTOS_AT_MOST = 3, 12  # of one name
_FACES_OF_A_PHOTO = 6
_MOST = 0.6  # the share of a name's photos that its person must be in
_LEAST_AGAINST_A_NAMING, _LEAST_AGAINST_ONE_NAME = 3, 6  # photos
_CROWD = 3  # faces
_PLAINLY_DIFFERENT = 0.33  # a cosine that most photos of one person pass with ease
_SURELY_SAME = 0.5  # a cosine that look-alikes seldom reach


class _Shows(Enum):
    ONE_PERSON = auto()
    SEVERAL_PEOPLE = auto()
    EITHER = auto()


def check_names(found: ImportedPhotos, store: FaceStore, progress: Progress = no_progress) -> None:
    """Put the first guess that the faces allow in use, or a naming whose groups really match."""
    detector = find_detector()
    if not (detector and network_is_here() and found.namings) or found.namings[0].key == "list":
        return
    faces = _Faces(found.photos, store, detector, progress)
    guess = found.namings[0]
    naming = _settled(found.namings, faces)
    naming = naming.without(_not_people(naming, faces))
    if not naming.people:
        naming = next(each for each in found.namings if not each.people)
    found.namings = [naming if each.key == naming.key else each for each in found.namings]
    found.use_naming(naming.key)
    found.overruled = sorted(guess.people - naming.people)
    found.likely_merges = [
        pair for pair in near_spellings(naming.people)[:_NAMES_CHECKED] if faces.same(naming, *pair)
    ]


def _settled(namings: list[Naming], faces: "_Faces") -> Naming:
    for guess in (naming for naming in namings if naming.is_guess):
        judged = faces.judge(guess)
        if _really_matches(guess, faces):
            return replace(guess, doubtful=False)
        mixed = [seen for shows, seen in judged.values() if shows is _Shows.SEVERAL_PEOPLE]
        overruled = 2 * len(mixed) > len(judged) and (
            guess.doubtful or sum(mixed) >= _LEAST_AGAINST_A_NAMING
        )
        matching = sum(shows is _Shows.ONE_PERSON for shows, _ in judged.values())
        is_weak = guess.key != "folder" and (guess.doubtful or not guess.has_groups)
        if is_weak or 2 * matching < len(judged):
            # Relatives look alike too, so one name for all is no case against several names.
            rivals = [r for r in namings if r.has_groups or not guess.people]
            if rival := next((r for r in rivals if _really_matches(r, faces)), None):
                return replace(rival, doubtful=False)
        if not overruled:
            is_settled = 2 * matching > len(judged) and guess.key == "folder"
            is_unsure = guess.doubtful or 2 * matching < len(judged)
            return replace(guess, doubtful=is_unsure and not is_settled)
    raise AssertionError("The last guess names nobody, and no face overrules that.")


def _really_matches(naming: Naming, faces: "_Faces") -> bool:
    """Tell whether most photos are in groups, each group is one person, and no two are the same."""
    in_groups = sum(size for size in naming.sizes.values() if size > 1)
    if 2 * in_groups <= len(naming.names):
        return False
    judged = faces.judge(naming)
    matching = sum(shows is _Shows.ONE_PERSON for shows, _ in judged.values())
    if not judged or matching < 0.8 * len(judged):
        return False
    neighbours = list(pairwise(sorted(naming.people)))[:_PHOTOS_AT_MOST]
    return 3 * sum(faces.same(naming, *pair) for pair in neighbours) <= len(neighbours)


def _not_people(naming: Naming, faces: "_Faces") -> set[str]:
    """Give the names of albums that lie among people, and of group photos."""
    albums = {
        name
        for name, (shows, seen) in faces.judge(naming).items()
        if shows is _Shows.SEVERAL_PEOPLE and seen >= _LEAST_AGAINST_ONE_NAME
    }
    if naming.has_groups or (naming.key == "folder" and len(naming.people) > 1):
        return albums
    return albums | {name for name in _names_to_check(naming) if faces.are_crowds(naming, name)}


def _names_to_check(naming: Naming) -> list[str]:
    """Give the names with the most photos: an album is usually larger than a person's folder."""
    return [name for name, _ in naming.sizes.most_common(_NAMES_CHECKED)]


class _Faces:
    """This looks at as few of the photos as it needs, and at each one once."""

    def __init__(
        self, photos: list[Photo], store: FaceStore, detector: Detector, progress: Progress
    ) -> None:
        self._photos, self._store = list(photos), store
        self._detector, self._progress = detector, progress
        self._embeddings: dict[int, Array] = {}
        self._samples: dict[str, dict[str, list[int]]] = {}

    def judge(self, naming: Naming) -> dict[str, tuple[_Shows, int]]:
        """Give, for each name that can be judged, whom it shows and in how many clear photos."""
        samples = self._samples_of(naming)
        names = [name for name in _names_to_check(naming) if len(samples[name]) > 1]
        self._look_at([at for name in names for at in samples[name][:_PHOTOS_AT_FIRST]])
        judged = {}
        for name in names:
            clear = self._clear(samples[name][:_PHOTOS_AT_FIRST])
            if len(clear) == 1 or _commonest_share(clear, SAME_PERSON) < 1:
                clear = self._clear(samples[name])
            if len(clear) > 1:
                judged[name] = _whom(clear), len(clear)
        return judged

    def same(self, naming: Naming, first: str, second: str) -> bool:
        """Tell whether two names show one person."""
        samples = self._samples_of(naming)
        both = [self._clear(samples[name][:_PHOTOS_AT_FIRST]) for name in (first, second)]
        if not all(both):
            return False
        means = unit_rows(np.array([np.mean([own[0] for own in each], axis=0) for each in both]))
        return bool(means[0] @ means[1] > _SURELY_SAME)

    def are_crowds(self, naming: Naming, name: str) -> bool:
        """Tell whether each of a name's photos shows several faces, of which none stands out."""
        photos = (self._detected(at) for at in self._samples_of(naming)[name])
        return all(
            len(photo.detected or ()) >= _CROWD and not (photo.given or _has_main_face(photo))
            for photo in photos
        )

    def _samples_of(self, naming: Naming) -> dict[str, list[int]]:
        if naming.key not in self._samples:
            samples = defaultdict(list)
            for at in np.random.default_rng(0).permutation(len(naming.names)).tolist():
                samples[naming.names[at]].append(at)
            self._samples[naming.key] = {n: own[:_PHOTOS_AT_MOST] for n, own in samples.items()}
        return self._samples[naming.key]

    def _clear(self, photos: list[int]) -> list[Array]:
        """Give the unit embeddings of the clear faces in each of these photos that has any."""
        self._look_at(photos)
        return [self._embeddings[at] for at in photos if len(self._embeddings[at])]

    def _look_at(self, photos: list[int]) -> None:
        new = [at for at in photos if at not in self._embeddings]
        embeddings = in_parallel(self._embed, new, "Checking names", self._progress)
        self._embeddings.update(zip(new, embeddings, strict=True))

    def _embed(self, at: int) -> Array:
        faces = self._points(at)
        if not faces:
            return np.empty(0)
        raw = embeddings_of(self._store, [(self._photos[at].digest, xy) for xy in faces])
        return unit_rows(raw[~quality_of(raw, faces).is_poor])

    def _points(self, at: int) -> list[Points]:
        if given := self._photos[at].trusted_given:
            return [given]
        return list(self._detected(at).detected or ())[:_FACES_OF_A_PHOTO]

    def _detected(self, at: int) -> Photo:
        photo = self._photos[at]
        if photo.detected is None:
            image = self._store.decoded(photo.digest)
            self._photos[at] = with_detection(photo, image, self._detector)
        return self._photos[at]


def _has_main_face(photo: Photo) -> bool:
    return main_face(list(np.array(photo.detected))) is not None


def _whom(photos: list[Array]) -> _Shows:
    if _commonest_share(photos, SAME_PERSON) > _MOST:
        return _Shows.ONE_PERSON
    if _commonest_share(photos, _PLAINLY_DIFFERENT) < _MOST:
        return _Shows.SEVERAL_PEOPLE
    return _Shows.EITHER


def _commonest_share(photos: list[Array], least_cosine: float) -> float:
    """Give the share of the photos that the commonest face is in."""
    if not photos:
        return 0
    faces = np.vstack(photos)
    is_in = [(faces @ own.T).max(axis=1) > least_cosine for own in photos]
    return float(np.mean(is_in, axis=0).max())
