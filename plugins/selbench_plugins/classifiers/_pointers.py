"""Bare pointers for kernels. An array is seven words to pass, and tests each index for its sign."""

from typing import TYPE_CHECKING, Any

from numba import types
from numba.extending import intrinsic

Array = Any
Pointer = Any

if TYPE_CHECKING:

    def pointer(array: Array, offset: Any) -> Pointer:
        """Return the address of an element of a contiguous array, which must outlive it."""

    def count_bits(word: Any) -> Any:
        """Return how many bits of an unsigned word are set."""

else:

    @intrinsic
    def pointer(_: Any, array: Any, offset: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(array)(context, builder, arguments[0]).data
            return builder.gep(data, [arguments[1]])

        return types.CPointer(array.dtype)(array, types.int64), generate

    @intrinsic
    def count_bits(_: Any, word: Any) -> Any:
        return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])
