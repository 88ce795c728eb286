import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from ._refusal import Refusal
from .client.types import Unset

_MAX_ITEMS = 1000
_BATCH_BYTES = 4 * 2**20
_REQUEST_BYTES = 31 * 2**20


class _Item(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


class _Result(Protocol):
    @property
    def ok(self) -> bool: ...
    @property
    def code(self) -> str | Unset | None: ...
    @property
    def detail(self) -> str | Unset | None: ...


Item = TypeVar("Item", bound=_Item)
Result = TypeVar("Result", bound=_Result)


@dataclass
class _Entry(Generic[Item, Result]):
    item: Item
    size: int
    answer: asyncio.Future[Result]


class Batcher(Generic[Item, Result]):
    """Sends an item at once when idle, and gathers items while a call is in flight."""

    def __init__(self, send: Callable[[list[Item]], Awaitable[list[Result]]]) -> None:
        self._send = send
        self._waiting: deque[_Entry[Item, Result]] = deque()
        self._sender: asyncio.Task[None] | None = None

    async def __call__(self, item: Item) -> Result:
        entry = _Entry[Item, Result](item, _size(item), asyncio.Future())
        self._waiting.append(entry)
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._drain())
        result = await entry.answer
        if not result.ok:
            raise Refusal(result.code or "unknown", result.detail or "")
        return result

    async def close(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.wait([self._sender])

    async def _drain(self) -> None:
        while self._waiting:
            batch: list[_Entry[Item, Result]] = []
            size = 0
            while self._waiting and len(batch) < _MAX_ITEMS:
                size += self._waiting[0].size
                if batch and size > _BATCH_BYTES:
                    break
                batch.append(self._waiting.popleft())
            await self._deliver(batch)

    async def _deliver(self, batch: list[_Entry[Item, Result]]) -> None:
        try:
            results = await self._send([entry.item for entry in batch])
        except Exception as error:
            if len(batch) > 1:
                # One bad item has the whole call refused. Halving finds it and spares the others.
                await self._deliver(batch[: len(batch) // 2])
                await self._deliver(batch[len(batch) // 2 :])
            elif not batch[0].answer.done():
                batch[0].answer.set_exception(error)
            return
        for entry, result in zip(batch, results, strict=True):
            if not entry.answer.done():
                entry.answer.set_result(result)


def _size(item: _Item) -> int:
    try:
        size = len(json.dumps(item.to_dict(), ensure_ascii=False, allow_nan=False).encode())
    except (TypeError, ValueError, RecursionError) as error:
        raise Refusal("invalid_request", f"It cannot be sent as JSON: {error}") from error
    # The service may hang up on such a body, which would look like an outage and be retried for ever.
    if size > _REQUEST_BYTES:
        raise Refusal("too_large", f"{size} bytes do not fit in a request.")
    return size
