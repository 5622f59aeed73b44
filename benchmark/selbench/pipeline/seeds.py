"""Randomness is derived from what it belongs to, never drawn from a shared stream."""

import hashlib

import numpy as np

from selbench.api.arrays import Ints, Rng


def derive_seed(*parts: int | str | Ints) -> int:
    """Return a 31-bit seed, which every library accepts, decided by `parts` alone."""
    text = "|".join(rows_digest(p) if isinstance(p, np.ndarray) else str(p) for p in parts)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "little") >> 1


def derive_rng(*parts: int | str | Ints) -> Rng:
    """Return a generator decided by `parts` alone."""
    return np.random.default_rng(derive_seed(*parts))


def rows_digest(rows: Ints) -> str:
    """Return a hash of row numbers that is the same on every platform."""
    return hashlib.sha256(np.asarray(rows, dtype="<i8").tobytes()).hexdigest()[:32]
