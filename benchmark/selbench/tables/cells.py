"""A table as a reader hands it over: named columns of numbers and words, with no meaning yet."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from selbench.api.arrays import Floats, Ints, Mask
from selbench.api.dataset import MOST_CELLS
from selbench.api.errors import UserError
from selbench.tables.numbers import number_text

MOST_ROWS = 10_000_000
MOST_COLUMNS = 500_000
NO_WORD = -1
# Exact spellings, as among words "Na" or "None" may be meant.
MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "<null>", "<NA>"})
# What a spreadsheet shows for a formula that failed, in its various languages.
ERROR_VALUE = re.compile(r"#[¡¿]?[^\W\d]{3,}(?:/0)?[!?]|#(?:NV|\w/\w|GETTING_DATA)|Err:\d{3}")
_INVISIBLE = re.compile(r"[\0\u200b\ufeff]|\x1b\[[\d;]*m")


@dataclass(frozen=True, eq=False)
class RawTable:
    """`numbers` is NaN wherever a cell is empty or a word. `codes[column]` indexes `words`.

    `lines` say where each row stands in `origin`. A name is empty where the table has none.
    `target`, `nominal`, `numeric`, and `verbatim` to `roles`, are what the format itself declares.
    """

    origin: str
    names: list[str]
    numbers: Floats
    codes: dict[int, Ints]
    words: list[str]
    lines: Ints
    comma: bool = False
    target: int | None = None
    nominal: frozenset[int] = frozenset()
    numeric: frozenset[int] = frozenset()
    notes: list[str] = field(default_factory=list)
    unit: str = "line"
    # Columns whose words are all values, even NA or ?. Only an empty cell is missing there.
    verbatim: frozenset[int] = frozenset()
    # Columns that the format leaves equally likely to be the target.
    candidates: tuple[int, ...] = ()
    # Where the format omits zeros, and so whole columns: its own index of the first column.
    sparse_from: int | None = None
    # Why each of these columns is no feature.
    roles: Mapping[int, str] = field(default_factory=dict)
    # Columns that were asked for as text, so that none of their cells was read as a number.
    # In those, one text may have several codes.
    as_written: frozenset[int] = frozenset()
    # By name, the width of each column whose numbers are padded with zeros, as IDs often are.
    padded: Mapping[str, int] = field(default_factory=dict)
    # Whether a cell such as 74,135 was read as a whole number.
    thousands: bool = False

    @property
    def titles(self) -> list[str]:
        """A distinct name for every column."""
        return titles_of(self.names)

    def place(self, row: int, column: int) -> str:
        return f'{self.origin}, {self.unit} {self.lines[row]}, column "{self.titles[column]}"'

    def factorised(self, column: int) -> tuple[Ints, list[str]]:
        """Return a column as indices into its distinct texts. An empty cell is the text ""."""
        numbers, codes = self.numbers[:, column], self.codes.get(column)
        values, index = np.array([np.nan]), np.zeros(len(numbers), dtype=np.int64)
        if codes is None or (codes == NO_WORD).any():
            values, index = np.unique(numbers, return_inverse=True)
        texts = ["" if value != value else number_text(value) for value in values.tolist()]
        if codes is not None:
            present = np.bincount(codes + 1)[1:] > 0
            among_words = np.r_[present.cumsum() - 1, 0][codes]
            index = np.where(codes == NO_WORD, index, len(texts) + among_words)
            texts += compress(self.words, present.tolist())
        return index, texts

    def texts(self, column: int) -> list[str]:
        index, texts = self.factorised(column)
        found: list[str] = np.array(texts, dtype=object)[index].tolist()
        return found

    def take(self, rows: Mask) -> "RawTable":
        codes = {j: column[rows] for j, column in self.codes.items()}
        return replace(self, numbers=self.numbers[rows], codes=codes, lines=self.lines[rows])

    def select(self, columns: Sequence[int]) -> "RawTable":
        """Return these columns, in this order, with what is declared about them."""
        place = {j: at for at, j in enumerate(columns)}

        def moved(chosen: Iterable[int]) -> list[int]:
            return [place[j] for j in chosen if j in place]

        return replace(
            self,
            names=[self.names[j] for j in columns],
            numbers=self.numbers[:, list(columns)],
            codes={place[j]: codes for j, codes in self.codes.items() if j in place},
            target=None if self.target is None else place.get(self.target),
            nominal=frozenset(moved(self.nominal)),
            numeric=frozenset(moved(self.numeric)),
            verbatim=frozenset(moved(self.verbatim)),
            candidates=tuple(moved(self.candidates)),
            roles={place[j]: role for j, role in self.roles.items() if j in place},
            as_written=frozenset(moved(self.as_written)),
        )

    def has_word(self, column: int) -> Mask:
        codes = self.codes.get(column)
        return np.zeros(len(self.lines), dtype=bool) if codes is None else codes != NO_WORD

    def filled(self, column: int) -> Mask:
        return np.asarray(self.has_word(column) | ~np.isnan(self.numbers[:, column]))


def titles_of(names: Sequence[str]) -> list[str]:
    found: dict[str, None] = {}
    for j, name in enumerate(names):
        title = name or f"column {j + 1}"
        while title in found:
            title = f"{title} ({j + 1})"
        found[title] = None
    return list(found)


def check_size(origin: str, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise UserError(
            f"{origin} is too large: about {rows:,} rows x {columns:,} columns. The limits are "
            f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells; take a sample"
        )


def as_slice(columns: Any) -> Any:
    """Return ascending indices as a slice where they have no gap, so that numpy need not copy."""
    first, last = columns[0], columns[-1]
    return slice(first, last + 1) if last - first + 1 == len(columns) else columns


def tidy(text: str) -> str:
    """Remove the differences that nobody can see: padding, and how accents are encoded."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def distinct_of(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """Return the distinct values in order of appearance, and each value's index among them."""
    place = {value: at for at, value in enumerate(dict.fromkeys(values))}
    return list(place), np.fromiter(map(place.__getitem__, values), np.int64, len(values))
