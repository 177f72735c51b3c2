"""Add a few photos of one person, with no preview."""

from collections.abc import Sequence

from facerec.errors import FacerecError
from facerec.limits import Limits
from facerec.loading.expected_method import recipes_for_the_app
from facerec.loading.loading import LoadedPhotos, load_photos
from facerec.photos.containers.sources import list_uploads
from facerec.photos.names.spelling import clean_name
from facerec.photos.output_paths import safe_file_name
from facerec.photos.photo import Photo, Points
from facerec.settings import Settings


def photos_of_one(
    name: str,
    files: Sequence[tuple[str, bytes]],
    limits: Limits,
    points: Points | None = None,
) -> LoadedPhotos:
    """Load one person's photos for `add_import`. `points` are their face's, in a single photo."""
    name = clean_name(name)
    distinct = {content: safe_file_name(file_name) for file_name, content in files}
    paths = [(f"{safe_file_name(name)}/{path}", content) for content, path in distinct.items()]
    loaded = load_photos(
        list_uploads(paths, limits), Settings(), download=True, more_recipes=recipes_for_the_app()
    )
    found = loaded.found
    if not found.photos:
        raise FacerecError("{}: {}.".format(*found.skipped[0]) if paths else "Take a photo first.")

    def theirs(photo: Photo) -> Photo:
        photo = photo._replace(person=name, split=None)
        if points in (photo.detected or ()):
            return photo._replace(face=(photo.detected or ()).index(points), reviewed=True)
        return photo._replace(given=points, given_by="clicked", reviewed=True) if points else photo

    found.photos = list(map(theirs, found.photos))
    return loaded
