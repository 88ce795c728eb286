import asyncio
import concurrent.futures
import contextlib
import os
import signal
import socket
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from ._attempt import Attempt
from ._fetcher import Fetcher
from ._job import FailJob, Handler, Job
from ._refusal import Refusal
from ._service import Service, log
from .client.models import ClaimedJob, ClaimRequest, ReleaseItem
from .client.types import UNSET

AnyHandler = TypeVar("AnyHandler", bound=Handler)

_WIND_DOWN_SECONDS = 5
_LAST_REPORTS_SECONDS = 5


class Worker:
    """Claims jobs from `queues`, in order of preference, and runs the handler for each one's type.

    Args:
        url, key: Default to LEASEHOLD_URL and LEASEHOLD_KEY.
        concurrency: How many handlers run at once.
        lease_seconds: Defaults to the queue's.
        poll_interval: Seconds to sleep after a short answer, in place of long polls.
        cooldown: The least seconds from the start of one claim to the start of the next.
        grace: The seconds that running jobs get to finish after `stop`.
        worker_id: The name that operators see. Defaults to the host's name and the process id.
    """

    def __init__(
        self,
        queues: str | Sequence[str],
        *,
        url: str | None = None,
        key: str | None = None,
        concurrency: int = 1,
        lease_seconds: float | None = None,
        poll_interval: float | None = None,
        cooldown: float = 0,
        grace: float = 20,
        worker_id: str | None = None,
    ) -> None:
        if concurrency < 1:
            raise ValueError(f"concurrency must be at least 1, not {concurrency}.")
        if poll_interval is not None and poll_interval <= 0:
            raise ValueError(f"poll_interval must be above 0, or None for long polls, not {poll_interval}.")
        self._service = Service(url, key)
        self._request = ClaimRequest(
            queues=[queues] if isinstance(queues, str) else list(queues),
            lease_seconds=UNSET if lease_seconds is None else lease_seconds,
            worker_id=worker_id or f"{socket.gethostname()}:{os.getpid()}",
        )
        self._concurrency = concurrency
        self._poll_interval = poll_interval
        self._cooldown = cooldown
        self._grace = grace
        self._handlers: dict[str | None, Handler] = {}
        self._attempts: set[Attempt] = set()
        self._stopping: concurrent.futures.Future[None] = concurrent.futures.Future()

    def handler(self, job_type: str | None = None) -> Callable[[AnyHandler], AnyHandler]:
        """A decorator that registers the handler for a type, or without one for all other jobs."""
        if callable(job_type):
            raise TypeError("Write @worker.handler() or @worker.handler('type'), with the parentheses.")

        def register(handler: AnyHandler) -> AnyHandler:
            self._handlers[job_type] = handler
            return handler

        return register

    def run(self) -> None:
        """Works until SIGINT or SIGTERM, then stops gracefully. A second signal ends the process."""

        def on_signal(*_: object) -> None:
            for number in previous:
                signal.signal(number, signal.SIG_DFL)
            self.stop()

        previous = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            asyncio.run(self.serve())
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    async def serve(self) -> None:
        """Works on the running loop until `stop`. Raises `Refusal` if the service refuses its claims."""
        if not self._handlers:
            raise ValueError("The worker has no handler. Register one with @worker.handler().")
        stopping = asyncio.wrap_future(self._stopping)
        fetcher = Fetcher(
            self._service, self._request, self._concurrency, self._poll_interval, self._cooldown, stopping
        )
        unstarted: list[ClaimedJob] = []
        try:
            unstarted = await fetcher.run(self._start)
        finally:
            await self._shut_down(unstarted)

    def stop(self) -> None:
        """Begins a graceful stop, which is final. It may be called from any thread."""
        with contextlib.suppress(concurrent.futures.InvalidStateError):
            self._stopping.set_result(None)

    def _start(self, claimed: ClaimedJob) -> asyncio.Future[Any]:
        handler = self._handlers.get(claimed.type_) or self._handlers.get(None) or _unknown_type
        attempt = Attempt(self._service, claimed, handler)
        self._attempts.add(attempt)
        attempt.finished.add_done_callback(lambda _: self._attempts.remove(attempt))
        return attempt.handling

    async def _shut_down(self, unstarted: list[ClaimedJob]) -> None:
        releases = [asyncio.create_task(self._release(job)) for job in unstarted]
        running = await _wait([attempt.handling for attempt in self._attempts], self._grace)
        overdue = [attempt for attempt in self._attempts if attempt.handling in running]
        for attempt in overdue:
            attempt.stop("shutdown")
        await _wait(running, _WIND_DOWN_SECONDS)
        for attempt in overdue:
            attempt.abandon()
        reports = [*releases, *(attempt.finished for attempt in self._attempts)]
        if unsent := await _wait(reports, _LAST_REPORTS_SECONDS):
            log.warning("%d jobs were not reported. They return when their leases run out.", len(unsent))
            for task in unsent:
                task.cancel()
        await self._service.close()

    async def _release(self, job: ClaimedJob) -> None:
        with contextlib.suppress(Refusal):
            await self._service.release(ReleaseItem(id=job.id, lease_token=job.lease_token))


async def _wait(tasks: Iterable[asyncio.Task[Any]], seconds: float) -> set[asyncio.Task[Any]]:
    """Returns the tasks that are still pending when the time is up."""
    pending = set(tasks)
    return (await asyncio.wait(pending, timeout=seconds))[1] if pending else pending


async def _unknown_type(job: Job) -> None:
    raise FailJob(f"This worker has no handler for the type {job.type!r}.", code="unknown_type")
