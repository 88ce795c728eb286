"""Dataclasses and TypedDicts, as JSON objects."""

import dataclasses
import inspect
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .misfit import Convert, Misfit, at, expected

_ABSENT = object()


class Field(NamedTuple):
    name: str
    convert: Convert
    may_be_absent: bool
    is_nullable: bool
    defaults_to_none: bool = False


def fields_of(declared: Any, converter: Callable[[Any], Convert]) -> list[Field]:
    kind = typing.get_origin(declared) or declared
    try:
        hints = typing.get_type_hints(kind, localns={kind.__name__: kind})
    except NameError as error:
        raise TypeError(f"The annotations of {kind.__name__} cannot be resolved: {error}.") from error
    if any(isinstance(hint, dataclasses.InitVar) for hint in hints.values()):
        raise TypeError(f"A task cannot carry {kind.__name__}, since an InitVar is not kept to be sent.")
    variables = _variables_by_field(declared)

    def field(name: str, may_be_absent: bool, defaults_to_none: bool = False) -> Field:
        hint = _filled_in(hints[name], variables.get(name, {}))
        return Field(
            name, converter(hint), may_be_absent, type(None) in typing.get_args(hint), defaults_to_none
        )

    if typing.is_typeddict(kind):
        # `__optional_keys__` misses a NotRequired in a module whose annotations are strings.
        marked = typing.get_type_hints(kind, localns={kind.__name__: kind}, include_extras=True)
        marks = {name: typing.get_origin(hint) for name, hint in marked.items()}
        optional = {name for name in kind.__optional_keys__ if marks[name] is not typing.Required}
        return [field(name, name in optional or marks[name] is typing.NotRequired) for name in hints]
    return [
        field(
            each.name, not (each.default is each.default_factory is dataclasses.MISSING), each.default is None
        )
        for each in dataclasses.fields(kind)
        if each.init
    ]


def _variables_by_field(declared: Any) -> dict[str, dict[Any, Any]]:
    """What the type variables stand for in each field, which a `class Days(Page[date])` says by its base."""
    kind = typing.get_origin(declared) or declared
    own = dict(zip(getattr(kind, "__parameters__", ()), typing.get_args(declared), strict=False))
    inherited: dict[str, dict[Any, Any]] = {}
    for base in reversed(vars(kind).get("__orig_bases__", kind.__bases__)):
        origin = typing.get_origin(base) or base
        if dataclasses.is_dataclass(origin) or typing.is_typeddict(origin):
            inherited |= _variables_by_field(_filled_in(base, own))
    annotated = dict.fromkeys(inspect.get_annotations(kind), own)
    # A TypedDict lists its bases' annotations among its own.
    return annotated | inherited if typing.is_typeddict(kind) else inherited | annotated


def _filled_in(hint: Any, variables: dict[Any, Any]) -> Any:
    """Turns `list[T]` into `list[int]`, for the fields of a `Page[int]`."""
    if isinstance(hint, typing.TypeVar):
        return variables.get(hint, Any)
    if typing.get_origin(hint) and (parameters := getattr(hint, "__parameters__", ())):
        return hint[tuple(variables.get(parameter, Any) for parameter in parameters)]
    return hint


def reader(kind: Any, fields: list[Field]) -> Convert:
    def read(value: Any) -> Any:
        if not isinstance(value, dict):
            raise expected("an object", value)
        arguments = {}
        for name, convert, may_be_absent, is_nullable, _ in fields:
            if name in value:
                arguments[name] = at(name, convert, value[name])
            elif is_nullable and not may_be_absent:
                # Other languages leave out a field that has no value.
                arguments[name] = None
            elif not may_be_absent:
                raise Misfit("is missing", name)
        try:
            return kind(**arguments)
        except Exception as error:
            raise Misfit(f"was refused by {kind.__name__}: {error!r}") from error

    return read


def writer(kind: Any, fields: list[Field]) -> Convert:
    is_dict = typing.is_typeddict(kind)

    def write(value: Any) -> Any:
        if not isinstance(value, Mapping if is_dict else kind):
            raise expected("a dict" if is_dict else f"an instance of {kind.__name__}", value)
        written = {}
        for name, convert, may_be_absent, _, defaults_to_none in fields:
            part = value.get(name, _ABSENT) if is_dict else getattr(value, name, _ABSENT)
            if part is _ABSENT:
                if not may_be_absent:
                    raise Misfit("is missing", name)
            # Left out, it reads back the same, and also suits a language whose optional fields take no null.
            elif not (part is None and defaults_to_none):
                written[name] = at(name, convert, part)
        return written

    return write
