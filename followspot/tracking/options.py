"""The types and ranges of a tracker's options, which its constructor states as annotations."""

import math
import numbers
import os
import reprlib
from dataclasses import dataclass
from inspect import Parameter
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from followspot.errors import InputError


@dataclass(frozen=True)
class Range:
    """For `Annotated[float, Range(0, 1)]`: finite values, with both ends unless `above` is set."""

    low: float
    high: float = math.inf
    above: bool = False

    def __contains__(self, value: float) -> bool:
        from_low = value > self.low if self.above else value >= self.low
        return from_low and value <= self.high and abs(value) != math.inf

    def __str__(self) -> str:
        start, joint = ("above", "and at most") if self.above else ("from", "to")
        return f"{start} {self.low:g}" + f" {joint} {self.high:g}" * (self.high < math.inf)


Share = Annotated[float, Range(0, 1)]
NonNegative = Annotated[float, Range(0)]
Positive = Annotated[float, Range(0, above=True)]
Whole = Annotated[int, Range(0)]
Count = Annotated[int, Range(1)]

PLAIN: dict[Any, tuple[Any, str]] = {  # what passes for each type, and what messages call it
    float: (numbers.Real, "a number"),
    int: (numbers.Integral, "a whole number"),
    bool: (bool, "true or false"),
    str: (str | os.PathLike, "text"),
    dict: (dict, "a mapping"),
    NoneType: (NoneType, "null"),
}


def check_options(options: dict[str, Any], parameters: list[Parameter]) -> None:
    """Against the parameters of the constructors that will get them."""
    known = {p.name: p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
    takes_any = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters)
    for name, value in options.items():
        if name in known and value is not known[name].default:
            check_option(name, value, known[name].annotation)
        elif name not in known and not takes_any:
            listed = ", ".join(known) or "none"
            raise InputError(f"unknown option {name!r}: this tracker has {listed}")
    for name, parameter in known.items():
        if parameter.default is Parameter.empty and name not in options:
            raise InputError(f"this tracker needs a value for {name}")


def check_option(name: str, value: Any, annotation: Any) -> None:
    if not _fits(value, annotation):
        shown = reprlib.Repr()
        shown.maxlevel = 1
        raise InputError(f"{name} must be {_described(annotation)}, not {shown.repr(value)}")


def _fits(value: Any, annotation: Any) -> bool:
    """An annotation that is not understood lets any value pass."""
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Annotated:
        ranges = (part for part in parts if isinstance(part, Range))
        return _fits(value, parts[0]) and (value is None or all(value in r for r in ranges))
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is Literal:
        return value in parts
    if kind in (list, tuple):
        if not isinstance(value, list | tuple):
            return False
        if kind is tuple and parts and ... not in parts:
            return len(value) == len(parts) and all(map(_fits, value, parts))
        return not parts or all(_fits(item, parts[0]) for item in value)
    if kind in (int, float) and (isinstance(value, bool) or _is_nan(value)):
        return False
    return kind not in PLAIN or isinstance(value, PLAIN[kind][0])


def _is_nan(value: Any) -> bool:
    return isinstance(value, numbers.Real) and value != value


def _described(annotation: Any) -> str:
    kind, parts = get_origin(annotation) or annotation, get_args(annotation)
    if kind is Annotated:
        return " ".join([_described(parts[0]), *(str(r) for r in parts if isinstance(r, Range))])
    if kind in (Union, UnionType):
        return ", or ".join(map(_described, parts))
    if kind is Literal:
        return f"one of {', '.join(map(str, parts))}"
    if kind is tuple and parts and ... not in parts:
        return f"a list of {len(parts)}: {', '.join(map(_described, parts))}"
    if kind in (list, tuple):
        return f"a list, each item {_described(parts[0])}" if parts else "a list"
    return PLAIN[kind][1] if kind in PLAIN else "any value"
