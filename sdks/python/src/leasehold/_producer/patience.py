import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from .._errors import NoAnswer, Refusal, is_transient
from .._http.link import Link, backoff

Answer = TypeVar("Answer")


class Patience:
    """One call's time for retries, which starts at its first failure, and what its tries may have done."""

    def __init__(self, link: Link, seconds: float) -> None:
        self._link = link
        self._seconds = seconds
        self._failures = 0
        self.deadline: float | None = None
        self.doubt: Refusal | NoAnswer | None = None
        """The last failure that leaves open whether the request took effect."""

    async def repeat(self, call: Callable[[], Awaitable[Answer]]) -> Answer:
        while True:
            try:
                return await call()
            except (Refusal, NoAnswer) as error:
                if not is_transient(error):
                    raise
                self.note(error)
                await self.pause(error)

    def note(self, error: Refusal | NoAnswer) -> None:
        if (
            error.may_have_arrived
            if isinstance(error, NoAnswer)
            else error.status >= 500 or error.status == 408
        ):
            self.doubt = error

    async def pause(self, error: Refusal | NoAnswer) -> None:
        """Waits until the next try is due, or raises if there is no time for one."""
        self._failures += 1
        delay = max(backoff(self._failures), error.retry_after if isinstance(error, Refusal) else 0)
        if self.deadline is None:
            self.deadline = time.monotonic() + self._seconds
        if time.monotonic() + delay <= self.deadline:
            return await self._link.sleep(delay)
        # A later failure must not hide that an earlier try may have stored the jobs.
        if self.doubt and isinstance(error, NoAnswer) and not error.may_have_arrived:
            raise NoAnswer(error.reason, may_have_arrived=True) from error
        raise self.doubt or error
