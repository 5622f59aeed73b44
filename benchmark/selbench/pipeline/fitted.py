"""A fitted method: all that it learnt, ready to predict raw rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.dataset import Dataset
from selbench.api.errors import UserError, listing
from selbench.api.predictions import Predictions
from selbench.pipeline.learner import Classes, Learner, Votes, at_threshold
from selbench.pipeline.models import OwnModel
from selbench.pipeline.prepare import Preparation
from selbench.pipeline.records import Search


@dataclass(frozen=True, eq=False)
class Fitted:
    """`masks` are over the `candidates`: the chosen subset first, then each point of the front.

    `owner` gives the candidate behind each prepared column. `thresholds` has one cut a mask, if
    they were tuned, and `tuned` the classifier's options that were.
    """

    search: Search
    candidates: tuple[str, ...]
    categories: Mapping[int, tuple[str, ...]]
    masks: Mask
    preparation: Preparation
    owner: Ints
    learner: Learner
    model: Callable[[Floats], Votes]
    classes: Classes
    tuned: Mapping[str, Any] | None
    thresholds: Floats | None

    @property
    def features(self) -> list[str]:
        """The names of the chosen features."""
        return [self.candidates[j] for j in np.flatnonzero(self.masks[0])]

    @property
    def threshold(self) -> float | None:
        """The positive class's probability from which a row is called positive, if there is one."""
        return self.learner.threshold if self.thresholds is None else float(self.thresholds[0])

    def predict(self, rows: Dataset) -> Predictions:
        """Predict raw rows. Their features, categories and classes are matched by name.

        The answer has the classes of the training rows. A class that those lack is -1 in `truth`.
        """
        votes = self.model(self.preparation.applied(self._values(rows)))
        truth = _codes_in(self.classes.names, rows.classes)[rows.y]
        found = self.classes.decided(votes, self.learner, truth)
        return found if self.thresholds is None else at_threshold(found, self.thresholds[:, None])

    def centres(self) -> list[tuple[str, dict[str, float]]] | None:
        """Return each cluster's class and its centre, if the model has such, in prepared units."""
        model: Any = self.model.model if isinstance(self.model, OwnModel) else None
        if not hasattr(model, "centres"):
            return None
        columns = self.masks[0][self.owner]
        names = [self.candidates[j] for j in self.owner[columns]]
        return [
            (
                self.classes.names[self.classes.present[code]],
                dict(zip(names, centre[columns].tolist(), strict=True)),
            )
            for code, centre in model.centres()
        ]

    def _values(self, rows: Dataset) -> Floats:
        """Return the rows' values in the candidates' places and codes. Unused ones may be empty."""
        if rows.features == self.candidates and rows.categories == self.categories:
            return rows.X.copy()
        place = {name: j for j, name in enumerate(rows.features)}
        used = np.flatnonzero(self.masks.any(axis=0)).tolist()
        if lacking := [self.candidates[j] for j in used if self.candidates[j] not in place]:
            raise UserError(f"{rows.name} lacks features that the model needs: {listing(lacking)}")
        X = np.full((rows.n_rows, len(self.candidates)), np.nan)
        for j in used:
            theirs = place[self.candidates[j]]
            if (j in self.categories) != (theirs in rows.categories):
                raise UserError(
                    f'"{self.candidates[j]}" must hold categories in both {rows.name} and the '
                    "training rows, or in neither"
                )
            X[:, j] = rows.X[:, theirs]
            if j in self.categories:
                known = ~np.isnan(X[:, j])
                codes = _codes_in(self.categories[j], rows.categories[theirs])
                X[known, j] = np.where(codes < 0, np.nan, codes)[X[known, j].astype(int)]
        return X


def _codes_in(ours: tuple[str, ...], theirs: tuple[str, ...]) -> Ints:
    """Return our code for each of their names, or -1."""
    code_of = {name: code for code, name in enumerate(ours)}
    return np.array([code_of.get(name, -1) for name in theirs], dtype=np.int64)
