import asyncio
import concurrent.futures
import contextlib
import contextvars
import logging
import os
import threading
from collections.abc import Coroutine, Iterator
from datetime import datetime
from typing import Any

from .._blocking import run_blocking
from .._handling.batch import Member
from .._handling.control import StopReason
from .._handling.ending import Ending, ending_for
from .._handling.handlers import Handlers
from .._handling.job import Job, tell_to_stop
from .._handling.log_buffer import Line
from .._handling.own_loop import OwnLoop
from .._handling.perform import perform, perform_blocking
from .._worker.log import as_line, write_error
from ._answers import Answer, answer_to
from ._verifier import Delivery

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}

_logger = logging.getLogger("leasehold.job")
# By process id, since a thread does not survive a server's fork.
_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()
# A loop holds its tasks only weakly.
_tasks: set[asyncio.Future[Any]] = set()


class PushedAttempt:
    """One delivery, run by the worker's own code. Only its answer goes back to the service."""

    def __init__(self, delivery: Delivery, handlers: Handlers) -> None:
        self._job: Job = Job(delivery.job)
        self._handlers = handlers
        self._binding = handlers.find(self._job.type)
        self._control = self._job._control
        self._control.is_pushed, self._control.relay = True, self._log
        if self._binding.batch:
            self._control.join_batch = self._call_alone
        timeout_at = delivery.job.get("timeoutAt")
        # Both times are the service's, since this host's clock may be minutes off.
        self._time_allowed = datetime.fromisoformat(timeout_at) - delivery.sent_at if timeout_at else None

    def stop(self, reason: StopReason = "lease_lost") -> None:
        tell_to_stop(self._job, self._control, reason)

    def run(self) -> Answer:
        """A plain handler runs in this thread, where a framework keeps its database connection."""
        with self._timed():
            ending = perform_blocking(self._job, self._binding, self._handlers, _run_on_shared_loop)
        return answer_to(ending, self._control.is_stopped)

    async def run_async(self) -> Answer:
        work = _kept(self._start())
        with self._timed():
            try:
                await asyncio.wait([work])
            except asyncio.CancelledError:
                self.stop("shutdown")
                raise
        try:
            ending: Ending = work.result()
        except asyncio.CancelledError as error:
            ending = ending_for(error)  # Its task was cancelled as it returned.
        return answer_to(ending, self._control.is_stopped)

    def _start(self) -> asyncio.Future[Ending]:
        loop, arguments = asyncio.get_running_loop(), (self._job, self._binding, self._handlers)
        if self._binding.is_async:
            return loop.create_task(perform(*arguments))

        def in_thread() -> Ending:
            return perform_blocking(
                *arguments, lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
            )

        # The loop's own pool has only a few threads, and would hold jobs back while their time runs.
        thread = concurrent.futures.ThreadPoolExecutor(1, "leasehold-handler")
        try:
            return loop.run_in_executor(thread, contextvars.copy_context().run, in_thread)
        finally:
            thread.shutdown(wait=False)

    @contextlib.contextmanager
    def _timed(self) -> Iterator[None]:
        if self._time_allowed is None:
            yield
            return
        # Not a timer of the event loop, which a handler may be blocking.
        timer = threading.Timer(min(self._time_allowed.total_seconds(), threading.TIMEOUT_MAX), self.stop)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _call_alone(self, member: Member) -> None:
        assert self._binding.batch
        call = self._binding.batch.call([member])
        if self._binding.is_async:
            _kept(asyncio.create_task(call))
        else:
            run_blocking(call)

    def _log(self, _: str, line: Line | None) -> None:
        if line:
            with contextlib.suppress(Exception):
                _logger.log(_LEVELS[line[0]], "Job %s: %s", self._control.claimed["id"], as_line(line[1]))


def _kept(task: asyncio.Future[Any]) -> asyncio.Future[Any]:
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


def _run_on_shared_loop(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """One loop serves every request, so that handlers can share a connection pool, as in a worker."""
    with _starting:
        if os.getpid() not in _loops:
            own = OwnLoop(lambda error: write_error("Something that a handler left behind raised.", error))
            never = own.loop.create_future()
            threading.Thread(target=own.run_until, args=[never], name="leasehold-loop", daemon=True).start()
            _loops[os.getpid()] = own.loop
    try:
        return asyncio.run_coroutine_threadsafe(coroutine, _loops[os.getpid()]).result()
    except concurrent.futures.CancelledError as error:
        raise asyncio.CancelledError from error
