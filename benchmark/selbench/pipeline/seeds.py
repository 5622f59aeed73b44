"""Randomness is derived from what it belongs to, never drawn from a shared stream."""

import hashlib
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from selbench.api.arrays import Ints, Rng


def derive_seed(*parts: int | str | Ints) -> int:
    """Return a 31-bit seed, which every library accepts, decided by `parts` alone."""
    text = "|".join(rows_digest(p) if isinstance(p, np.ndarray) else str(p) for p in parts)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "little") >> 1


def derive_rng(*parts: int | str | Ints) -> Rng:
    """Return a generator decided by `parts` alone."""
    return np.random.default_rng(derive_seed(*parts))


@contextmanager
def seeded_globals(*parts: int | str | Ints) -> Iterator[None]:
    """Seed the global generators, which some estimators draw from, and put them back after."""
    seed, numpy_state, python_state = derive_seed(*parts), np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def rows_digest(rows: Ints) -> str:
    """Return a hash of row numbers that is the same on every platform."""
    return hashlib.sha256(np.asarray(rows, dtype="<i8").tobytes()).hexdigest()[:32]
