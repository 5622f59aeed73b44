"""Sums over the columns for a tile of pairs of rows, held in vector registers throughout.

Rows are packed in *panels* of columns x `LANES` rows. Each pair's sum runs through the columns in
order, so it does not depend on where its rows lie, as it may with BLAS.
"""

from typing import TYPE_CHECKING, Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Array = Any

# A tile is this many rows by a panel. Its sums take eight registers.
HEIGHT = 4
LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_PLACES = ir.VectorType(ir.IntType(32), LANES)


def _tile(squared_gaps: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        left, right, out = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 3)
        )
        lane, start = arguments[1], arguments[4]

        def address(array: Any, row: Any, offset: Any) -> Any:
            width = builder.extract_value(array.shape, 1)
            return builder.gep(array.data, [builder.add(builder.mul(row, width), offset)])

        def lanes(pointer: Any) -> Any:
            return builder.bitcast(pointer, _VECTOR.as_pointer())

        def spread(value: Any) -> Any:
            first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, _PLACES(None))

        sums = [cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in range(HEIGHT)]
        with cgutils.for_range(builder, builder.extract_value(right.shape, 0)) as loop:
            theirs = builder.load(lanes(address(right, loop.index, lane.type(0))), align=8)
            for i, total in enumerate(sums):
                place = builder.add(lane, lane.type(i))
                a, b = spread(builder.load(address(left, loop.index, place))), theirs
                if squared_gaps:
                    a = b = builder.fsub(b, a)
                term = builder.fmul(a, b, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for i, total in enumerate(sums):
            builder.store(builder.load(total), lanes(address(out, lane.type(i), start)), align=8)

    def typed(_: Any, left: Any, lane: Any, right: Any, out: Any, start: Any) -> Any:
        return types.none(left, types.intp, right, out, types.intp), generate

    return intrinsic(typed)


if TYPE_CHECKING:

    def squared_distances(left: Array, lane: int, right: Array, out: Array, start: int) -> None:
        """Pair a panel's rows from `lane` on with another panel, into `out` from column `start`."""

    def inner_products(left: Array, lane: int, right: Array, out: Array, start: int) -> None:
        """As `squared_distances`. All three arrays are contiguous."""

else:
    squared_distances, inner_products = _tile(squared_gaps=True), _tile(squared_gaps=False)
