"""Evaluate a trained model on its test photos."""

from dataclasses import dataclass
from typing import Self

from facerec._support.cache import lazy_property
from facerec.evaluation.metrics import Evaluation
from facerec.faces.points import Align
from facerec.photos.collection import Collection
from facerec.recognition.identifier import Identifier
from facerec.recognition.queries import Query
from facerec.recognition.verdicts import Verdict, VerdictCounts
from facerec.training.training import Training


@dataclass(frozen=True)
class Lab(Training):
    """This is a collection under some settings, with its model and that model's results."""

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
