"""The memory of L-BFGS (Nocedal 1980), and the step that it proposes."""

from typing import Any, NamedTuple

from selbench import kernel_step
from selbench_plugins.classifiers._vector_math import add_multiple, dot, set_multiple

Array = Any

MEMORY = 12


class History(NamedTuple):
    """Recent steps, the changes of gradient that they made, and their products, in a ring."""

    steps: Array
    changes: Array
    products: Array
    pulls: Array  # working space


@kernel_step
def propose(gradient: Array, history: History, count: int, out: Array) -> None:
    """Fill `out` with the quasi-Newton step, after `count` steps were remembered."""
    steps, changes, products, pulls = history
    set_multiple(-1.0, gradient, out)
    oldest = max(count - MEMORY, 0)
    for turn in range(count - 1, oldest - 1, -1):
        k = turn % MEMORY
        pulls[k] = dot(steps[k], out) / products[k]
        add_multiple(-pulls[k], changes[k], out)
    if count:
        k = (count - 1) % MEMORY
        set_multiple(products[k] / dot(changes[k], changes[k]), out, out)
    for turn in range(oldest, count):
        k = turn % MEMORY
        add_multiple(pulls[k] - dot(changes[k], out) / products[k], steps[k], out)


@kernel_step
def remember(history: History, count: int, step: Array, before: Array, after: Array) -> int:
    """Add a step, with the gradients at its ends. Return the new count, or 0 to start again."""
    k = count % MEMORY
    for j in range(len(step)):
        history.steps[k, j], history.changes[k, j] = step[j], after[j] - before[j]
    history.products[k] = dot(step, history.changes[k])
    return count + 1 if history.products[k] > 0 else 0
