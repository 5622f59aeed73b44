"""95% intervals for a score."""

import math
from dataclasses import dataclass

from selbench.api.arrays import Floats

# Further splits reuse the same rows, and the textbook interval then covers under 90%.
MOST_SPLITS = 10
# How much Nadeau and Bengio's correction raises the variance of ten folds.
REUSE = 1 + MOST_SPLITS / (MOST_SPLITS - 1)
Z_95 = 1.959963984540054
# Student's quantiles for the usual degrees of freedom. Importing SciPy takes longer than a report.
_T_975 = (
    12.706204736,
    4.302652730,
    3.182446305,
    2.776445105,
    2.570581836,
    2.446911851,
    2.364624252,
    2.306004135,
    2.262157163,
    2.228138852,
    2.200985160,
    2.178812830,
    2.160368656,
    2.144786688,
    2.131449546,
    2.119905299,
    2.109815578,
    2.100922040,
    2.093024054,
)


@dataclass(frozen=True)
class Estimate:
    """A mean, and its interval. `pooled` says that it was computed on all folds' rows at once."""

    mean: float
    low: float
    high: float
    pooled: bool = False


def t_quantile(degrees: int) -> float:
    """Return the point that 97.5% of Student's distribution lies below."""
    if degrees <= len(_T_975):
        return _T_975[degrees - 1]
    from scipy.special import stdtrit

    return float(stdtrit(degrees, 0.975))


def corrected_error(scores: Floats, test_ratio: float, textbook: bool = False) -> tuple[float, int]:
    """Return the standard error of a mean over splits, and its degrees of freedom.

    Nadeau and Bengio (2003): `test_ratio`, test rows over training rows, allows for the overlap
    of the training sets.
    """
    splits = len(scores) if textbook else min(len(scores), MOST_SPLITS)
    return math.sqrt((1 / splits + test_ratio) * float(scores.var(ddof=1))), splits - 1


def corrected_interval(
    scores: Floats, test_ratio: float, textbook: bool = False
) -> tuple[float, float]:
    error, degrees = corrected_error(scores, test_ratio, textbook)
    mean, half = float(scores.mean()), t_quantile(degrees) * error
    return mean - half, mean + half


def wilson_interval(share: float, trials: float) -> tuple[float, float]:
    """Return Wilson's score interval for a share of `trials`."""
    if trials <= 0:
        return 0.0, 1.0
    z2 = Z_95**2 / trials
    centre = (share + z2 / 2) / (1 + z2)
    half = math.sqrt(max(z2 * share * (1 - share), 0) + z2**2 / 4) / (1 + z2)
    return min(centre - half, share), max(centre + half, share)


def effective_size(hits: Floats, sizes: Floats) -> float:
    """Return how many independent rows some groups are worth, given each one's rows and hits.

    That is Korn and Graubard's (1998) share's variance over its variance between the groups. A
    few groups may agree by luck, so two more are imagined: one all right, and one all wrong. The
    answer lies between what they are worth if a group's rows all go alike, and if none do.
    """
    total = float(sizes.sum())
    least = total**2 / float((sizes**2).sum())
    share = float(hits.sum()) / total
    imagined = (total / least) ** 2 * (share**2 + (1 - share) ** 2)
    variance = (float(((hits - share * sizes) ** 2).sum()) + imagined) / total**2
    return min(max(share * (1 - share) / variance, least), total)


def jackknife_error(left_out: Floats, widened: bool) -> float:
    """Return a statistic's standard error, from its values without each block of rows in turn.

    A jackknife sees only the luck of the test rows. `widened` allows for that of the training rows.
    """
    variance = (len(left_out) - 1) * float(left_out.var())
    return math.sqrt(variance * REUSE if widened else variance)
