"""A filter: the best features by a ranker."""

from dataclasses import dataclass

import numpy as np

from selbench import Dataset, Ranker, Rng, Scorer, Selection, option
from selbench_plugins.selectors._ranked import Ranked
from selbench_plugins.selectors._remarks import remark_on_merits


@dataclass(frozen=True)
class TopK(Ranked):
    """Keep the k features that a ranker puts first."""

    ranker: Ranker = option("information_gain", "see: selbench plugins list ranker", kind="ranker")

    @property
    def imports(self) -> tuple[str, ...]:
        return getattr(self.ranker, "imports", ())

    @property
    def quick(self) -> bool:
        return getattr(self.ranker, "quick", False)

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        merit = np.asarray(self.ranker.rank(rows, rng), dtype=float)
        if merit.shape != (rows.n_features,):
            raise ValueError(
                f"rank() must return one number for each of {rows.n_features} features"
            )
        remark_on_merits(self.ranker, rows, merit)
        return self.top(rows, merit, scorer)
