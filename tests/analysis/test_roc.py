"""The curve that the charts draw."""

import numpy as np
import pytest
from sklearn import metrics

from selbench.analysis.roc import roc_curve


@pytest.mark.parametrize("digits", [0, 1, 9])
def test_the_curve_has_scikit_learns_corners_and_area(digits):
    rng = np.random.default_rng(digits)
    truth = rng.random(300) < 0.3
    scores = (truth + rng.normal(size=300)).round(digits)
    x, y = roc_curve(truth, scores)
    every_point = set(
        zip(*metrics.roc_curve(truth, scores, drop_intermediate=False)[:2], strict=True)
    )
    assert {(0, 0), (1, 1)} <= set(zip(x, y, strict=True)) <= every_point
    assert np.trapezoid(y, x) == pytest.approx(metrics.roc_auc_score(truth, scores))
