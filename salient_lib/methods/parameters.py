"""What all methods' parameters share: each is checked against its type and its range."""

import dataclasses
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Self, get_args

import numpy as np

from salient_lib.errors import InputError, require_choice


def between(low: float, high: float, *, default: float) -> Any:
    """Declare a numeric parameter with its inclusive range."""
    return dataclasses.field(default=default, metadata={"range": (low, high)})


@dataclasses.dataclass(frozen=True)
class Parameters:
    """A method's settings. Each field is a bool, a Literal of names, or a number `between` two."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if field.type is bool:
                if not isinstance(value, bool | np.bool_):
                    raise InputError(f"Set {field.name} to true or false, not {value!r}.")
            elif field.type in (int, float):
                low, high = field.metadata["range"]
                kind, noun = (Integral, "whole number") if field.type is int else (Real, "number")
                number: Any = value
                if isinstance(value, bool) or not (
                    isinstance(value, kind) and low <= number <= high
                ):
                    raise InputError(
                        f"Set {field.name} to a {noun} from {low:g} to {high:g}, not {value!r}."
                    )
                # NumPy scalars would change the precision of the arrays that they meet.
                object.__setattr__(
                    self, field.name, int(number) if kind is Integral else float(number)
                )
            else:
                require_choice(field.name, value, get_args(field.type))

    def replace(self, changes: Mapping[str, object]) -> Self:
        """Return a copy with some fields changed."""
        for name in changes:
            require_choice("parameter", name, [field.name for field in dataclasses.fields(self)])
        return dataclasses.replace(self, **changes) if changes else self
