"""IDs that their name or their form gives away."""

import re

import numpy as np

from selbench.api.arrays import Floats, Ints
from selbench.api.dataset import code_by_appearance
from selbench.tables.columns import Labels
from selbench.tables.declared import AN_ID

_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|identifier|mrn|unnamed: ?\d+"
    r"|patient|subject|participant"
    r"|(patient|subject|participant|sample|record|case|row|serial|s|sl|sr)"
    r"[\W_]*(id|no\.?|nr\.?|num|(code )?number|code|#))"
    r"|.*[a-z]I[Dd]"
)
# These name an ID only where nearly every value differs.
_MAYBE_ID = re.compile(r"(?i)index|idx|row|no\.?|nr\.?|#|number|code|key|name|sample|record|case")
_MARKS = r"-_./\\ "
# What marks a visit where no separator does: the b of P07b, the v2 of P07v2.
_VISIT = re.compile(r"(?<=\d)[^\W\d]+\d{0,2}(\.\w+)?$")
_MOST_STEM_PARTS, _HEAD = 4, 5000
_FEW, _NEARLY_ALL, _MOST_CATEGORIES = 20, 0.85, 1000
_FEWEST_NAMED = 10


def numeric_ids(X: Floats, names: list[str], first: int | None) -> dict[int, str]:
    """Return the columns of numbers that only tell rows apart, each with the reason."""
    n, head = len(X), X[:50]
    found = {}
    for j in np.flatnonzero(((head == head.round()) | np.isnan(head)).all(axis=0)).tolist():
        named = _ID.fullmatch(names[j])
        if not named and len(set(head[:, j].tolist())) < _NEARLY_ALL * len(head):
            continue
        if not named and len(np.unique(X[:_HEAD, j])) < min(n, _HEAD) / 2:
            continue
        values = X[:, j][~np.isnan(X[:, j])]
        distinct = len(np.unique(values))
        if not distinct or (values != values.round()).any():
            continue
        rising = (np.diff(values) > 0).sum() / max(n - 1, 1)
        # Without a name, only its place, its size and its order give an ID away.
        bare = not names[j] and j == first and values.min() >= 1000 and rising >= 0.7
        if distinct == n and _counts_rows(values, rising == 1):
            found[j] = "row numbers"
        elif _is_id(names[j], distinct, len(values)) or (bare and distinct >= _NEARLY_ALL * n):
            found[j] = AN_ID
    return found


def text_fault(name: str, labels: Labels) -> str | None:
    """Return why a column of text is no feature, if it is not."""
    distinct, rows = len(labels.names), int((labels.codes >= 0).sum())
    scattered = (distinct > _FEW and 2 * distinct > rows) or distinct == rows >= 8
    wordy = np.mean([text.count(" ") for text in labels.names[:200]]) >= 3
    if wordy and (scattered or distinct > 2 * _FEW):
        return "free text"
    if scattered or _is_id(name, distinct, rows):
        return AN_ID
    return f"over {_MOST_CATEGORIES:,} categories" if distinct > _MOST_CATEGORIES else None


def is_named_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def looks_like_id(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _MAYBE_ID.fullmatch(name))


def stems(names: list[str], seen: int) -> list[Ints]:
    """Return the ways in which IDs such as S01_1 and S01_2 share a start, as a code for each."""
    # IDs of one column have one form, so a few of the first `seen` show where to cut.
    head = names[: min(seen, 200)]
    count = min(len(re.findall(f"[{_MARKS}]+", name)) for name in head)
    cuts = [
        re.compile(rf"(?:[{_MARKS}]+[^{_MARKS}]+){{{parts}}}$")
        for parts in range(1, min(count, _MOST_STEM_PARTS) + 1)
    ]
    if all(map(_VISIT.search, head)):
        cuts.append(_VISIT)
    return [
        code_by_appearance(np.array([cut.sub("", name) for name in names]))[0]
        for cut in cuts
        if len({cut.sub("", name) for name in names[: min(seen, _HEAD)]}) >= 3
    ]


def _counts_rows(values: Floats, rising: bool) -> bool:
    """Whether distinct whole numbers fill their range as row numbers do.

    In a small table ages or heights can too, so there they must also start or run like a count.
    """
    n, low, span = len(values), values.min(), np.ptp(values) + 1
    if span == n >= 8 and (rising or low % 100 <= 1):
        return True
    like_a_count = n >= 100 or low <= 5 or low >= 10_000 or (rising and low > 250)
    return bool(n >= _FEW and like_a_count and span <= (5 if rising else 2) * n)


def _is_id(name: str, distinct: int, rows: int) -> bool:
    if _ID.fullmatch(name):
        return distinct >= min(_FEWEST_NAMED, rows / 2)
    return bool(_MAYBE_ID.fullmatch(name)) and distinct >= _NEARLY_ALL * rows
