"""Sums that the compiler may take in any order, which lets it vectorise them."""

from typing import TYPE_CHECKING, Any

from numba import types
from numba.extending import intrinsic

if TYPE_CHECKING:

    def plus(total: float, term: float) -> float:
        """Return `total + term`, as one step of a loop's sum."""

else:

    @intrinsic
    def plus(_: Any, total: Any, term: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.fadd(*arguments, flags=("reassoc", "nsz"))

        return types.float64(types.float64, types.float64), generate
