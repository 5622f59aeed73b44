"""95% intervals for a score."""

import math
from dataclasses import dataclass

from selbench.contracts.arrays import Floats

# Further splits reuse the same rows, and the textbook interval then covers under 90%.
MOST_SPLITS = 10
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


def jackknife_interval(value: float, left_out: Floats) -> tuple[float, float]:
    """Return an interval from the values that a statistic takes with each block of rows out."""
    blocks = len(left_out)
    half = t_quantile(blocks - 1) * math.sqrt((blocks - 1) * float(left_out.var()))
    return value - half, value + half
