"""Putting what a format declares on its cells: categories, text, targets, and roles."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from selbench.tables.cells import MISSING, NO_WORD, RawTable, tidy
from selbench.tables.numbers import number_text, read_number
from selbench.tables.target import TARGET_NAMES

# Roles, as the note on what is no feature gives them.
AN_ID, DATES, IGNORED = "an ID", "dates", "as the file declares"
ANOTHER_TARGET = "declared as a target"

_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_MANY = 20


def with_levels(
    cells: RawTable, levels: Mapping[int, Sequence[str]], nominal: Collection[int]
) -> RawTable:
    """Turn columns that hold indices into their `levels`, or NaN, into those texts as written.

    The `nominal` ones are declared categories, and the others declared text. `cells` is used up.
    """
    codes, verbatim = dict(cells.codes), set(cells.verbatim)
    words = {word: code for code, word in enumerate(cells.words)}
    for j, written in levels.items():
        texts = _simplest(written, j in nominal)
        if j in nominal or not _are_measurements(texts):
            verbatim.add(j)
            values = [_plain_number(text) for text in texts]
        else:
            values = [read_number(text) for text in texts]
        coded = [
            words.setdefault(text, len(words)) if text and value is None else NO_WORD
            for text, value in zip(texts, values, strict=True)
        ]
        index = np.nan_to_num(cells.numbers[:, j], nan=-1).astype(np.int64)
        cells.numbers[:, j] = np.array([*values, None], dtype=float)[index]
        codes[j] = np.array([*coded, NO_WORD])[index]
    return replace(
        cells,
        codes=codes,
        words=list(words),
        nominal=cells.nominal | frozenset(nominal),
        verbatim=frozenset(verbatim),
    )


def with_targets(cells: RawTable, targets: Sequence[int]) -> RawTable:
    """Declare the targets. None is a feature, and of several only a plain name singles one out."""
    plain = [j for j in targets if cells.names[j].casefold() in TARGET_NAMES]
    likely = plain if len(plain) == 1 else targets
    return replace(
        cells,
        target=likely[0] if len(likely) == 1 else None,
        candidates=tuple(likely),
        roles={**cells.roles, **dict.fromkeys(targets, ANOTHER_TARGET)},
    )


def _simplest(levels: Sequence[str], nominal: bool) -> list[str]:
    """Drop padding, and write 1.0 as 1, unless two declared categories would then be one."""
    texts = list(map(tidy, levels))
    texts = [t.partition(".")[0] if re.fullmatch(r"-?\d+\.0+", t) else t for t in texts]
    return list(levels) if nominal and len(set(texts)) < len(set(levels)) else texts


def _plain_number(text: str) -> float | None:
    """Return the number that would be written just so. 01 and 1.10 stay words."""
    if _PLAIN_NUMBER.fullmatch(text) and number_text(float(text)) == text:
        return float(text)
    return None


def _are_measurements(texts: list[str]) -> bool:
    """Say whether text is many numbers with fractions, which would be useless as categories."""
    known = [text for text in texts if text not in MISSING]
    numbers = len(known) > _MANY and all(read_number(text) is not None for text in known)
    return numbers and any("." in text for text in known)
