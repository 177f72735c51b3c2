"""Hold a set of photos, whether just read or stored in a workspace."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable

from facerec._support.cache import lazy_property
from facerec.photos.photo import Photo, natural_key


class Collection:
    """This is an unchanging list of photos in natural order: by person, then by path."""

    def __init__(self, photos: Iterable[Photo]) -> None:
        unsorted = list(photos)
        order = {name: (natural_key(name), name) for name in {photo.person for photo in unsorted}}
        self.photos = tuple(sorted(unsorted, key=lambda p: (order[p.person], natural_key(p.path))))

    @lazy_property
    def key(self) -> str:
        """Give a key that changes whenever anything does that a result can depend on."""
        described = [
            (photo._replace(reviewed=False, tags=()), bool(photo.trusted_given))
            for photo in self.photos
        ]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()

    @lazy_property
    def content_key(self) -> str:
        """Give a key that is the same in an export, and before and after detection."""
        described = [(p.digest, p.person, p.given, p.face or 0) for p in self.photos if p.person]
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()

    @lazy_property
    def by_id(self) -> dict[int, Photo]:
        return {photo.id: photo for photo in self.photos}

    @lazy_property
    def by_person(self) -> dict[str, list[Photo]]:
        people = defaultdict(list)
        for photo in self.photos:
            people[photo.person].append(photo)
        return dict(people)

    @lazy_property
    def usual_shape(self) -> tuple[int, int] | None:
        """Give the (height, width) that the great majority share, if those are small."""
        shapes = Counter((photo.height, photo.width) for photo in self.photos if photo.is_small)
        common = (shape for shape, count in shapes.items() if count >= 0.8 * len(self.photos))
        return next(common, None)

    @lazy_property
    def usual_sample(self) -> list[Photo]:
        """Give a few photos of the usual shape, which seldom change as others come and go."""
        usual = [photo for photo in self.photos if photo.shape == self.usual_shape]
        return sorted(usual, key=lambda photo: photo.digest)[:9]
