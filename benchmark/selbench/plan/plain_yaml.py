"""Reading YAML as plain data: it can neither run code nor read the environment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml

from selbench.api.errors import UserError
from selbench.api.options import configure

T = TypeVar("T")

_MOST_BYTES = 20_000_000
_MOST_NODES = 1_000_000


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Refuse a repeated key, which would silently replace the first, and keep keys as text."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and not key.tag.endswith(":merge"):
                if key.value in seen:
                    raise UserError(f'line {key.start_mark.line + 1}: "{key.value}" is given twice')
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put the place in front of a user error's message."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise UserError(f"it is larger than {_MOST_BYTES // 1_000_000} MB")
        data = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise UserError(f"it cannot be read: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise UserError(
            f"line {line} is not valid YAML ({error.problem}); indent with spaces, and put a value "
            "with brackets, commas or a colon in quotes"
        ) from None
    except yaml.YAMLError:
        raise UserError("it is not UTF-8 text; save it as UTF-8") from None
    _check_size(data)
    return data


def record(cls: type[T], data: Any) -> T:
    """Build a dataclass from a mapping in a file."""
    if not isinstance(data, Mapping):
        found = "nothing" if data is None else f'"{str(data)[:40]}"'
        raise UserError(f"expected names with values (name: value), got {found}")
    # A name with nothing after it is left at its default.
    return configure(cls, {name: value for name, value in data.items() if value is not None})


def _check_size(data: Any) -> None:
    """Aliases can make a tiny file stand for a huge or endless tree."""
    waiting, count = [data], 0
    while waiting:
        item = waiting.pop()
        children = list(item.values()) if isinstance(item, dict) else item
        if isinstance(children, list):
            count += len(children)
            if count > _MOST_NODES:
                raise UserError(f"its aliases expand to over {_MOST_NODES:,} values")
            waiting.extend(children)
