"""A batch handler is an ordinary handler for each job, which waits for its outcome from one shared call."""

import asyncio
import contextlib
import inspect
import math
import numbers
from collections.abc import Callable, Coroutine, Sequence
from types import TracebackType
from typing import Any, Protocol, overload

from .._blocking import run_blocking
from .._tasks.options import Seconds, in_seconds
from .._tasks.variables import Payload, Result
from .bell import new_bell
from .job import Job
from .raised import FailJob

_LINGER_SECONDS = 0.05

Plain = Callable[[list[Job[Payload]]], Sequence[Result | Exception]]
Awaited = Callable[[list[Job[Payload]]], Coroutine[Any, Any, Sequence[Result | Exception]]]


class BatchDecorator(Protocol[Payload, Result]):
    """Takes a batch handler that fits a task's types, plain or `async def`, and gives it back."""

    @overload
    def __call__(self, handler: Awaited[Payload, Result], /) -> Awaited[Payload, Result]: ...
    @overload
    def __call__(self, handler: Plain[Payload, Result], /) -> Plain[Payload, Result]: ...


class BatchHandler:
    """A function that takes a list of jobs, and gives a result or an exception for each, in order.

    `Worker.batch_handler` makes one. It can also be given to a `TestQueue` in place of a handler.
    """

    def __init__(
        self,
        function: Callable[[list[Job]], Any],
        *,
        max_jobs: int = 100,
        linger_seconds: Seconds | None = None,
    ) -> None:
        linger = _LINGER_SECONDS if linger_seconds is None else in_seconds(linger_seconds)
        if not callable(function):
            raise TypeError(f"A batch handler must be a function, not {function!r}.")
        if not (isinstance(max_jobs, int) and max_jobs >= 1):
            raise ValueError(f"max_jobs must be a whole number from 1, not {max_jobs!r}.")
        if not (isinstance(linger, numbers.Real) and 0 <= float(linger) < math.inf):
            raise ValueError(f"linger_seconds must be seconds from 0, not {linger_seconds!r}.")
        self.function = function
        self.max_jobs = max_jobs
        self.linger_seconds = float(linger)
        self.is_linger_given = linger_seconds is not None
        self.is_async = inspect.iscoroutinefunction(function)

    def __call__(self, job: Job) -> Any:
        outcome = Member(job, self.is_async).outcome()
        return outcome if self.is_async else run_blocking(outcome)

    async def call(self, members: list["Member"]) -> bool:
        """Gives each its outcome, and says whether the function returned. Only an `async def` suspends it."""
        present = []
        for member in members:
            if member.is_gone:
                member.leave_out()
            else:
                present.append(member)
        try:
            outcomes = await self._outcomes(present) if present else []
            has_returned = True
        except BaseException as error:
            outcomes, has_returned = [error] * len(present), False
        for member, outcome in zip(present, outcomes, strict=True):
            member.settle(outcome)
        return has_returned

    async def _outcomes(self, members: list["Member"]) -> list[Any]:
        outcomes = self.function([member.job for member in members])
        if self.is_async:
            _cancel_with_the_last(members)
            outcomes = await outcomes
        if isinstance(outcomes, list | tuple) and len(outcomes) == len(members):
            return list(outcomes)
        given = f"{len(outcomes)} outcomes" if isinstance(outcomes, list | tuple) else type(outcomes).__name__
        raise FailJob(
            f"The batch handler got {len(members)} jobs and returned {given}. "
            "It must return a list with an outcome for each job, in order.",
            code="invalid_result",
            retryable=False,
        )


class Member:
    """One job of a batch, from inside its middleware."""

    def __init__(self, job: Job, is_async: bool) -> None:
        self.job = job
        self.on_gone: Callable[[], object] = lambda: None
        self._control = job._control
        self._bell = new_bell(is_async)
        self._has_left = False

    @property
    def is_gone(self) -> bool:
        return self._has_left or self._control.is_stopped

    def settle(self, outcome: Any) -> None:
        is_error = issubclass(type(outcome), BaseException)
        self._bell.ring((outcome, is_error, _traceback_of(outcome) if is_error else None))

    def leave_out(self) -> None:
        self.settle(InterruptedError(f"Job {self.job.id} was told to stop before its batch began."))

    async def outcome(self) -> Any:
        if not self._control.join_batch:
            raise RuntimeError("A batch handler is run by a Worker or a TestQueue.")
        self._control.join_batch(self)
        try:
            outcome, is_error, traceback = await self._bell.wait()
        except asyncio.CancelledError:
            self._has_left = True
            self.on_gone()
            if not self._control.is_stopped:
                raise
            # The call may still be at work on this job, which keeps its slot until that ends.
            outcome, is_error, traceback = await self._bell.wait()
        if is_error:
            # One error may be every job's, and would otherwise gather all their tracebacks.
            raise BaseException.with_traceback(outcome, traceback)
        return outcome


def _traceback_of(error: BaseException) -> TracebackType | None:
    with contextlib.suppress(BaseException):
        return error.__traceback__
    return None


def _cancel_with_the_last(members: list[Member]) -> None:
    """One job's stop must not end the call for the others."""
    task, left = asyncio.current_task(), set(members)

    for member in members:

        def on_gone(member: Member = member) -> None:
            left.discard(member)
            if task and not left:
                task.cancel()

        member.on_gone = on_gone
