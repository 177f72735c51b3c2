"""Show what an import would find."""

import argparse
from collections import Counter

from facerec._support.wording import count_of, people_count
from facerec.cli.commands import DOUBT, Output, doubts, hints_in, import_notes, progress
from facerec.loading.loading import LoadedPhotos, read_photos
from facerec.photos.collection import Collection
from facerec.photos.photo import identical_groups
from facerec.training.dataset import two_name_notes


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    found = read_photos(options.data, progress, hints_in(options), check=True)
    notes += import_notes(found)
    doubted = doubts(LoadedPhotos(found), Collection(found.photos), found.locations)
    document = {
        "photos": [
            {
                "path": found.locations[photo.id],
                "person": photo.person or None,
                "width": photo.width,
                "height": photo.height,
                "landmarks": photo.points,
                "split": photo.split,
            }
            for photo in found.photos
        ],
        "skipped": [skipped._asdict() for skipped in found.skipped],
        "doubts": doubted,
        "tags": {
            found.locations[photo.id]: dict(photo.tags) for photo in found.photos if photo.tags
        },
        "readings": [
            {
                "key": r.key,
                "people": len(r.people),
                "example": found.example(r),
                "doubtful": r.doubtful,
            }
            for r in found.namings
        ],
        "identical": [
            [found.locations[p.id] for p in group] for group in identical_groups(found.photos)
        ],
    }
    counts = Counter(photo.person for photo in found.photos)
    with_points = Counter(photo.person for photo in found.photos if photo.points)
    lines = [f"{count_of(len(found.photos), 'photo')} of {people_count(len(counts.keys() - {''}))}"]
    lines += [
        f"  {person or '(no name)'}: {count_of(count, 'photo')}, {with_points[person]} with points"
        for person, count in counts.items()
    ]
    lines += [
        f"{'Or' if at else 'Named as by'} --people {r.key}: {found.example(r)}, "
        + people_count(len(r.people))
        for at, r in enumerate(found.namings)
    ]
    lines += [f"Skipped {path}: {reason}" for path, reason in found.skipped]
    lines += [DOUBT.format(**doubt) for doubt in doubted]
    return document, lines + two_name_notes(found.photos)
