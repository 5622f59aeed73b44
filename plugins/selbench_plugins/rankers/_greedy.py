"""The ranking that mRMR, JMI and CMIM share: each pick is judged beside the picks before it."""

from typing import Any

import numpy as np

from selbench import Dataset, Floats, Ints
from selbench_plugins.rankers._greedy_kernel import CMIM, JMI, MRMR, pick, relevances, table_of
from selbench_plugins.rankers._levels_kernel import FEW_VALUES, levels_of

_RULES = {"mrmr": MRMR, "jmi": JMI, "cmim": CMIM}
# A pair of columns is counted in a full table, so the rarest categories past these share a level.
_MOST_CATEGORIES = 255


def greedy_merits(rows: Dataset, rule: str, most_picks: int) -> Floats:
    """Return each feature's place from the end. Those not picked follow by their last worth."""
    codes, levels = _discrete(rows)
    table, relevance = table_of(codes, levels), np.empty(rows.n_features, np.int64)
    relevances(table, relevance)
    turn = _in_turn(rows, relevance, table.digests[:-2])
    # A constant feature is redundant with nothing, and would otherwise come early.
    varies = levels[turn] > 1
    turn, constants = turn[varies], turn[~varies]
    worth = relevance[turn] if rule == "cmim" else np.zeros(len(turn), np.int64)
    picks = np.empty(min(most_picks, len(turn)), np.int64)
    if len(picks):
        pick(table, _RULES[rule], turn, relevance[turn], picks, worth)
    worth[picks] = np.iinfo(np.int64).max - np.arange(len(picks))
    order = np.concatenate([turn[np.argsort(-worth, kind="stable")], constants])
    merit = np.empty(rows.n_features)
    merit[order] = np.arange(rows.n_features, 0, -1)
    return merit


def _in_turn(rows: Dataset, relevance: Ints, digests: Ints) -> Ints:
    """Return the features from the most relevant down, with equals in an order of their content.

    `tie_order` can take longer than all the picks, so only features with the same levels get it.
    """
    turn = np.argsort(digests)
    same, twins = np.flatnonzero(np.diff(digests[turn]) == 0), np.zeros(len(turn), bool)
    if len(same):
        twins[turn[same]] = twins[turn[same + 1]] = True
        places = np.zeros_like(turn)
        places[twins] = rows.narrowed(twins).tie_order
        turn = np.lexsort((places, digests))
    return turn[np.argsort(-relevance[turn], kind="stable")]


def _discrete(rows: Dataset) -> tuple[Any, Ints]:
    """Return the codes and levels of a `Table`."""
    found, distinct = levels_of(rows.X)
    codes = np.empty((rows.n_features + 2, rows.n_rows), np.uint16)
    codes[:-2], codes[-2], codes[-1] = found.T, rows.y + 1, 1
    many = distinct > FEW_VALUES
    levels = np.concatenate([np.where(many, 3, distinct), [rows.n_classes, 1]])
    nominal = np.fromiter(rows.categories, int)
    nominal = nominal[many[nominal]]
    if len(nominal):
        categories = np.fmax(rows.X[:, nominal].T + 1, 0).astype(np.int64)
        for at in np.flatnonzero(categories.max(axis=1) > _MOST_CATEGORIES):
            categories[at] = _commonest(categories[at])
        codes[nominal], levels[nominal] = categories, categories.max(axis=1)
    return codes, levels


def _commonest(codes: Ints) -> Ints:
    """Number the commonest categories from 2, and give the others 1. Equals fare alike."""
    counts = np.bincount(codes)[1:]
    common = counts > np.sort(counts)[-_MOST_CATEGORIES]
    return np.concatenate([[0], np.where(common, common.cumsum() + 1, 1)])[codes]
