import asyncio
import concurrent.futures
import inspect
import threading
import time
from collections.abc import Callable
from typing import Any

from ._job import Handler, Job, StopReason
from ._refusal import Refusal
from ._report import Outcome, report
from ._service import Service, log
from .client.models import ClaimedJob, HeartbeatItem


class Attempt:
    """Runs one claimed job: its handler, its heartbeats and its report."""

    def __init__(self, service: Service, claimed: ClaimedJob, handler: Handler) -> None:
        self._service = service
        self._claimed = claimed
        self._job = Job(claimed)
        self._awaited: asyncio.Future[Any] | None = None
        self.handling = asyncio.create_task(self._handle(handler))
        """Done when the handler has returned, which frees the slot."""
        self.finished = asyncio.create_task(self._supervise())

    def stop(self, reason: StopReason) -> None:
        """Tells the handler to give up."""
        if self._job.stop_reason is None or reason == "lease_lost":
            self._job.stop_reason = reason
        if not self._job.stopped.is_set():
            self._job.stopped.set()
            if self._awaited:
                self._awaited.cancel()

    def abandon(self) -> None:
        """Stops waiting for a handler that does not give up, so that its job is released."""
        self.handling.cancel()

    async def _handle(self, handler: Handler) -> Outcome:
        try:
            if inspect.iscoroutinefunction(handler):
                value = handler(self._job)
            else:
                value = await _in_thread(lambda: handler(self._job))
            if inspect.isawaitable(value):
                self._awaited = asyncio.ensure_future(value)
                if self._job.stopped.is_set():
                    self._awaited.cancel()
                value = await asyncio.shield(self._awaited)
        except BaseException as error:
            return Outcome(error=error)
        return Outcome(result=value)

    async def _supervise(self) -> None:
        heartbeats = asyncio.create_task(self._keep_lease())
        try:
            outcome = await self.handling
        finally:
            heartbeats.cancel()
        await report(self._service, self._job, self._claimed.lease_token, outcome)

    async def _keep_lease(self) -> None:
        interval = self._claimed.lease_seconds / 3
        due = time.monotonic() + interval
        sent: dict[str, Any] = {}
        while True:
            await asyncio.sleep(min(due - time.monotonic(), 1))
            news = {
                name: value
                for name, value in self._job._notes.copy().items()
                if name not in sent or sent[name] is not value
            }
            if not news and time.monotonic() < due:
                continue
            sent |= news
            due = time.monotonic() + interval
            try:
                item = HeartbeatItem(id=self._job.id, lease_token=self._claimed.lease_token, **news)
                if (await self._service.heartbeat(item)).cancel_requested:
                    self.stop("cancelled")
            except Refusal as refusal:
                log.warning("A heartbeat of job %s was refused: %s", self._job.id, refusal)
                if refusal.ends_lease:
                    self.stop("lease_lost")
                    return
                if news:
                    due = time.monotonic()


def _in_thread(function: Callable[[], Any]) -> asyncio.Future[Any]:
    # Unlike an executor's threads, a daemon does not keep the process alive once its job was released.
    future: concurrent.futures.Future[Any] = concurrent.futures.Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function())
        except StopIteration as error:
            future.set_exception(RuntimeError(repr(error)))  # An asyncio future cannot carry it.
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)
