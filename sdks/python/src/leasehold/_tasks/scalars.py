"""How each type without parts is read from a JSON value, and written as one."""

import math
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from .._json import decimal_text, number_text, with_plain_floats
from .misfit import Convert, expected

_DATE = r"\d{4}-\d\d-\d\d"
_INSTANT = _DATE + r"[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"
_UUID = r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"
_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,9})?"
_LARGEST_EXACT_FLOAT = 2**53


def _only(kind: type, name: str) -> Convert:
    def check(value: Any) -> Any:
        if not isinstance(value, kind):
            raise expected(name, value)
        return value

    return check


def _parser(pattern: str, parse: Convert, name: str) -> Convert:
    # Python's own parsers take many more spellings than other languages would.
    matches = re.compile(pattern, re.ASCII | re.IGNORECASE).fullmatch

    def read(value: Any) -> Any:
        try:
            if isinstance(value, str) and matches(value):
                return parse(value.upper())
        except ValueError:
            pass
        raise expected(name, value)

    return read


def _write_integer(value: Any) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise expected("an integer", value)
    return value


def _read_integer(value: Any) -> int:
    if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT_FLOAT:
        return int(value)
    return _write_integer(value)


def _float(value: Any) -> float:
    try:
        if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    except OverflowError:
        pass
    raise expected("a finite number", value)


def _write_instant(value: Any) -> str:
    if not isinstance(value, datetime) or (offset := value.utcoffset()) is None:
        raise expected("a datetime with a time zone", value)
    # RFC 3339 has no offsets with seconds, which some zones had in the past.
    return (value.astimezone(UTC) if offset.seconds % 60 else value).isoformat().replace("+00:00", "Z")


def _write_date(value: Any) -> str:
    if not isinstance(value, date) or isinstance(value, datetime):
        raise expected("a date", value)
    return value.isoformat()


def _read_decimal(value: Any) -> Any:
    return _parse_decimal(number_text(value) if isinstance(value, int | float) else value)


def _write_decimal(value: Any) -> str:
    if not (isinstance(value, Decimal) and value.is_finite()):
        raise expected("a finite Decimal", value)
    return decimal_text(value)


_parse_decimal = _parser(_DECIMAL, Decimal, "a decimal")
_check_uuid = _only(UUID, "a UUID")

SCALARS: dict[Any, tuple[Convert, Convert]] = {
    Any: (with_plain_floats, lambda value: value),
    type(None): (_only(type(None), "null"), _only(type(None), "None")),
    bool: (_only(bool, "true or false"), _only(bool, "True or False")),
    str: (_only(str, "a string"), _only(str, "a string")),
    int: (_read_integer, _write_integer),
    float: (_float, _float),
    datetime: (_parser(_INSTANT, datetime.fromisoformat, "an RFC 3339 time with an offset"), _write_instant),
    date: (_parser(_DATE, date.fromisoformat, "a date as YYYY-MM-DD"), _write_date),
    UUID: (_parser(_UUID, UUID, "a UUID"), lambda value: str(_check_uuid(value))),
    Decimal: (_read_decimal, _write_decimal),
}
SCALARS[object] = SCALARS[Any]
