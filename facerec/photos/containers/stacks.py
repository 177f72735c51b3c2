"""List the faces that courses hand out as arrays, and say which arrays were used for what."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from facerec._support.arrays import Array
from facerec.errors import CancelledError, FacerecError
from facerec.photos.containers.array_files import NamedArray, arrays_in, is_array_file
from facerec.photos.containers.array_roles import Stack, find_stacks, versions_among
from facerec.photos.containers.listing import Listing
from facerec.photos.containers.stack_faces import ShapeNeededError, faces_of, to_eight_bits
from facerec.photos.names.spelling import MAX_NAME_LENGTH
from facerec.photos.pictures.region import encode

_MOST_ARRAYS = 2000
_MOST_LISTED = 8


def unstack(listing: Listing) -> Listing:
    """Put a picture file for each face in the place of the files of arrays."""
    arrays, hints = _take_arrays(listing), listing.hints
    if unknown := {*hints.face_arrays, *hints.label_arrays} - {array.name for array in arrays}:
        known = f" They are called {_listed(arrays)}." if arrays else ""
        raise FacerecError(f"There is no array called {min(unknown)!r}.{known}")
    stacks = _chosen(find_stacks(arrays, listing.limits.photos, hints.label_arrays), listing)
    stacks_in = Counter(stack.faces.path for stack in stacks)
    used = set()
    for stack in stacks:
        listing.tick()
        used |= {(array.path, array.variable) for array in (stack.faces, stack.labels) if array}
        try:
            faces = faces_of(stack.faces, stack.labels and len(stack.labels.values), hints.shape)
        except FacerecError as problem:
            listing.skip(stack.faces.path, str(problem))
            if isinstance(problem, ShapeNeededError):
                listing.questions["shape"] = (
                    f"The size of the faces in {stack.faces.path} is needed."
                )
            continue
        _add_faces(listing, stack, faces, is_alone=stacks_in[stack.faces.path] == 1)
        _say_who_names(listing, stack)
    _report_unused(listing, [a for a in arrays if (a.path, a.variable) not in used], used)
    return listing


def _take_arrays(listing: Listing) -> list[NamedArray]:
    files = [file for file in listing.files if is_array_file(file.path)]
    listing.files = [file for file in listing.files if not is_array_file(file.path)]
    arrays: list[NamedArray] = []
    for file in files:
        try:
            found = arrays_in(file, listing)
        except CancelledError:
            raise
        except FacerecError as problem:
            listing.skip(file.path, str(problem))
            continue
        if not found:
            listing.skip(file.path, "it holds no arrays")
        listing.count(max(0, sum(array.values.nbytes for array in found) - file.size))
        arrays += found
        if len(arrays) > _MOST_ARRAYS:
            raise FacerecError(f"Too many arrays: the limit is {_MOST_ARRAYS:,}.")
    return arrays


def _chosen(stacks: list[Stack], listing: Listing) -> list[Stack]:
    """Give the stacks that the user chose, or else one version of each set of faces."""
    groups, wanted = versions_among(stacks), listing.hints.face_arrays
    if rivals := next((group for group in groups if len(group) > 1), None):
        listing.choices["face_arrays"] = _names(stack.faces for stack in stacks)
        if not wanted:
            listing.questions["face_arrays"] = (
                f"Several arrays could be the faces: {_listed(stack.faces for stack in rivals)}. "
                f"Only {rivals[0].faces.name} was read."
            )
    if wanted:
        return [stack for stack in stacks if stack.faces.name in wanted]
    return [group[0] for group in groups]


def _say_who_names(listing: Listing, stack: Stack) -> None:
    faces, labels = stack.faces, stack.labels
    subject = (
        f"The faces in {faces.variable} of {faces.path}"
        if faces.variable
        else (f"The faces in {faces.path}")
    )
    if labels:
        listing.notes.append(f"{subject} are named by the array {labels.name}.")
    else:
        listing.notes.append(f"{subject} are named by no array.")
    if len(stack.fitting) > 1 or (stack.fitting and not labels) or listing.hints.label_arrays:
        offered = listing.choices.setdefault("label_arrays", [])
        offered += [name for name in _names(stack.fitting) if name not in offered]
        if not listing.hints.label_arrays:
            listing.questions["label_arrays"] = (
                f"Which array says who is in {faces.name}: {_listed(stack.fitting)}?"
            )


def _add_faces(listing: Listing, stack: Stack, faces: Array, is_alone: bool) -> None:
    path, limit = stack.faces.path, listing.limits.photos
    if len(faces) > limit:
        raise FacerecError(f"{path} is over the limit of {limit:,} photos.")
    folders = [path.rpartition(".")[0], "" if is_alone else stack.faces.variable, stack.side]
    folder, convert = "/".join(filter(None, folders)), to_eight_bits(faces)
    for at, face in enumerate(faces):
        name = _as_name(stack.labels.values[at].item()) if stack.labels else ""
        listing.add(f"{folder}/{at + 1}.png", 0, partial(_as_picture, face, convert), person=name)


def _as_picture(face: Array, convert: Callable[[Array], Array]) -> bytes:
    return encode(convert(face))


def _as_name(label: object) -> str:
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    text = label.decode(errors="replace") if isinstance(label, bytes) else str(label)
    return text.strip()[:MAX_NAME_LENGTH]  # MATLAB pads names to one length


def _report_unused(
    listing: Listing, unused: Sequence[NamedArray], used: set[tuple[str, str]]
) -> None:
    by_file = defaultdict(list)
    for array in unused:
        by_file[array.path].append(array)
    used_files = {path for path, _ in used}
    for path, arrays in by_file.items():
        if path in used_files:
            listing.notes.append(f"Not used in {path}: {_listed(arrays)}.")
        else:
            reason = "it holds no stack of faces that was read, nor labels for one"
            listing.skip(path, f"{reason}; its arrays are {_listed(arrays)}")


def _names(arrays: Iterable[NamedArray]) -> list[str]:
    return list(dict.fromkeys(array.name for array in arrays))


def _listed(arrays: Iterable[NamedArray]) -> str:
    names = [name[:MAX_NAME_LENGTH] for name in _names(arrays)]
    return ", ".join(names[:_MOST_LISTED]) + (" and others" if len(names) > _MOST_LISTED else "")
