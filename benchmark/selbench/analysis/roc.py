"""The ROC curve. scikit-learn's would take longer to import than a page takes to draw."""

import numpy as np

from selbench.api.arrays import Floats, Mask


def roc_curve(is_positive: Mask, scores: Floats) -> tuple[Floats, Floats]:
    """Return 1 - specificity and sensitivity, as the threshold falls past each distinct score."""
    distinct, level = np.unique(-scores, return_inverse=True)
    steps = np.array(
        [np.bincount(level, own, len(distinct)) for own in (~is_positive, is_positive)]
    )
    # A point between two equal steps lies on a straight line.
    is_corner = np.r_[np.diff(steps).any(axis=0), True]
    counts = np.c_[[0, 0], steps.cumsum(axis=1)[:, is_corner]]
    x, y = counts / np.maximum(counts[:, -1:], 1)
    return x, y
