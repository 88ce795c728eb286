"""Pydantic's models, held to the rules of the other types. Only a task that has one loads this module."""

import typing
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pydantic

from .._json import number_text, read_json, write_json
from .misfit import Convert, Misfit, expected

_MASKED = "**********"
_NOT_IN_JSON = {
    f"{kind}_type"
    for kind in ("datetime", "date", "time", "time_delta", "bytes", "tuple", "set", "frozen_set")
}


def reader(model: Any) -> Convert:
    adapter = pydantic.TypeAdapter[Any](model)

    def read(value: Any) -> Any:
        native = _validate(adapter, value)
        if not _has_floats(value):
            return native
        # Pydantic reads a JSON number through a float, so a Decimal is given its digits as a string.
        digits = _with_digits(native, value)
        return native if digits == value else _validate(adapter, digits)

    return read


def writer(model: Any) -> Convert:
    adapter = pydantic.TypeAdapter[Any](model)
    kind = typing.get_origin(model) or model

    def write(native: Any) -> Any:
        if not isinstance(native, kind):
            raise expected(f"an instance of {kind.__name__}", native)
        try:
            value = read_json(adapter.dump_json(native, by_alias=True, round_trip=True, warnings=False))
        except ValueError as error:
            raise Misfit(f"cannot be written as JSON: {error}") from error
        _tidy(native, value)
        # A model may have been changed since it was checked.
        _validate(adapter, value)
        return value

    return write


def _validate(adapter: pydantic.TypeAdapter[Any], value: Any, strict: bool = True) -> Any:
    try:
        return adapter.validate_json(write_json(value), strict=strict)
    except pydantic.ValidationError as error:
        problems = [each for each in error.errors() if not (strict and _is_json_form(each))]
    except Exception as error:
        raise Misfit(f"is not valid: {error!r}") from error
    if not problems:
        return _validate(adapter, value, strict=False)
    first = problems[0]
    raise Misfit(
        "is missing" if first["type"] == "missing" else f"is not valid: {first['msg']}", *first["loc"]
    )


def _is_json_form(problem: Any) -> bool:
    """After a "before" validator, strict mode wants Python's objects, and refuses their JSON forms."""
    if problem["type"] in ("is_instance_of", "dataclass_exact_type") or problem["loc"][-1:] == ("[key]",):
        return True
    return problem["type"] in _NOT_IN_JSON and isinstance(problem["input"], str | list)


def _parts(native: Any, value: Any) -> Iterator[tuple[Any, Any, bool]]:
    """For each part of a JSON value: its key, its native counterpart, and whether that defaults to None."""
    fields = getattr(type(native), "__pydantic_fields__", None) or getattr(type(native), "model_fields", None)
    if isinstance(native, pydantic.RootModel):
        yield from _parts(native.root, value)
    elif fields and isinstance(value, dict):
        for name, field in fields.items():
            if (key := field.alias or name) in value:
                yield key, getattr(native, name, None), field.default is None
    elif isinstance(native, dict) and isinstance(value, dict) and len(native) == len(value):
        yield from ((key, part, False) for key, part in zip(list(value), native.values(), strict=True))
    elif isinstance(native, list | tuple) and isinstance(value, list) and len(native) == len(value):
        yield from ((index, part, False) for index, part in enumerate(native))


def _has_floats(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_floats, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float)


def _with_digits(native: Any, value: Any) -> Any:
    if not isinstance(value, dict | list):
        return number_text(value) if isinstance(native, Decimal) and isinstance(value, float) else value
    copy = value.copy()
    for key, part, _ in _parts(native, value):
        copy[key] = _with_digits(part, value[key])
    return copy


def _tidy(native: Any, value: Any) -> None:
    """Leaves out the fields that are None by default, as for a dataclass, and refuses a masked secret."""
    for key, part, defaults_to_none in _parts(native, value):
        if part is None and defaults_to_none:
            del value[key]
        elif value[key] == _MASKED and hasattr(part, "get_secret_value"):
            raise Misfit("is a secret, which would be sent as asterisks", key)
        elif isinstance(value[key], dict | list):
            _tidy(part, value[key])
