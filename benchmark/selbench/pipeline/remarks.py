"""Collecting warnings for the report. A search would print each one thousands of times."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from selbench.api.errors import Remark

_MOST_KEPT = 3


@contextmanager
def recorded_warnings() -> Iterator[list[str]]:
    """Yield a list that, at the end of the block, holds the first few distinct warnings."""
    said: dict[str, None] = {}
    lines: list[str] = []

    def note(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        line = str(message).strip().partition("\n")[0]
        said[line if category is Remark else f"{category.__name__}: {line}"] = None

    with warnings.catch_warnings():
        warnings.showwarning = note
        warnings.simplefilter("always", Remark)
        yield lines
    lines.extend(list(said)[:_MOST_KEPT])
