"""Evaluate a trained model on its test photos."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from facerec._support.arrays import Array
from facerec._support.cache import lazy_property
from facerec._support.markup import Picture, data_uri, titled_table
from facerec._support.wording import photos_of_people
from facerec.errors import FacerecError
from facerec.evaluation.group_errors import GroupErrors
from facerec.evaluation.metrics import Evaluation
from facerec.faces.crops import THUMBNAIL
from facerec.faces.patches import PatchKey
from facerec.faces.points import Align
from facerec.lab.attributes import break_down, tag_values
from facerec.lab.cross_validation import CrossValidation, cross_validate
from facerec.lab.embeddings import Embeddings, embeddings_of
from facerec.lab.protocol import PairList, verify_all_pairs, verify_list
from facerec.lab.verification import Verification
from facerec.photos.annotations.pairing import MAX_TEXT_BYTES
from facerec.photos.collection import Collection
from facerec.photos.photo import Photo
from facerec.photos.single import read_file
from facerec.recognition.identifier import Identifier
from facerec.recognition.queries import Query
from facerec.recognition.verdicts import Verdict, VerdictCounts
from facerec.training.training import Training

_PEOPLE_IN_A_NOTEBOOK = 8


@dataclass(frozen=True, repr=False)
class Lab(Training):
    """This is a collection under some settings, with its model and that model's results."""

    def __repr__(self) -> str:
        photos = photos_of_people([photo.person for photo in self.collection.photos])
        return f"<Lab: {photos}, method {self.settings.method}>"

    def _repr_html_(self) -> str:
        people = list(self.collection.by_person.items())[:_PEOPLE_IN_A_NOTEBOOK]
        thumbnails = self.store.patches([PatchKey(own[0].digest, THUMBNAIL) for _, own in people])
        rows = [
            {"": Picture(data_uri(thumbnail, "JPEG")), "person": name, "photos": len(own)}
            for (name, own), thumbnail in zip(people, thumbnails, strict=True)
        ]
        return titled_table(repr(self).strip("<>"), rows)

    def verify(self, pairs: str | os.PathLike[str] | PairList | None = None) -> Verification:
        """Score the pairs of a list: the given one, or a pairs.txt among the files. Else all."""
        if isinstance(pairs, str | os.PathLike):
            pairs = PairList(Path(pairs).name, read_file(Path(pairs), MAX_TEXT_BYTES))
        found = [f for f in self.imported.pair_lists if Path(f.path).stem.lower() == "pairs"]
        if pairs is None and len(found) > 1:
            raise FacerecError(f"Both {found[0].path} and {found[1].path} list pairs. Choose one.")
        if pairs is None and found:
            pairs = PairList(found[0].path, found[0].read())
        return verify_list(self, pairs) if pairs else verify_all_pairs(self)

    def groups(self, verification: Verification, by: str) -> dict[str, GroupErrors]:
        """Give a verification's errors within each value of a tag."""
        return verification.by_group(self.values_of(by, verification.photos))

    def values_of(self, tag: str, photos: Sequence[Photo]) -> Array:
        """Give each photo's present value of a tag. Results outlive a change of tags."""
        return tag_values([self.collection.by_id[photo.id] for photo in photos], tag)

    @property
    def cross_validation(self) -> CrossValidation | None:
        """This is the result of the settings' `folds` or `leave_one_out`, if either is set."""
        return cross_validate(self)

    @property
    def embeddings(self) -> Embeddings:
        return embeddings_of(self)

    @property
    def error_by_k(self) -> dict[str, Array]:
        return self.eigenspace.error_by_k

    def accuracy_by(self, tag: str) -> dict[str, tuple[int, int]]:
        """Give the numbers of right and of tested photos for each value of a tag."""
        parts = break_down(self.dataset, self.evaluation, self.values_of(tag, self.dataset.photos))
        return {part.value: (part.right, part.tested) for part in parts}

    @lazy_property
    def identifier(self) -> Identifier:
        return Identifier.of(self.trained)

    def query(self, position: int) -> Query:
        """Give one of the dataset's photos, to ask the identifier about."""
        return Query(
            lambda cropper: self.crops.of([position], cropper)[0], self.dataset.points[position]
        )

    def without_and_with_alignment(self) -> tuple[Self, Self]:
        """Give two labs on the same photos and the same split."""
        aligned = self if self.dataset.aligned else self.variant("aligned", align=Align.BOTH)
        same_photos = aligned.keep("usable photos", lambda: Collection(aligned.dataset.photos))
        return self.variant("unaligned", same_photos, align=Align.NONE), aligned

    @lazy_property
    def evaluation(self) -> Evaluation:
        identifier, test = self.identifier, self.dataset.require_test()
        return self.keep(
            "evaluation",
            lambda: identifier.evaluate(self.features[test], self.dataset.people[test]),
        )

    @lazy_property
    def verdicts(self) -> VerdictCounts | None:
        """Count what Identify would say of the test photos, where it has a threshold."""
        if self.identifier.threshold.accept is None:
            return None
        return VerdictCounts.of(self.test_verdicts, self.evaluation.right)

    @property
    def test_verdicts(self) -> list[Verdict]:
        """These are the verdicts that Identify would give the test photos, in their order."""

        def judge() -> list[Verdict]:
            test = self.dataset.require_test()
            points = [self.dataset.points[at] for at in test]
            return [verdict for verdict, _ in self.identifier.verdicts(self.features[test], points)]

        return self.keep("verdicts", judge, self.settings.false_accept_rate)
