"""Which of two classes is the positive one, by their names."""

import re

import numpy as np

from selbench.api.arrays import Ints

_WELL = re.compile(
    r"healthy|normal|controls?|benign|alive|lived?|living|surviv(ed|or)|well|neg(ative)?"
    r"|absen(t|ce)|none|no|false|censored|unaffected"
)
_ILL = re.compile(
    r"ill|sick|diseased?|malignant|cancer|tumou?r|cases?|dead|died?|death|deceased|pos(itive)?"
    r"|presen(t|ce)|yes|true|abnormal|unhealthy|affected"
)
# Too short to mean anything alone. The negative one comes first.
_PAIRS = {("n", "y"), ("b", "m"), ("-", "+")}
_NEGATION = re.compile(r"(?:without|not|non|no)([\W_]*)(.+)")


def usual_positive(classes: tuple[str, ...], y: Ints) -> int:
    """Return the class that is ill or says yes, if the names of two tell, or else the rarest."""
    if len(classes) == 2:
        first, second = (name.casefold() for name in classes)
        illness = [_illness(first, second), _illness(second, first)]
        if illness[0] != illness[1]:
            return int(np.argmax(illness))
    return int(np.bincount(y, minlength=len(classes)).argmin())


def _illness(name: str, other: str) -> int:
    """Return 1 for a name that says ill, -1 for one that says well, and 0 if it says neither."""
    if name in ("0", "-1") or (name, other) in _PAIRS:
        return -1
    if negated := _NEGATION.fullmatch(name):
        gap, rest = negated.groups()
        if gap or _illness(rest, "") or _words(rest) == _words(other):
            return -_illness(rest, "") or -1
    if any(map(_WELL.fullmatch, _words(name))):
        return -1
    return 1 if any(map(_ILL.fullmatch, _words(name))) else 0


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)
