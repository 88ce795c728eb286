"""JSON as all the SDKs write and read it."""

import dataclasses
import datetime
import enum
import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from uuid import UUID

_MOST_PADDING_ZEROS = 100


class ExactFloat(float):
    """A number that a float cannot spell, such as 19.90. It keeps its text for a field that is a Decimal."""

    text: str


def write_json(value: object) -> bytes:
    # The escape that Python gives a lone surrogate is also JSON's.
    return _ENCODER.encode(value).encode(errors="backslashreplace")


def read_json(text: bytes, *, exact: bool = False) -> Any:
    parse_float = _exact_float if exact else None
    try:
        return json.loads(text, parse_float=parse_float)
    except ValueError:
        return json.loads(text, parse_float=parse_float, parse_int=_long_integer)


def with_plain_floats(value: Any) -> Any:
    """Undoes `exact`, for code that may not expect a subclass of float."""
    if type(value) is dict:
        return dict(zip(value, map(with_plain_floats, value.values()), strict=True))
    if type(value) is list:
        return list(map(with_plain_floats, value))
    return float(value) if type(value) is ExactFloat else value


def number_text(number: float) -> str:
    return number.text if isinstance(number, ExactFloat) else repr(number)


def decimal_text(number: Decimal) -> str:
    if not number.is_finite():
        raise ValueError(f"The decimal {number} is not JSON compliant")
    return format(number, "f") if abs(number.adjusted()) <= _MOST_PADDING_ZEROS else str(number)


def _simplify(value: Any) -> object:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Decimal):
        return decimal_text(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(type(value), "__pydantic_serializer__"):
        return value.model_dump(mode="json", by_alias=True)
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


def _exact_float(text: str) -> float:
    number = float(text)
    if repr(number) == text:
        return number
    exact = ExactFloat(number)
    exact.text = text
    return exact


def _long_integer(digits: str) -> int | Decimal:
    # `int` refuses some thousands of digits, and one such payload must not cost the whole answer.
    try:
        return int(digits)
    except ValueError:
        return Decimal(digits)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_simplify)
