"""Type variables that default to Any, so that `Job` and `Task` are complete types without arguments."""

from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    # `typing` takes defaults from Python 3.13. Type checkers know this module without its being installed.
    import typing_extensions

    Payload = typing_extensions.TypeVar("Payload", default=Any)
    Result = typing_extensions.TypeVar("Result", default=Any)
else:
    Payload = TypeVar("Payload")
    Result = TypeVar("Result")
