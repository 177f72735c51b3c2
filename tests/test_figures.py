import numpy as np
import plotly.graph_objects
import pytest

from facerec import Lab
from facerec._support.tables import csv_bytes
from facerec.lab import insights
from facerec.lab.comparison import compare_methods, evaluation_run
from facerec.ui.explore import figures as explore
from facerec.ui.widgets import figures
from facerec.ui.widgets.pictures import picture_uri


@pytest.fixture(scope="module")
def lab(sample_folder):
    return Lab.from_path(sample_folder).using(method="eigenfaces")


def test_every_figure_is_valid_plotly(lab):
    """The app skips this check for speed."""
    pca, face, people = lab.eigenspace.spectrum, lab.model_crops([0])[0], lab.model.people_
    errors, rebuilt = pca.errors(face[None])[0], insights.rebuilt_faces(pca, face, [0, 5])
    drawn = [
        figures.template_history(lab.crops.template, face, np.array(lab.dataset.points)),
        figures.variance_curve(pca.explained, 5),
        figures.accuracy_curve(lab.accuracy_by_k, 32, 5),
        figures.cmc_curve(lab.evaluation, 96),
        figures.roc_curve(lab.evaluation.roc, 480),
        figures.confusion(lab.evaluation),
        figures.method_comparison(compare_methods(lab, 2)),
        figures.distance_trials(lab.identifier.threshold, 500, "Stranger"),
        figures.eigenvalue_plot(pca.eigenvalues),
        figures.overlaid_runs(
            [evaluation_run(each, "x") for each in (lab, lab.using(method="lbph"))]
        ),
        figures.learning_curves(compare_methods(lab, 2)),
        explore.rebuild(face, [0, 5], rebuilt, errors, {"Other": errors}, 5),
        explore.film(rebuilt, ["a", "b"], "At ", 0),
        explore.face_map(
            pca.weights[:, :2], [1, 2], people, np.zeros(2), [], {0: picture_uri(face)}
        ),
        explore.face_map(pca.weights[:, :3], [1, 2, 3], people, np.zeros(3), ["Elm"], {}),
        explore.between_and_within(np.array([0.2, 0.7])),
        explore.distance_shares(np.array([3, 0]), np.array([0.6, 0.4])),
    ]
    for figure in drawn:
        assert len(plotly.graph_objects.Figure(figure).data) == len(figure["data"]) > 0
        plotted = any("x" in trace for trace in figure["data"])
        assert (len(csv_bytes(figures.data_rows(figure)).splitlines()) > 1) == plotted
