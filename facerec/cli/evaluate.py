"""Train on some photos and score the rest."""

import argparse
from typing import Any

from facerec._support.wording import people_count
from facerec.cli.commands import DOUBT, Output, dataset_notes, doubts, open_lab
from facerec.evaluation.metrics import TOP_RANKS


def run(options: argparse.Namespace, notes: list[str]) -> Output:
    lab = open_lab(options, notes)
    dataset, result, model = lab.dataset, lab.evaluation, lab.model
    doubted = doubts(lab.store, lab.collection, lab.imported.locations) if dataset.aligned else []
    notes += [*dataset_notes(lab), *lab.identifier.notes, *(DOUBT.format(**d) for d in doubted)]
    predictions = [
        {"path": lab.imported.locations[photo.id], "person": photo.person, "predicted": predicted}
        for photo, predicted in zip(
            dataset.pick(dataset.test), result.predicted.tolist(), strict=True
        )
    ]
    people = len(set(dataset.people.tolist()))
    document: dict[str, Any] = {
        "method": lab.method,
        "people": people,
        "train": len(dataset.train),
        "test": len(dataset.test),
        "components": model.dimensions,
        "correct": result.correct,
        "top": {str(rank): result.top(rank) for rank in TOP_RANKS},
        "verdicts": lab.verdicts._asdict() if lab.verdicts else None,
        "doubts": doubted,
        "accuracy_by_k": None,
        "predictions": predictions,
        "alignment": dataset.alignment,
        "left_out": [
            {"path": lab.imported.locations[p.id], "reason": why} for p, why in dataset.left_out
        ],
    }
    lines = [
        f"{model.title}: {result.correct} of {len(dataset.test)} test photos right",
        f"{people_count(people)}, {len(dataset.train)} training photos "
        f"({dataset.describe_split()})",
        ", ".join(f"top-{rank} {result.top(rank):.1%}" for rank in TOP_RANKS),
    ]
    if lab.identifier.threshold.tells_strangers:
        lines.append(f"verdicts: {lab.verdicts}")
    if lab.method == "eigenfaces":
        curve, eigenvalues = lab.accuracy_by_k, lab.eigenspace.model.eigenvalues_.tolist()
        document |= {"accuracy_by_k": curve, "eigenvalues": eigenvalues}
        row = ", ".join(
            f"{k}: {round(curve[k] * len(dataset.test))}" for k in lab.eigenspace.round_ks
        )
        first = ", ".join(f"{value:.1f}" for value in eigenvalues[:5])
        lines += [
            f"k = {model.dimensions}; first eigenvalues {first}",
            f"right by k: {row}",
        ]
        document["error_by_k"] = {side: own.tolist() for side, own in lab.error_by_k.items()}
        errors = (f"{side} {own[model.dimensions]:.2f}" for side, own in lab.error_by_k.items())
        lines.append(f"RMS error of the rebuilt faces: {', '.join(errors)}")
    if folds := lab.cross_validation:
        document["cross_validation"] = folds._asdict() | {"accuracy": folds.accuracy}
        lines.append(f"cross-validation: {folds}")
    if options.by:
        parts = lab.accuracy_by(options.by)
        document["groups"] = {v: {"correct": n, "test": of} for v, (n, of) in parts.items()}
        lines += [f"{v}: {n} of {of} right, {n / of:.1%}" for v, (n, of) in parts.items()]
    lines += [
        "  {path}: {person} taken for {predicted}".format(**entry)
        for entry in predictions
        if entry["person"] != entry["predicted"]
    ]
    return document, lines
