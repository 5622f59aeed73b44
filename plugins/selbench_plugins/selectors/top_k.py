"""A filter: the best features by a ranker."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from selbench import Dataset, Floats, Ranker, Rng, Scorer, Selection, option
from selbench.toolkit import Ranked, remark_on_merits


@dataclass(frozen=True)
class TopK(Ranked):
    """Keep the k features that a ranker puts first."""

    ranker: Ranker = option("information_gain", "see: selbench plugins list ranker", kind="ranker")

    quick = True

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Selection:
        found = self.top(partial(self._merit, rng=rng), scorer)
        remark_on_merits(self.ranker, rows, np.asarray(found.ranking))
        return found

    def _merit(self, rows: Dataset, rng: Rng) -> Floats:
        merit = np.asarray(self.ranker.rank(rows, rng), dtype=float)
        if merit.shape != (rows.n_features,):
            raise ValueError(
                f"rank() must return one number for each of {rows.n_features} features"
            )
        return merit
