"""Names for the arrays that cross the plugin boundary."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
# One bit a feature. A batch of masks has one mask a row.
Mask: TypeAlias = NDArray[np.bool_]
Rng: TypeAlias = np.random.Generator
