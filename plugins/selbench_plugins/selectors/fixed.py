"""A subset that the user names."""

from dataclasses import dataclass
from typing import ClassVar

from selbench import REQUIRED, Column, Context, Dataset, Mask, Rng, Scorer, Unfit, option


@dataclass(frozen=True)
class Fixed:
    """Use the features that you name."""

    features: tuple[Column, ...] = option(REQUIRED, "names, or positions counted from 1")

    searches = False
    quick = True
    example: ClassVar = {"features": [1]}

    @property
    def keeps_at_most(self) -> int:
        return len(self.features)

    def check(self, context: Context) -> None:
        limits = context.limits
        if not limits.allow(context.dataset.mask_of(self.features)):
            raise Unfit(
                f"selector.features must name {limits.fewest} to {limits.most} features, with all "
                "of keep_features"
            )

    def select(self, rows: Dataset, scorer: Scorer, rng: Rng) -> Mask:
        return rows.mask_of(self.features)
