import asyncio
import itertools
import os
import random
import time
from typing import TYPE_CHECKING, Any

from .._errors import NoAnswer, Refusal, refusal_in
from .._json import read_json
from .address import Address
from .direct import DirectTransport, Headers

if TYPE_CHECKING:
    from .proxied import ProxiedTransport

_MOST_BODY_BYTES = 32 * 2**20


class Link:
    """A line to the service, for one process, and if it is async for one event loop."""

    def __init__(self, address: Address, *, is_async: bool, awaits_hang_ups: bool = False) -> None:
        self._address = address
        self._is_async = is_async
        self._transport = (
            DirectTransport(address, is_async, awaits_hang_ups)
            if address.is_direct
            else _proxied(address, is_async)
        )
        self._key_prefix = os.urandom(12).hex()
        self._key_numbers = itertools.count()

    def new_key(self) -> str:
        """A name that no other request, claim or job has."""
        return f"{self._key_prefix}-{next(self._key_numbers)}"

    async def call(
        self,
        path: str,
        body: bytes | None,
        *,
        seconds: float,
        field: str,
        headers: Headers | None = None,
        exact: bool = False,
    ) -> dict[str, Any]:
        """One try of a POST, or without a body of a GET. An answer that lacks `field` is not Leasehold's."""
        if body and len(body) > _MOST_BODY_BYTES:
            # The service may hang up on such a body, which would look like an outage.
            raise Refusal("too_large", f"{len(body)} bytes do not fit in a request.")
        headers = self._address.headers + (headers or [])
        response = await self._transport.send("POST" if body else "GET", path, headers, body or b"", seconds)
        if response.status == 200:
            try:
                answer = read_json(response.body, exact=exact)
            except ValueError:
                answer = None
            if isinstance(answer, dict) and field in answer:
                return answer
        retry_after = float(response.retry_after) if response.retry_after.isdecimal() else 0
        raise refusal_in(self._address.shown + path, response.status, response.body, retry_after)

    async def sleep(self, seconds: float) -> None:
        if self._is_async:
            await asyncio.sleep(seconds)
        else:
            time.sleep(seconds)  # noqa: ASYNC251

    async def close(self) -> None:
        await self._transport.close()


def _proxied(address: Address, is_async: bool) -> "ProxiedTransport":
    from .proxied import ProxiedTransport  # Only then is httpx worth the time that it takes to load.

    return ProxiedTransport(address, is_async)


def one_for_each(results: Any, count: int) -> list[dict[str, Any]]:
    """Checks the answer to a batch."""
    if not isinstance(results, list) or len(results) != count:
        raise NoAnswer(f"The answer does not have a result for each of {count} jobs", may_have_arrived=True)
    return results


def backoff(failures: int) -> float:
    """From 0.1 s up to 2 s, well inside the ten seconds of grace that leases get after an outage."""
    return min(0.1 * 2.0 ** min(failures - 1, 5), 2) * random.uniform(0.5, 1)
