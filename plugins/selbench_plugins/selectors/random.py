"""Random search: the floor that any cleverer search must beat."""

from dataclasses import dataclass

from selbench import Dataset, Limits, Mask, Rng, Scorer, option

_BATCH = 100


@dataclass(frozen=True)
class RandomSearch:
    """Score random subsets, with sizes spread log-uniformly."""

    subsets: int = option(1000, "distinct subsets to score, unless there is a budget", at_least=1)

    def expected_subsets(self, limits: Limits) -> int:
        return self.subsets

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        wanted = scorer.budget or self.subsets
        while (room := wanted - scorer.n_scored) > 0:
            scorer(scorer.limits.sample(min(room, _BATCH), rng))
        return scorer.best
