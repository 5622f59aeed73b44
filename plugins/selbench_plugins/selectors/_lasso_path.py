"""The path of an elastic-net logistic regression, with glmnet's penalties and rules for ending."""

from dataclasses import dataclass

import numpy as np

from selbench import Floats, Ints, Mask
from selbench_plugins.selectors._lasso_kernel import Model, descend, leap, null_model, room_for

# A fit is done when no coefficient gains this share of the loss without features. With this
# one, coefficients are about as near to the exact ones as glmnet's are.
TOLERANCE = 3e-8
# The last penalty, as a share of the first.
_DEPTH_IF_WIDE, _DEPTH_IF_TALL = 1e-2, 1e-4
# The path ends when this share of the loss is left, or a step gains less than this share of it.
_SATURATED, _STALLED = 1e-3, 1e-5
_FEWEST_STEPS = 5


@dataclass(frozen=True, eq=False)
class Path:
    """A model for each of `penalties`, on the `columns` that ever entered.

    `coefficients` is steps x classes x those columns, for values less `centre` and times `scale`.
    `intercepts` is steps x classes. `slopes` says how near to entering every column was at the end.
    """

    penalties: Floats
    columns: Ints
    coefficients: Floats
    intercepts: Floats
    centre: Floats
    scale: Floats
    slopes: Floats

    def probabilities(self, X: Floats) -> Floats:
        """Return steps x classes x rows."""
        Z = (X[:, self.columns] - self.centre) * self.scale
        margins = self.coefficients @ Z.T + self.intercepts[..., None]
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Design:
    """Columns, and their rows' classes, of which every code up to the highest is present.

    Columns are visited in `turn`. `owner` has the feature behind each.
    """

    X: Floats
    y: Ints
    turn: Ints
    owner: Ints
    penalised: Mask


def fit_path(
    design: Design, l1_ratio: float, penalties: int | Floats, most: float = np.inf
) -> Path:
    """Fit at these penalties, or at so many from the one at which the first column enters.

    The path ends early once it has over `most` features, or has nothing left to gain.
    """
    model, centre, scale = null_model(design.X, design.y, design.turn, design.penalised)
    room, owner = room_for(model), design.owner[design.turn]
    shares = np.bincount(design.y) / len(design.y)
    null_loss = -float(shares @ np.log(shares))
    enough, never = TOLERANCE * null_loss, 1e300
    descend(model, room, never, 0.0, never, enough * 1e-4)
    last = float(np.abs(model.slopes * model.penalised).max())
    if isinstance(penalties, int):
        depth = _DEPTH_IF_WIDE if len(design.y) < len(owner) else _DEPTH_IF_TALL
        penalties = max(last, 1e-9) / l1_ratio * depth ** np.linspace(0, 1, penalties)
    earlier, losses = model.beta.copy(), [np.inf]
    steps: list[tuple[Ints, Floats]] = []
    for penalty in penalties.tolist():
        l1 = penalty * l1_ratio
        if l1 < last * (1 - 1e-12):
            if len(steps) > 1:
                leap(model, earlier)
            else:
                earlier[:] = model.beta
            # The sequential strong rule: a slope seldom changes faster than the penalty.
            descend(model, room, l1, penalty - l1, max(2 * l1 - last, l1 / 2), enough)
            last = l1
            losses.append(_loss(model) / null_loss)
        inside = np.flatnonzero(model.beta.any(axis=0))
        steps.append((inside, model.beta[:, inside]))
        spent = len(losses) > _FEWEST_STEPS and losses[-2] - losses[-1] < _STALLED
        crowded = len(inside) > most and len(np.unique(owner[inside[inside < len(owner)]])) > most
        if spent or crowded or losses[-1] < _SATURATED:
            break
    entered, table = _stacked(steps, model)
    slopes = np.empty(len(owner))
    slopes[design.turn] = np.abs(model.slopes[:, :-1]).max(axis=0)
    found = design.turn[entered], table[..., :-1], table[..., -1], centre[entered], scale[entered]
    return Path(penalties[: len(steps)], *found, slopes)


def _loss(model: Model) -> float:
    own = model.odds[model.y, np.arange(len(model.y))]
    return float(np.log(model.odds.sum(axis=0) / own).sum() / len(own))


def _stacked(steps: list[tuple[Ints, Floats]], model: Model) -> tuple[Ints, Floats]:
    """Return the columns that entered, and steps x classes x those and the intercept."""
    ever = np.zeros(len(model.Z), dtype=bool)
    ever[np.concatenate([inside for inside, _ in steps])] = ever[-1] = True
    places, table = ever.cumsum() - 1, np.zeros((len(steps), len(model.odds), ever.sum()))
    for step, (inside, beta) in zip(table, steps, strict=True):
        step[: len(beta), places[inside]] = beta
    return np.flatnonzero(ever[:-1]), table
