"""Words among numbers: those that stand for a number, codes, and those that are mistakes."""

import re
from dataclasses import replace

import numpy as np

from selbench.api.errors import UserError, listing
from selbench.tables.cells import NO_WORD, RawTable
from selbench.tables.numbers import (
    is_ambiguous,
    is_any_number,
    is_number_like,
    read_limit,
    read_number,
)

_FEW = 10
# Grades such as A, 3b, T2 or IV, which stand among a few whole numbers. An x may mean missing.
_GRADE = re.compile(r"[A-Za-wyz]|\d{1,2}[A-Za-z]|[A-Z]\d{1,2}[a-z]?|[IV]{2,3}[A-Ca-c]?")
# Codes such as V45.1 or AB 1111, which stand among any numbers.
_CODE = re.compile(r"[A-Z][A-Z\d./ _-]*\d[A-Z]?")


def with_thousands_read(cells: RawTable) -> RawTable:
    """Read `74,135` as a whole number, in a table that has shown its decimal mark elsewhere."""
    values = np.full(len(cells.words) + 1, np.nan)
    used = np.zeros(len(values), dtype=bool)
    wordy = {j: codes for j, codes in cells.codes.items() if j not in cells.as_written}
    for codes in wordy.values():
        used[codes] = True
    for code in np.flatnonzero(used[:-1]).tolist():
        if is_ambiguous(word := cells.words[code]):
            values[code] = read_number(word, cells.comma, grouped=True)
    if np.isnan(values).all():
        return cells
    mended = []
    for j, codes in wordy.items():
        numbers, found = cells.numbers[:, j], ~np.isnan(values[codes])
        # Among fractions it may as well be a fraction with the wrong mark.
        if found.any() and not (numbers > np.floor(numbers)).any():
            numbers[found], codes[found] = values[codes[found]], NO_WORD
            mended.append(j)
    if not mended:
        return cells
    titles, mark = cells.titles, "Points" if cells.comma else "Commas"
    note = f"{mark} are read as thousands marks in: {listing(titles[j] for j in mended)}."
    return replace(cells, notes=[*cells.notes, note], thousands=True)


def limits_in(cells: RawTable, column: int, words: dict[str, int]) -> dict[str, float]:
    """Return the numbers that words like `<2` stand for, if the column has plain numbers too."""
    if np.isnan(cells.numbers[:, column]).all():
        return {}
    read = ((word, read_limit(word, cells.comma)) for word in words)
    return {word: value for word, value in read if value is not None}


def are_codes(cells: RawTable, column: int, words: dict[str, int]) -> bool:
    """Say whether the words show a column's numbers to be codes. One alone may be a slip."""
    count = sum(words.values())
    if count < 2 or column in cells.numeric:
        return False
    if 2 * sum(n for word, n in words.items() if _CODE.fullmatch(word)) > count:
        return True
    numbers = cells.numbers[:, column]
    distinct = np.unique(numbers[~np.isnan(numbers)])
    few_and_whole = len(distinct) <= _FEW and not (distinct % 1).any()
    return few_and_whole and all(map(_GRADE.fullmatch, words))


def is_of_numbers(cells: RawTable, column: int, words: dict[str, int]) -> bool:
    """Say whether a column is one of numbers, which must never quietly turn into categories."""
    numbers = cells.numbers[:, column]
    numbers = numbers[~np.isnan(numbers)]
    near = {word: count for word, count in words.items() if is_number_like(word)}
    if not len(numbers) and len(near) <= _FEW and not any(map(is_any_number, near)):
        near = {}  # 1st, 2nd and 3rd are categories.
    numeric, distinct = len(numbers) + sum(near.values()), len(np.unique(numbers)) + len(near)
    mostly = 2 * numeric >= len(numbers) + sum(words.values())
    return mostly or distinct > len(words) - len(near) or column in cells.numeric


def stray_words_error(
    cells: RawTable, strays: dict[int, dict[str, int]], may_be_nominal: bool = True
) -> UserError:
    """Name the first stray word of each column, with the remedy for the first column."""
    firsts = [(j, *_first_of(cells, j, words)) for j, words in strays.items()]
    (column, row, word), titles = firsts[0], cells.titles
    if is_ambiguous(word):
        cause = "could have a decimal mark or a thousands mark; give dataset.decimal=point or comma"
    elif read_number(word, not cells.comma) is not None and not word.isdigit():
        cause = "has another decimal mark than the rest; correct it, or set dataset.decimal"
    elif sum(map(is_number_like, strays[column])) > _FEW:
        cause = "is no plain number; remove units and signs from the column's cells, or drop it"
    else:
        cause = f'is no number; correct it, or give "dataset.missing=[{word}]" if it means missing'
        if may_be_nominal:
            cause += f', or "dataset.nominal=[{titles[column]}]" if the column holds categories'
    message = f'{cells.place(row, column)}: "{word}" {cause}'
    if others := [
        f'"{titles[j]}" ("{text}" in {cells.unit} {cells.lines[at]})' for j, at, text in firsts[1:]
    ]:
        message += f"\nThese columns of numbers have such cells too: {listing(others, 40)}"
    return UserError(message)


def _first_of(cells: RawTable, column: int, words: dict[str, int]) -> tuple[int, str]:
    codes = cells.codes[column]
    strays = [code for code in np.unique(codes[codes != NO_WORD]) if cells.words[code] in words]
    row = int(np.isin(codes, strays).argmax())
    return row, cells.words[codes[row]][:40]
