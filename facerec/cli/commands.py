"""What `inspect`, `evaluate` and `identify` do. Each gives a JSON document and lines of text."""

import argparse
import dataclasses
import io
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any, TypeAlias

from facerec._support.wording import count_of, people_count
from facerec.assets import YUNET, find_detector
from facerec.errors import FacerecError
from facerec.evaluation.metrics import TOP_RANKS
from facerec.limits import OWNER_LIMITS
from facerec.photos.decoding import DecodedPhoto, trust_own_pixel_limit
from facerec.photos.importer import ImportedPhotos, read_photos
from facerec.photos.pairing import LANDMARK_ENDINGS
from facerec.photos.photo import Points, as_points, identical_groups
from facerec.photos.point_file import check_inside, parse_points
from facerec.photos.text import decode_text
from facerec.pipeline.dataset import two_name_notes
from facerec.pipeline.lab import Lab
from facerec.pipeline.queries import Query, find_queries, query_from_points
from facerec.pipeline.verdicts import Verdict, identify, threshold_for
from facerec.settings import Settings

Output: TypeAlias = tuple[dict[str, Any], list[str]]
_EIGENFACE_OPTIONS = ("components", "variance", "equalise", "drop_first", "distance")


def run(options: argparse.Namespace) -> None:
    command = {"inspect": _inspect, "evaluate": _evaluate, "identify": _identify}[options.command]
    trust_own_pixel_limit()
    notes: list[str] = []  # held back, so that bad input gets its one line and no more
    document, lines = command(options, notes)
    for note in notes:
        print(note, file=sys.stderr)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(json.dumps(document) if options.json else "\n".join(lines))


def _progress(task: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        text = f"{task}: {done:,} of {total:,}"
        print(text if done < total else " " * len(text), end="\r", file=sys.stderr)


def _inspect(options: argparse.Namespace, notes: list[str]) -> Output:
    found = read_photos(options.data, _progress, align="none")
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
    lines += [f"Skipped {path}: {reason}" for path, reason in found.skipped]
    return document, lines + two_name_notes(found.photos)


def _settings(options: argparse.Namespace, notes: list[str]) -> Settings:
    names = [field.name for field in dataclasses.fields(Settings)]
    chosen = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    for name in chosen.keys() & set(_EIGENFACE_OPTIONS):
        if chosen.setdefault("method", "eigenfaces") != "eigenfaces":
            notes.append(f"--{name.replace('_', '-')} is for eigenfaces and has no effect here.")
    return Settings(**chosen)


def _open_lab(data: str, settings: Settings, notes: list[str]) -> tuple[Lab, ImportedPhotos]:
    lab = Lab.from_path(data, settings, _progress)
    if lab.detector is None and lab.collection.awaiting_detection(settings.align):
        try:
            YUNET.fetch()
            lab = Lab.from_path(data, settings, _progress)
        except FacerecError as problem:
            advice = f"{problem} Put it in a folder named in FACEREC_ASSETS, or use --align none."
            if settings.align == "detect" or not any(
                photo.points for photo in lab.collection.photos
            ):
                raise FacerecError(f"These photos need the face detector. {advice}") from problem
            notes.append(advice)
    found = lab.pixels
    assert isinstance(found, ImportedPhotos)
    if not found.photos:
        example = "; {}: {}".format(*found.skipped[0]) if found.skipped else ""
        raise FacerecError(f"There are no photos in {data}{example}.")
    notes += [f"Skipped {path}: {reason}" for path, reason in found.skipped]
    return lab, found


def _plan_notes(lab: Lab, found: ImportedPhotos) -> list[str]:
    left_out = [f"Left out {found.locations[p.id]}: {reason}" for p, reason in lab.dataset.left_out]
    return [*left_out, *lab.dataset.notes]


def _evaluate(options: argparse.Namespace, notes: list[str]) -> Output:
    lab, found = _open_lab(options.data, _settings(options, notes), notes)
    dataset, result, model = lab.dataset, lab.evaluation, lab.model
    notes += _plan_notes(lab, found)
    predictions = [
        {"path": found.locations[photo.id], "person": photo.person, "predicted": predicted}
        for photo, predicted in zip(
            dataset.pick(dataset.test), result.predicted.tolist(), strict=True
        )
    ]
    people = len(set(dataset.people.tolist()))
    document: dict[str, Any] = {
        "method": lab.settings.method,
        "people": people,
        "train": len(dataset.train),
        "test": len(dataset.test),
        "components": model.dimensions,
        "correct": result.correct,
        "top": {str(rank): result.top(rank) for rank in TOP_RANKS},
        "accuracy_by_k": None,
        "predictions": predictions,
        "alignment": dataset.alignment,
        "left_out": [{"path": found.locations[p.id], "reason": why} for p, why in dataset.left_out],
    }
    lines = [
        f"{model.title}: {result.correct} of {len(dataset.test)} test photos right",
        f"{people_count(people)}, {len(dataset.train)} training photos "
        f"({dataset.describe_split()})",
        ", ".join(f"top-{rank} {result.top(rank):.1%}" for rank in TOP_RANKS),
    ]
    if lab.settings.method == "eigenfaces":
        curve, eigenvalues = lab.accuracy_by_k, lab.eigenfaces.eigenvalues_.tolist()
        document |= {"accuracy_by_k": curve, "eigenvalues": eigenvalues}
        row = ", ".join(f"{k}: {round(curve[k] * len(dataset.test))}" for k in lab.round_ks)
        first = ", ".join(f"{value:.1f}" for value in eigenvalues[:5])
        lines += [
            f"k = {model.dimensions}; first eigenvalues {first}",
            f"right by k: {row}",
        ]
    lines += [
        "  {path}: {person} taken for {predicted}".format(**entry)
        for entry in predictions
        if entry["person"] != entry["predicted"]
    ]
    return document, lines


def _identify(options: argparse.Namespace, notes: list[str]) -> Output:
    if options.top < 1:
        raise FacerecError(f"--top must be 1 or more, got {options.top}.")
    for path in options.queries:
        if not Path(path).is_file():
            raise FacerecError(f"{path} is not a file.")
    settings = dataclasses.replace(_settings(options, notes), split="marked")
    lab, found = _open_lab(options.data, settings, notes)
    notes += _plan_notes(lab, found)
    if problem := threshold_for(lab).problem:
        notes.append(f"{problem} The nearest person is named, but could be wrong for a stranger.")

    entries: list[dict[str, Any]] = []
    lines = []
    for path in options.queries:
        queries = _queries_in(path, lab)
        if not queries:
            entries.append(
                {"path": path, "person": None, "verdict": Verdict.NO_FACE, "matches": []}
            )
            lines.append(f"{path}: no face found")
        for query in queries:
            answer = identify(lab, query, options.top)
            matches: list[dict[str, Any]] = [
                {
                    "path": found.locations[match.photo.id],
                    "person": match.photo.person,
                    "distance": match.distance,
                    "score": match.score,
                }
                for match in answer.matches
            ]
            entry = {"path": path, "person": answer.person, "verdict": answer.verdict}
            entries.append(entry | {"landmarks": query.points, "matches": matches})
            lines.append(f"{path}: {answer.headline}")
            lines += ["  {distance:10.4g}  {person}  ({path})".format(**match) for match in matches]
    return {"method": settings.method, "queries": entries}, lines


def _queries_in(path: str, lab: Lab) -> list[Query]:
    try:
        if Path(path).stat().st_size > OWNER_LIMITS.file_bytes:
            raise FacerecError("the file is too large to be a photo")
        picture = DecodedPhoto(Path(path).read_bytes())
        if lab.dataset.alignment in ("given", "both") and (
            points := _points_for(path, picture, lab)
        ):
            return [query_from_points(lab, picture, points)]
        if lab.dataset.alignment == "given":
            raise FacerecError("--align given needs a landmark file beside it")
        if lab.dataset.aligned and lab.detector is None:
            YUNET.fetch()
            lab = dataclasses.replace(lab, detector=find_detector())
        return find_queries(lab, picture)
    except (FacerecError, OSError) as problem:
        raise FacerecError(f"{path}: {problem}") from problem


def _points_for(path: str, picture: DecodedPhoto, lab: Lab) -> Points | None:
    """From a landmark file beside the query, or from DATA if the same picture is there."""
    for ending in (*LANDMARK_ENDINGS, *map(str.upper, LANDMARK_ENDINGS)):
        for beside in (Path(path).with_suffix(ending), Path(path + ending)):
            if beside.is_file():
                points_xy = parse_points(decode_text(beside.read_bytes()))
                check_inside(points_xy, picture.width, picture.height)
                return as_points(points_xy)
    digest = picture.pixel_digest()
    return next(
        (p.given for p in lab.collection.photos if p.pixel_digest == digest and p.given), None
    )
