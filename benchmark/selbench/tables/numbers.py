"""Numbers as people write them."""

import math
import re
from collections.abc import Iterable

_SPACED = re.compile(r"[-+]?\d{1,3}([ '\u2019\u00a0\u202f\u2009]\d{3})+([.,]\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER_LIKE = re.compile(
    r"[<>~≤≥$€£(]?\s*[-+\u2212]?\d[\d.,' ]*(?:[eE][-+]?\d+)?"
    r"\s*(?:[%$€£*]|[^\W\d_]{1,6}(?:/\w{1,4})?|°\w?)?[)-]?"
)
_LIMIT = re.compile(r"([<>≤≥])=? ?(.+)")
_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e", "--.")
SWAP_MARKS = str.maketrans(",.", ".,")
# From here up a float cannot tell neighbouring whole numbers apart, as IDs need.
LARGEST_EXACT = 2.0**53


def read_number(text: str, comma: bool = False, grouped: bool = False) -> float | None:
    """Return the number in a cell, or None. A lone `1,234` is 1234 only if `grouped`."""
    pointed = text.translate(SWAP_MARKS) if comma else text
    try:
        value = float(pointed)
    except ValueError:
        pointed = pointed.strip().translate(_PLAIN_SIGNS)
        if _SPACED.fullmatch(pointed):
            pointed = re.sub(r"[^\d.,+-]", "", pointed)
        elif _GROUPED.fullmatch(pointed) and (grouped or not is_ambiguous(pointed)):
            pointed = pointed.replace(",", "")
        try:
            value = float(pointed)
        except ValueError:
            return None
    return value if math.isfinite(value) and "_" not in text else None


def is_ambiguous(text: str) -> bool:
    """Say whether the mark in `1,234` or `1.234` could be either a decimal or a thousands mark."""
    return _AMBIGUOUS.fullmatch(text) is not None


def is_grouped(text: str, comma: bool) -> bool:
    """Say whether a cell, like `1,234.5`, shows beyond doubt that it has thousands marks."""
    pointed = text.translate(SWAP_MARKS) if comma else text
    return _GROUPED.fullmatch(pointed) is not None and not is_ambiguous(pointed)


def is_number_like(text: str) -> bool:
    """Say whether a cell is a number with something around it, like `12 kg` or `<5`."""
    return len(text) < 40 and _NUMBER_LIKE.fullmatch(text) is not None


def is_any_number(text: str) -> bool:
    return read_number(text, False, True) is not None or read_number(text, True, True) is not None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return "comma" or "point", if more cells can be read only with that one than the other."""
    marked = [cell.strip() for cell in cells if "," in cell or "." in cell]
    readable = [(read_number(c, True, True), read_number(c, False, True)) for c in marked]
    lead = sum((comma is not None) - (point is not None) for comma, point in readable)
    if lead == 0:
        return None
    return "comma" if lead > 0 else "point"


def read_limit(text: str, comma: bool) -> float | None:
    """Return the number for a result out of range: half the limit for `<2`, the limit for `>90`."""
    found = _LIMIT.fullmatch(text)
    if found is None or (limit := read_number(found[2], comma)) is None:
        return None
    return limit / 2 if found[1] in "<≤" and limit > 0 else limit


def number_text(value: float) -> str:
    """Write a number as a label, so that 1 and 1.0 are the same one."""
    return str(int(value)) if value == int(value) else repr(value)
