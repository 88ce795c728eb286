import asyncio
import functools
import logging
import random
from collections.abc import Awaitable, Callable
from decimal import Decimal
from typing import Any, TypeVar

import httpx

from ._batcher import Batcher
from ._connect import connect
from ._refusal import Refusal
from .client import models
from .client.api.work import claim_jobs, complete_jobs, fail_jobs, heartbeat_jobs, release_jobs

log = logging.getLogger("leasehold")

Answer = TypeVar("Answer")

# Short enough that a heartbeat into a dead connection is repeated before a 30 s lease runs out.
_TIMEOUT_SECONDS = 15


class Service:
    """The calls that a worker makes. Each is repeated until the service answers or raises `Refusal`."""

    def __init__(self, url: str | None, key: str | None) -> None:
        self.client = connect(url, key, event_hooks={"response": [_inspect]})
        self.heartbeat = Batcher[models.HeartbeatItem, models.HeartbeatResult](
            self._batch_call(heartbeat_jobs.asyncio, models.HeartbeatBatchRequest)
        )
        self.complete = Batcher[models.CompleteItem, models.CompleteResult](
            self._batch_call(complete_jobs.asyncio, models.CompleteBatchRequest)
        )
        self.fail = Batcher[models.FailItem, models.FailResult](
            self._batch_call(fail_jobs.asyncio, models.FailBatchRequest)
        )
        self.release = Batcher[models.ReleaseItem, models.ReleaseResult](
            self._batch_call(release_jobs.asyncio, models.ReleaseBatchRequest)
        )

    async def claim(self, request: models.ClaimRequest) -> list[models.ClaimedJob]:
        call = functools.partial(claim_jobs.asyncio, client=self.client, body=request)
        answer = await _persist(call, (request.wait_seconds or 0) + _TIMEOUT_SECONDS)
        assert isinstance(answer, models.ClaimResponse)  # `_inspect` raised for anything else.
        return answer.jobs

    async def close(self) -> None:
        for batcher in (self.heartbeat, self.complete, self.fail, self.release):
            await batcher.close()
        await self.client.get_async_httpx_client().aclose()

    def _batch_call(
        self, operation: Callable[..., Awaitable[Any]], request: Callable[..., Any]
    ) -> Callable[[list[Any]], Awaitable[Any]]:
        async def send(items: list[Any]) -> Any:
            call = functools.partial(operation, client=self.client, body=request(jobs=items))
            return (await _persist(call, _TIMEOUT_SECONDS)).results

        return send


async def _persist(call: Callable[[], Awaitable[Answer]], seconds_per_try: float) -> Answer:
    backoff = 0.1
    while True:
        try:
            async with asyncio.timeout(seconds_per_try):
                return await call()
        except (httpx.HTTPError, TimeoutError) as error:
            if backoff == 0.1:
                log.warning("The service is not answering (%r). Trying until it does.", error)
        await asyncio.sleep(backoff * random.uniform(0.5, 1))
        backoff = min(backoff * 2, 2)


async def _inspect(response: httpx.Response) -> None:
    """Sorts out errors before the generated code reads the body, which from a proxy need not be JSON."""
    if response.status_code in (408, 429) or response.is_server_error:
        response.raise_for_status()
    if response.status_code != 200:
        await response.aread()
        raise Refusal.of(response)
    response.json = functools.partial(response.json, parse_int=_integer)  # type: ignore[method-assign]


def _integer(digits: str) -> int | Decimal:
    # `int` refuses some thousands of digits, and one such payload must not cost the whole claim.
    try:
        return int(digits)
    except ValueError:
        return Decimal(digits)
