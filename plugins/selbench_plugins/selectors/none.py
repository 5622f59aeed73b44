"""The baseline: no selection."""

from dataclasses import dataclass

import numpy as np

from selbench import Context, Dataset, Mask, Rng, Scorer, Unfit


@dataclass(frozen=True)
class AllFeatures:
    """Keep every feature."""

    searches = False
    quick = True

    def check(self, context: Context) -> None:
        if context.limits.most < context.candidates:
            raise Unfit(
                f"selector=none keeps all {context.candidates} features, and max_features "
                f"is {context.limits.most}; run it without that limit"
            )

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        return np.ones(rows.n_features, dtype=bool)
