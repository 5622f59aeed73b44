"""Estimators from other libraries, named in a config or handed over as objects."""

import copy
import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, ClassVar

from selbench import REQUIRED, Context, UserError, option, suggest

_DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+")
# The methods of an estimator, and of a splitter. Calling any other class could do anything.
_BUILDABLE = (("get_params", "set_params"), ("split", "get_n_splits"))


@dataclass(frozen=True)
class Outside:
    estimator: Any = option(
        REQUIRED, "a class such as sklearn.svm.SVC, or a list of them for a pipeline"
    )
    params: dict[str, Any] = option(
        {}, "its parameters; step__name reaches inside, and a dotted name is imported"
    )
    scale: bool = option(False, "standardise the features first")

    runs_code = True
    group: ClassVar[str]

    @property
    def imports(self) -> tuple[str, ...]:
        return tuple(name.rpartition(".")[0] for name in self.dotted_names())

    def dotted_names(self) -> list[str]:
        return list(_names([self.estimator, self.params]))

    def check(self, context: Context) -> None:
        self.fresh(0)

    def fresh(self, seed: int) -> Any:
        """Return an unfitted copy, with `seed` wherever its user left the seed open."""
        estimator = copy.deepcopy(self._template)
        for part, name in self._open_seeds:
            setattr(estimator.get_params()[part] if part else estimator, name, seed)
        return estimator

    @cached_property
    def _open_seeds(self) -> list[tuple[str, str]]:
        params = self._template.get_params() if hasattr(self._template, "get_params") else {}
        places = (key.rpartition("__") for key, value in params.items() if value is None)
        return [(part, name) for part, _, name in places if name == "random_state"]

    @cached_property
    def _template(self) -> Any:
        params = {name: self._resolved(self.params[name]) for name in sorted(self.params)}
        if not isinstance(self.estimator, str):
            return self._with(self._resolved(self.estimator, pipeline=True), params)
        cls = self._imported(self.estimator) if _is_name(self.estimator) else None
        if not isinstance(cls, type):
            raise UserError(
                f"{self.group}.estimator must be a class, as in sklearn.svm.SVC, "
                f"got {self.estimator}"
            )
        accepted = inspect.signature(cls).parameters
        own = {name: params.pop(name) for name in list(params) if name in accepted}
        return self._with(self._made(cls, own), params)

    def _with(self, estimator: Any, params: Mapping[str, Any]) -> Any:
        from sklearn.base import clone

        if not hasattr(estimator, "get_params"):
            raise UserError(f"{self.group}.estimator must be a scikit-learn estimator")
        known = estimator.get_params()
        # LightGBM and XGBoost take parameters that they do not list.
        kinds = (p.kind for p in inspect.signature(type(estimator)).parameters.values())
        takes_any = inspect.Parameter.VAR_KEYWORD in kinds
        for name in params:
            if name not in known and not takes_any:
                raise UserError(
                    f'{self.group}.params has no "{name}" for {type(estimator).__name__}; '
                    f"{suggest(name, known)}"
                )
        estimator = clone(estimator).set_params(**params)
        if type(estimator).__module__.startswith("sklearn."):
            self._try_parameters(clone(estimator))
        return estimator

    def _try_parameters(self, estimator: Any) -> None:
        """scikit-learn's `fit` checks its parameters before it looks at the data."""
        try:
            estimator.fit(None, None)
        except Exception as error:
            if type(error).__name__ == "InvalidParameterError":
                raise UserError(f"{self.group}.params: {error}") from None

    def _resolved(self, value: Any, pipeline: bool = False) -> Any:
        from sklearn.pipeline import make_pipeline

        if _is_name(value):
            found = self._imported(value)
            return self._made(found, {}) if isinstance(found, type) else found
        if isinstance(value, list | tuple) and value and (pipeline or all(map(_is_name, value))):
            return make_pipeline(*map(self._resolved, value))
        return value

    def _made(self, cls: type, params: Mapping[str, Any]) -> Any:
        if not any(all(hasattr(cls, name) for name in names) for names in _BUILDABLE):
            raise UserError(
                f"{self.group}=sklearn builds only scikit-learn estimators and splitters, and "
                f"{cls.__module__}.{cls.__qualname__} is neither"
            )
        try:
            return cls(**params)
        except TypeError as error:
            raise UserError(f"{error}; give it as {self.group}.params.NAME=VALUE") from None

    def _imported(self, name: str) -> Any:
        try:
            return resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise UserError(
                f"cannot import {name} for {self.group}=sklearn ({error}); check the name, and "
                "that its package is installed"
            ) from None


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and _DOTTED.fullmatch(value) is not None


def _names(value: Any) -> Iterator[str]:
    if _is_name(value):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _names(item)
