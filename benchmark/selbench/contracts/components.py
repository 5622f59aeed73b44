"""What each kind of component must offer.

A component is a frozen dataclass whose fields are its options. `TRAITS` lists what else it may
declare, and what holds if it does not.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable

from selbench.contracts.arrays import Floats, Mask, Rng
from selbench.contracts.dataset import Dataset
from selbench.contracts.predictions import Predictions
from selbench.contracts.selection import Limits, Selection
from selbench.contracts.splits import PreparedSplit, Split

# Masks over the prepared columns in; probabilities out, as masks x test rows x classes.
BatchPredictor: TypeAlias = Callable[[Mask], Floats]

TRAITS: dict[str, Any] = {
    "imports": (),  # modules to load before the clock starts; their versions enter the keys
    "quick": False,  # cheap and safe enough to run in the main process, on small data
    "runs_code": False,  # imports what its options name, so a paper file may not use it
    "example": {},  # option values for `plugins check` to use
    # Selectors.
    "any_rows": True,  # can select on rows other than the protocol's training rows
    "searches": True,  # calls the scorer
    "objectives": (),  # metric names, "features" or "cost"
    # Classifiers.
    "scale": False,  # wants standardised features
    "out_of_bag": False,  # can predict its own training rows out of bag
    "coded_labels": False,  # its estimator gets class codes, so that no name moves a tied vote
    "class_weight": None,  # weighs the classes itself
    "needs_all_rows": False,  # names rows, so its subsets are scored by resubstitution
    # Protocols.
    "optimistic": False,  # tests on training rows on purpose
    # Metrics.
    "higher_is_better": True,
    "needs_probabilities": False,
    "per_row": False,  # a mean over rows, so defined even where a fold lacks a class
    "always": False,  # reported with every result
    "bounds": (0.0, 1.0),
}


def trait(component: object, name: str) -> Any:
    """Return what a component declares for one of the `TRAITS`, or the default."""
    return getattr(component, name, TRAITS[name])


class Scorer(Protocol):
    """Scores subsets within the training rows. It remembers each score and keeps the budget."""

    limits: Limits
    classifier: object

    def __call__(self, masks: Mask) -> Floats:
        """Return each mask's fitness: higher is better, and -inf is outside the limits."""

    def on_the_way(self, masks: Mask) -> Floats:
        """As calling the scorer, for a walk that must pass through sizes outside the limits."""

    def objectives(self, masks: Mask) -> Floats:
        """Return masks x the selector's objectives, as losses: 0 is the best there can be."""

    def fold_scores(self, mask: Mask) -> Floats:
        """Return the metric of one mask in each inner fold."""

    def known(self, masks: Mask) -> Mask:
        """Say for each mask whether it has been scored, so that asking again is free."""

    @property
    def scored(self) -> Mask:
        """Every mask scored so far, in order."""

    @property
    def n_scored(self) -> int:
        """How many distinct subsets have been scored."""

    @property
    def best(self) -> Mask:
        """The fittest mask so far. Of equals, the one with the fewest features."""

    @property
    def budget(self) -> int | None:
        """The most distinct subsets that may be scored, if there is a limit."""

    @property
    def costs(self) -> Floats | None:
        """The cost of each feature, if the user gave costs."""


class Selector(Protocol):
    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask | Selection:
        """Choose features from the training rows."""


class Ranker(Protocol):
    def rank(self, rows: Dataset, rng: Rng) -> Floats:
        """Return one merit a feature. Higher is better."""


@runtime_checkable
class EstimatorClassifier(Protocol):
    def build(self, seed: int) -> Any:
        """Return an unfitted scikit-learn classifier."""


@runtime_checkable
class BatchClassifier(Protocol):
    def batch(self, split: PreparedSplit) -> BatchPredictor:
        """Do the work that all masks share, and return a function that predicts for many."""


Classifier: TypeAlias = EstimatorClassifier | BatchClassifier


class Splitter(Protocol):
    """A protocol, or a way to make inner splits."""

    def splits(self, rows: Dataset, rng: Rng) -> Iterable[Split]:
        """Divide the rows."""


class Metric(Protocol):
    def score(self, predictions: Predictions) -> Floats:
        """Return one value a mask, or NaN where the metric is not defined."""


@dataclass(frozen=True)
class Context:
    """What a component's optional `check(context)` looks at before any work starts.

    `check` raises `Unfit` with the reason if the component cannot run there. `classifier` is the
    one that scores subsets, `metrics` are those optimised, and `splits()` gives the splits.
    """

    dataset: Dataset
    classifier: Classifier
    metrics: tuple[str, ...]
    limits: Limits
    budget: int | None
    has_costs: bool
    splits: Callable[[], Iterable[Split]]
