"""Giving each column its kind: numbers, categories, or something that is no feature."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from selbench.contracts.arrays import Floats, Ints
from selbench.errors import UserError
from selbench.tables.cells import MISSING, NO_WORD, Cells
from selbench.tables.numbers import is_ambiguous, is_any_number, is_number_like, read_number
from selbench.tables.options import TableOptions

_MISSING_AMONG_NUMBERS = frozenset({"na", "n/a", "n.a.", "nan", "null"})
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}|\d{{4}}-[01]\d|\d{{1,2}}[- ]{_MONTH}[- ]\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}})(?:[t ]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_FEW = 10


@dataclass(frozen=True, eq=False)
class Labels:
    """A column as categories in order of first appearance. `codes` is -1 where it is missing."""

    codes: Ints
    names: list[str]
    respelt: bool = False

    @property
    def values(self) -> Floats:
        return np.where(self.codes < 0, np.nan, self.codes)


def labels_of(cells: Cells, column: int, options: TableOptions) -> Labels:
    """Read a column as categories. Letter case counts only if asked for, or declared."""
    index, texts = cells.factorised(column)
    marks = _marks(options)
    exact = options.match_case or column in cells.nominal
    keys = [None if text in marks else text if exact else _folded(text) for text in texts]
    known = np.array([key is not None for key in keys])[index]
    appears = np.full(len(texts), len(index))
    np.minimum.at(appears, index[known], np.flatnonzero(known))
    seen = np.argsort(appears)[: np.count_nonzero(appears < len(index))].tolist()
    first: dict[str | None, int] = {}
    for at in seen:
        first.setdefault(keys[at], at)
    code_of = {key: code for code, key in enumerate(first)}
    codes = np.array([code_of.get(key, -1) for key in keys])[index]
    names = [texts[at] for at in first.values()]
    return Labels(codes, names, len({texts[at] for at in seen}) > len(names))


def _folded(text: str) -> str:
    """Remove what people vary without meaning to: case, full-width letters, a last full stop."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def words_of(cells: Cells, column: int, options: TableOptions) -> dict[str, int]:
    """Count the words of a column, marks for a missing cell aside."""
    codes = cells.codes.get(column, np.array([NO_WORD]))
    used, counts = np.unique(codes[codes != NO_WORD], return_counts=True)
    found: dict[str, int] = {}
    marks, has_numbers = _marks(options), not np.isnan(cells.numbers[:, column]).all()
    loose = _MISSING_AMONG_NUMBERS if has_numbers and options.missing is None else ()
    for word, count in zip((cells.words[code] for code in used), counts.tolist(), strict=True):
        if word not in marks and word.casefold() not in loose:
            found[word] = found.get(word, 0) + count
    return found


def is_dates(words: dict[str, int], rows: int) -> bool:
    sample = list(words)[:200]
    dates = sum(_DATE.fullmatch(word) is not None for word in sample)
    return 2 * dates > len(sample) and 2 * sum(words.values()) > rows


def refuse_stray_words(cells: Cells, column: int, words: dict[str, int]) -> None:
    """Raise if the column is one of numbers: it must never quietly turn into categories."""
    numbers = cells.numbers[:, column]
    numbers = numbers[~np.isnan(numbers)]
    near = {word: count for word, count in words.items() if is_number_like(word)}
    if not len(numbers) and len(near) <= _FEW and not any(map(is_any_number, near)):
        near = {}  # 1st, 2nd and 3rd are categories.
    numeric, distinct = len(numbers) + sum(near.values()), len(np.unique(numbers)) + len(near)
    mostly = 2 * numeric >= len(numbers) + sum(words.values())
    if not (mostly or distinct > len(words) - len(near) or column in cells.numeric):
        return
    strays = [code for code, word in enumerate(cells.words) if word in words]
    row = int(np.isin(cells.codes[column], strays).argmax())
    word, title = cells.words[cells.codes[column][row]], cells.titles[column]
    if is_ambiguous(word):
        cause = "could have a decimal mark or a thousands mark; give dataset.decimal=point or comma"
    elif read_number(word, not cells.comma) is not None and not word.isdigit():
        cause = "has another decimal mark than the rest; correct it, or set dataset.decimal"
    elif len(near) > _FEW:
        cause = "is no plain number; remove units and signs from the column's cells, or drop it"
    else:
        cause = (
            f'is no number; correct it, or give "dataset.missing=[{word[:40]}]" if it means '
            f'missing, or "dataset.nominal=[{title}]" if the column holds categories'
        )
    raise UserError(f'{cells.place(row, column)}: "{word[:40]}" {cause}')


def numeric_marks(options: TableOptions) -> list[float]:
    """Return the numbers, such as -999, that the user says mean missing."""
    return [value for mark in options.missing or () if (value := read_number(mark)) is not None]


def _marks(options: TableOptions) -> Collection[str]:
    return MISSING if options.missing is None else {"", *options.missing}
