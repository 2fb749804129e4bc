"""Check a function's arguments against its annotations, so that its body can be the equation."""

import inspect
import reprlib
from collections.abc import Callable
from functools import cache, partial, wraps
from numbers import Real
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from salient_lib.arrays import Floats, Integers, Mask, Numbers
from salient_lib.errors import InputError, require_choice

P = ParamSpec("P")
R = TypeVar("R")
_KERNEL_FLOATS = np.dtype(np.float64), np.dtype(np.float32)
_Lengths = dict[str, tuple[int, str]]
"""What each letter of a shape stands for, and the argument that showed it."""


def checked(**rules: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Convert each argument to its annotated type, or refuse it by name.

    A number's rule is "> 0" or ">= 0". An array's is its shape, such as "N 3" or "H W ...", in
    which a letter stands for one length throughout the call. Only E, for edges, may be zero.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        parameters = inspect.signature(function).parameters
        converters = {name: _converter(p.annotation) for name, p in parameters.items()}
        # In a choice among elements, integers could as well be indices.
        converters |= {name: _as_booleans for name in rules if converters[name] is as_mask}

        defaults = {name: p.default for name, p in parameters.items()}

        def check(name: str, value: Any, lengths: _Lengths) -> Any:
            if value is defaults.get(name, value):
                return value
            value = converters[name](name, value)
            if name in rules:
                _apply(rules[name], name, value, lengths)
            if type(value) is np.ndarray and not (
                value.ndim and (value.size or "E" in rules.get(name, ""))
            ):
                raise refuse(name, "an array with at least one value", value)
            return value

        @wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            lengths: _Lengths = {}
            known = [check(*pair, lengths) for pair in zip(parameters, args, strict=False)]
            named = {name: check(name, value, lengths) for name, value in kwargs.items()}
            return function(*known, *args[len(known) :], **named)  # type: ignore[arg-type]

        return call

    return decorate


def refuse(name: str, wanted: str, value: object) -> InputError:
    """Make the error for an argument of the wrong kind."""
    array = isinstance(value, np.ndarray) and f"{value.dtype} of shape {value.shape}"
    return InputError(f"Pass {name} as {wanted}, not {array or reprlib.repr(value)}.")


def as_numbers(name: str, value: Any) -> Numbers:
    """Return an array of real numbers, in a type that kernels can take."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise refuse(name, "a rectangular array of real numbers", value)
    if array.dtype.kind == "f":
        return array.astype(np.float32 if array.itemsize <= 4 else np.float64, copy=False)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def as_floats(name: str, value: Any) -> Floats:
    """Return a float32 or float64 array."""
    if type(value) is np.ndarray and value.dtype in _KERNEL_FLOATS:
        return value
    array = as_numbers(name, value)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def as_mask(name: str, value: Any) -> Mask:
    """Return booleans, for which 0 and 1 may stand."""
    array = as_numbers(name, value)
    if array.dtype != bool and not ((array == 0) | (array == 1)).all():
        raise refuse(name, "booleans, such as read_mask or a comparison gives", array)
    return array.astype(bool, copy=False)


def _as_booleans(name: str, value: Any) -> Mask:
    array = as_numbers(name, value)
    if array.dtype != bool:
        raise refuse(name, "booleans, one for each element", array)
    return array


def _as_integers(name: str, value: Any) -> Integers:
    array = as_numbers(name, value)
    if array.dtype.kind not in "iu":
        raise refuse(name, "an array of integers", array)
    return array


def as_number(kind: type, name: str, value: Any) -> Any:
    """Return a plain int, float or bool, whichever `kind` is, if that leaves the value the same."""
    if type(value) in (int, float) and -1e300 < value < 1e300 and type(value) is kind:
        return value
    number = value[()] if isinstance(value, np.ndarray) else value
    finite = isinstance(number, Real | np.bool_) and -1e300 < float(number) < 1e300
    if finite and (kind is float or kind(number) == number):
        return kind(number)
    wanted = {float: "a finite number", int: "a whole number", bool: "True or False"}[kind]
    raise InputError(f"Choose {wanted} for {name}, not {reprlib.repr(value)}.")


def _as_choice(choices: tuple[str, ...], name: str, value: Any) -> Any:
    require_choice(name, value, choices)
    return value


def _as_instance(kind: type, name: str, value: Any) -> Any:
    if not isinstance(value, kind):
        raise refuse(name, f"an instance of {kind.__name__}", value)
    return value


_ARRAYS: dict[object, Callable[[str, Any], NDArray[Any]]] = {
    Floats: as_floats,
    Integers: _as_integers,
    Mask: as_mask,
    Numbers: as_numbers,
}


def _converter(annotation: Any) -> Callable[[str, Any], Any]:
    if get_args(annotation)[1:] == (type(None),):
        annotation = get_args(annotation)[0]
    if annotation in _ARRAYS:
        return _ARRAYS[annotation]
    if annotation in (int, float, bool):
        return partial(as_number, annotation)
    if get_origin(annotation) is Literal:
        return partial(_as_choice, get_args(annotation))
    if isinstance(annotation, type) and annotation not in (Any, inspect.Parameter.empty):
        return partial(_as_instance, annotation)
    return lambda _, value: value


@cache
def _axes(rule: str) -> list[str]:
    return rule.removesuffix("...").split()


def _apply(rule: str, name: str, value: Any, lengths: _Lengths) -> None:
    if rule[0] == ">":
        if not (value > 0 or (value == 0 and rule == ">= 0")):
            raise refuse(name, "a number above zero" if rule == "> 0" else "zero or more", value)
        return
    shape = value.shape if isinstance(value, np.ndarray) else (len(value),)
    axes, more = _axes(rule), rule[-1] == "."
    fits = len(shape) == len(axes) or (more and len(shape) > len(axes))
    for axis, length in zip(axes, shape, strict=False):
        fits &= length == (int(axis) if axis < "A" else lengths.setdefault(axis, (length, name))[0])
    if not fits:
        kind = "booleans" if isinstance(value, np.ndarray) and value.dtype == bool else "an array"
        known = [
            f"{a} = {n} as in {by}" for a, (n, by) in lengths.items() if a in axes and by != name
        ]
        wanted = f"{kind} of shape ({', '.join(rule.split())})"
        raise refuse(name, ", ".join([wanted, *known]), value)
