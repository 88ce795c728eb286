"""Logic that serves both blocking and asyncio callers is written once, as coroutines."""

from collections.abc import Coroutine
from typing import Any, TypeVar, cast

Value = TypeVar("Value")

_NO_LOOP = "Around a blocking call or a plain handler, middleware may await nothing but `next`."


def run_blocking(coroutine: Coroutine[Any, Any, Value]) -> Value:
    """Runs a coroutine whose every step blocks and none suspends, which takes no event loop."""
    try:
        coroutine.send(None)
        while True:
            # Raised where it suspended, so that around a handler it is reported as any other error is.
            coroutine.throw(RuntimeError(_NO_LOOP))
    except StopIteration as end:
        return cast(Value, end.value)
