"""Short vectors for kernels, which stay in the processor's registers.

Lanes hold `DOUBLES` doubles, or twice as many singles. Arithmetic works lane by lane, and a plain
number stands for itself in every lane. A comparison, which integers allow too, gives one bit a
lane. LLVM turns all of this into whatever vector instructions the machine has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# Wide enough to keep the processor busy, and no wider than lets several stay in its registers.
_BITS = 1024 if "+avx512f" in _FEATURES else 512
DOUBLES, SINGLES = _BITS // 64, _BITS // 32
# Bytes in a cache line. Lanes that straddle two lines take twice as long to load.
LINE = 64


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, _BITS // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


register_model(_LanesType)(_LanesModel)
_intrinsic: Callable[[Any], Any] = intrinsic


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, wanted: _LanesType) -> Any:
    if kind == wanted:
        return value
    empty, index = context.get_value_type(wanted)(None), ir.IntType(32)
    number = context.cast(builder, value, kind, wanted.dtype)
    first = builder.insert_element(empty, number, index(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(index, wanted.count)(None))


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Return a code generator that calls `emit` with the builder, and each argument as lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wanted, pairs = _lanes_among(*signature.args), zip(values, signature.args, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair, wanted) for pair in pairs))

    return generate


def _define(function: Any, emit: Callable[..., Any], result: Any = None) -> None:
    """Give lanes a function of two arguments. Its result is lanes too, unless `result` is given."""
    type_callable(function)(
        lambda _: lambda a, b: _lanes_among(a, b) and (result or _lanes_among(a, b))
    )
    for pair in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        lower_builtin(function, *pair)(_lowered(emit))


def _as_bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), ir.IntType(64))


def _comparison(sign: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        whole = isinstance(a.type.element, ir.IntType)
        return _as_bits(
            builder, (builder.icmp_signed if whole else builder.fcmp_ordered)(sign, a, b)
        )

    return emit


def _choice(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = values[0].type
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        signature = ir.FunctionType(kind, [kind] * len(values))
        function = cgutils.get_or_insert_function(builder.module, signature, full_name)
        return builder.call(function, values)

    return emit


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.lt, _comparison("<"), types.int64)
_define(operator.le, _comparison("<="), types.int64)


@_intrinsic
def smaller(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lowered(_choice("<"))


@_intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), _lowered(_choice(">"))


@_intrinsic
def magnitude(_: Any, a: Any) -> Any:
    return a(a), _lowered(_llvm("fabs"))


@_intrinsic
def root(_: Any, a: Any) -> Any:
    return a(a), _lowered(_llvm("sqrt"))


@_intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    return a(a, b, c), _lowered(_llvm("fmuladd"))


@_intrinsic
def where(_: Any, bits: Any, chosen: Any, other: Any) -> Any:
    """Return the lanes of `chosen` whose bit is set, and those of `other` elsewhere."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        own = builder.trunc(values[0], ir.IntType(chosen.count))
        truths = builder.bitcast(own, ir.VectorType(ir.IntType(1), chosen.count))
        return builder.select(truths, values[1], values[2])

    return chosen(types.int64, chosen, other), generate


@_intrinsic
def filled(_: Any, like: Any, number: Any) -> Any:
    """Return `number` in every lane, in the precision of the pointer `like`."""
    kind = _LanesType(like.dtype)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _as_lanes(context, builder, values[1], number, kind)

    return kind(like, number), generate


def _slot(builder: Any, start: Any, index: Any, vector: Any) -> Any:
    first = builder.gep(start, [builder.mul(index, index.type(vector.count))])
    return builder.bitcast(first, vector.as_pointer())


@_intrinsic
def load(_: Any, start: Any, index: Any) -> Any:
    """Return the `index`-th lanes from a pointer on."""
    kind = _LanesType(start.dtype)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = context.get_value_type(kind)
        return builder.load(_slot(builder, values[0], values[1], vector), align=1)

    return kind(start, types.int64), generate


@_intrinsic
def store(_: Any, start: Any, index: Any, lanes: Any) -> Any:
    """Write the `index`-th lanes from a pointer on."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _slot(builder, values[0], values[1], values[2].type), align=1)
        return context.get_dummy_value()

    return types.none(start, types.int64, _LanesType(start.dtype)), generate


@_intrinsic
def moved(_: Any, start: Any, count: Any) -> Any:
    """Return a pointer that is `count` elements further on."""
    return start(start, types.int64), lambda _, builder, __, values: builder.gep(
        values[0], values[1:]
    )


@_intrinsic
def aligned(_: Any, start: Any) -> Any:
    """Return the first address from a pointer on at which a cache line starts."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        word = ir.IntType(64)
        address = builder.add(builder.ptrtoint(values[0], word), word(LINE - 1))
        return builder.inttoptr(builder.and_(address, word(-LINE)), values[0].type)

    return start(start), generate


@_intrinsic
def flags(_: Any, start: Any, index: Any) -> Any:
    """Return the `index`-th 64 booleans from a pointer on, as the bits of one word."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        found = builder.load(_slot(builder, values[0], values[1], vector), align=1)
        return _as_bits(builder, builder.icmp_unsigned("!=", found, vector(None)))

    return types.int64(start, types.int64), generate


@_intrinsic
def prefetch(_: Any, start: Any, index: Any) -> Any:
    """Ask for an element to be brought into the cache, without waiting. It need not exist."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = builder.bitcast(builder.gep(values[0], values[1:]), cgutils.voidptr_t)
        number = ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
        # To be read, to be kept close, and data.
        builder.call(function, [address, number(0), number(3), number(1)])
        return context.get_dummy_value()

    return types.none(start, types.int64), generate
