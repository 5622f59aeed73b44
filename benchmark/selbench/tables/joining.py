"""Two tables as one: test rows below the training rows, or labels beside the features."""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from selbench.api.arrays import Ints
from selbench.api.errors import UserError, listing
from selbench.tables.cells import MISSING, NO_WORD, RawTable, check_size
from selbench.tables.declared import AN_ID
from selbench.tables.target import TARGET_NAMES

_BESIDE_THE_LABELS = "from the labels file"
_MOST_KEYS_TRIED = 20


def stacked(first: RawTable, second: RawTable) -> RawTable:
    """Return the rows of two tables, whose columns are matched by name."""
    first, second = _widened(first, second), _widened(second, first)
    theirs = {title: j for j, title in enumerate(second.titles)}
    if odd := set(first.titles) ^ theirs.keys():
        names = listing(f'"{title}"' for title in sorted(odd))
        raise UserError(f"only one of {first.origin} and {second.origin} has {names}")
    origin = f"{first.origin} or {second.origin}"
    check_size(origin, len(first.lines) + len(second.lines), len(theirs))
    second = second.select([theirs[title] for title in first.titles])
    words, recoded = _shared_words(first, second)
    codes = {
        j: np.r_[_codes(first, j), recoded[_codes(second, j)]]
        for j in sorted(first.codes.keys() | second.codes.keys())
    }
    marks = [code for code, word in enumerate(words) if word in MISSING]
    for j in codes.keys() & first.verbatim - second.verbatim:
        # The second file declares nothing, so its NA is a value only where the first has one.
        codes[j][np.isin(codes[j], np.setdiff1d(marks, _codes(first, j)))] = NO_WORD
    return replace(
        first,
        origin=origin,
        numbers=np.vstack([first.numbers, second.numbers]),
        codes=codes,
        words=words,
        lines=np.r_[first.lines, second.lines],
        notes=list(dict.fromkeys(first.notes + second.notes)),
        thousands=first.thousands or second.thousands,
    )


def beside(left: RawTable, right: RawTable, rows: Ints) -> RawTable:
    """Add the columns of `right`. `rows` gives its row for each row of `left`, or -1 for none."""
    width, found = len(left.names), rows >= 0
    words, recoded = _shared_words(left, right)
    codes = {width + j: np.where(found, recoded[c[rows]], NO_WORD) for j, c in right.codes.items()}
    return replace(
        left,
        names=left.names + right.names,
        numbers=np.hstack([left.numbers, np.where(found[:, None], right.numbers[rows], np.nan)]),
        codes=left.codes | codes,
        words=words,
        nominal=left.nominal | {width + j for j in right.nominal},
        numeric=left.numeric | {width + j for j in right.numeric},
        verbatim=left.verbatim | {width + j for j in right.verbatim},
        roles={**left.roles, **{width + j: role for j, role in right.roles.items()}},
    )


def with_labels(cells: RawTable, labels: RawTable) -> RawTable:
    """Join a second file by the samples' names. It holds the target, and no feature."""
    if len(labels.names) < 2:
        raise UserError(f"{labels.origin} needs two columns: the samples' names, and their labels")
    ours, theirs = _keys(cells, labels)
    others = [j for j in range(len(labels.names)) if j != theirs]
    samples, row_of = cells.texts(ours), _rows_by_name(labels, theirs)
    rows = np.array([row_of.get(sample, -1) for sample in samples])
    labels = labels.select(others)
    if labels.names == [""]:
        labels = replace(labels, names=["label"])
    roles = dict.fromkeys(range(len(others)), _BESIDE_THE_LABELS) | dict(labels.roles)
    joined = beside(_giving_way(cells, labels, ours), replace(labels, roles=roles), rows)
    added = range(len(cells.names), len(joined.names))
    plain = [j for j in added if joined.names[j].casefold() in TARGET_NAMES]
    declared = [] if labels.target is None else [added[labels.target]]
    notes = [*cells.notes, f'Joined {labels.origin} by "{cells.titles[ours]}".']
    if lacking := [sample for sample in samples if sample not in row_of]:
        notes.append(f"Not in {labels.origin}: {listing(dict.fromkeys(lacking), 8)}.")
    return replace(joined, target=None, candidates=tuple(declared or plain or added), notes=notes)


def _giving_way(cells: RawTable, labels: RawTable, key: int) -> RawTable:
    """Set aside the samples' names, and columns that may be another copy of the labels."""
    taken = {name.casefold() for name in labels.names if name}
    names, roles = list(cells.names), {**cells.roles, key: AN_ID}
    for j, name in enumerate(cells.names):
        if name.casefold() in taken or name.casefold() in TARGET_NAMES or j == cells.target:
            names[j] = f"{name} in {cells.origin}"
            roles.setdefault(j, "replaced by the labels file")
    return replace(cells, names=names, roles=roles)


def _keys(cells: RawTable, labels: RawTable) -> tuple[int, int]:
    """Return the column of each table that names the samples: the pair that shares most names."""
    shared = set(cells.names) & set(labels.names) - {""}
    ours = [j for j, role in cells.roles.items() if role == AN_ID]
    ours += [j for j, name in enumerate(cells.names) if name in shared]
    ours += [0, *(j for j in cells.codes if cells.has_word(j).all())]
    names = {j: set(cells.texts(j)) - {""} for j in ours[:_MOST_KEYS_TRIED]}
    listed = {j: set(labels.texts(j)) for j in range(len(labels.names))[:_MOST_KEYS_TRIED]}
    merits = {}
    for i, j in product(names, listed):
        matches = len(names[i] & listed[j])
        tells_rows_apart = 2 * len(listed[j]) > len(labels.lines)
        if tells_rows_apart and matches > max(2, min(len(names[i]), len(listed[j])) / 2):
            # Row numbers match by accident, so words and equal headings come before the count.
            same_heading = cells.names[i] in shared and cells.names[i] == labels.names[j]
            merits[i, j] = (labels.has_word(j).any(), same_heading, matches)
    if merits:
        return max(merits, key=merits.__getitem__)
    advice = "spell them alike in both"
    if any(len(found & set(cells.names)) > 2 for found in listed.values()):
        advice = f"they head the columns of {cells.origin}, so give dataset.transpose=true"
    raise UserError(
        f"{labels.origin} ({listing(labels.texts(0)[:3])}) does not name the samples of "
        f"{cells.origin} ({listing(cells.texts(ours[0])[:3])}); {advice}"
    )


def _rows_by_name(labels: RawTable, key: int) -> dict[str, int]:
    rows = list(zip(*map(labels.texts, range(len(labels.names))), strict=True))
    counts = Counter(row[key] for row in set(rows) if row[key])
    if twice := sorted(name for name, count in counts.items() if count > 1):
        raise UserError(
            f"{labels.origin} has rows that differ for {listing(twice, 8)}; keep one of each"
        )
    return {row[key]: at for at, row in enumerate(rows) if row[key]}


def _widened(cells: RawTable, other: RawTable) -> RawTable:
    """Add the columns of zeros that a sparse format omits, and only the other file shows."""
    if cells.sparse_from is None or other.sparse_from is None:
        return cells
    # The label is the last column.
    end, other_end = cells.sparse_from + len(cells.names), other.sparse_from + len(other.names)
    before, after = max(cells.sparse_from - other.sparse_from, 0), max(other_end - end, 0)
    check_size(cells.origin, len(cells.lines), before + len(cells.names) + after)
    X = np.pad(cells.numbers[:, :-1], ((0, 0), (before, after)))
    return replace(
        cells,
        names=[*(f"x{j + 1}" for j in range(X.shape[1])), cells.names[-1]],
        numbers=np.column_stack([X, cells.numbers[:, -1]]),
        codes={X.shape[1] if j == cells.target else j + before: c for j, c in cells.codes.items()},
        target=X.shape[1],
        sparse_from=cells.sparse_from - before,
    )


def _codes(cells: RawTable, column: int) -> Ints:
    return cells.codes.get(column, np.full(len(cells.lines), NO_WORD))


def _shared_words(first: RawTable, second: RawTable) -> tuple[list[str], Ints]:
    """Return the words of both, and the new code for each of the second's, NO_WORD included."""
    words = {word: code for code, word in enumerate(first.words)}
    recoded = [words.setdefault(word, len(words)) for word in second.words]
    return list(words), np.array([*recoded, NO_WORD])
