"""What one attempt knows of its job's steps, and its line to the service."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from typing import Any

from .. import _forks
from .._errors import LEASE_ENDING_CODES
from .._handling.bell import new_bell
from .._handling.control import Answer, Control, Question
from .._handling.raised import FailJob, Suspended
from .names import Names
from .results import for_good
from .setbacks import Setbacks
from .traffic import Traffic, this_caller

inside_step: contextvars.ContextVar[tuple["Journal", str] | None] = contextvars.ContextVar(
    "step", default=None
)

_opening = threading.Lock()


def journal_of(control: Control) -> "Journal":
    """Made on first use, so that a job without steps pays nothing."""
    control.require_lease("steps, waits, calls or inputs")
    if control.ask is None:
        raise RuntimeError("Steps, waits, calls and inputs need a job that a Worker or a TestQueue runs.")
    if control.generation != _forks.generation:
        raise RuntimeError(
            "Steps, waits, calls and inputs cannot be used in a process that a handler forked."
        )
    if control.journal is None:
        with _opening:
            control.journal = control.journal or Journal(control)
    return control.journal


class Journal:
    """Its methods may be called from any thread."""

    def __init__(self, control: Control) -> None:
        self.control = control
        self.recorded: dict[str, dict[str, Any]] = {
            step["name"]: step for step in control.claimed.get("steps") or ()
        }
        self._replay_ends_at = next(reversed(self.recorded), None)
        """The last step that the claim brought, until this run has caught up."""
        self.names = Names()
        self.setbacks = Setbacks()
        self.traffic = Traffic(self.raise_if_over, self.setbacks.may_be_unwinding)
        self.wake = self.traffic.wake
        self.is_suspended = False
        self.was_swallowed = False
        self._is_home_told = False
        self.failed_in: object = None
        """Once the handler has raised, its task or thread. The branches that it left may begin nothing."""

    def begin(self, name: str) -> str:
        """Gives the name that this use of `name` is recorded under."""
        if not (isinstance(name, str) and name):
            raise TypeError(f"A step's name must be a string that is not empty, not {name!r}.")
        if self.control.join_batch:
            raise for_good("invalid_request", f"A batch handler has no steps, so it cannot make {name!r}.")
        if (outer := inside_step.get()) and outer[0] is self:
            raise nested_step(name, outer[1])
        if self._is_home_told and this_caller() == self.control.home:
            self.was_swallowed = True
        self.raise_if_over()
        if self.setbacks:
            self.setbacks.forget(this_caller())
        return self.names.take(name)

    def reach(self, name: str, is_wait: bool = False) -> dict[str, Any] | None:
        """Gives the step or wait that the handler has come to, if it is recorded."""
        recorded = self.recorded.get(name)
        if recorded and is_wait and self._replay_ends_at:
            self.control.forget_log()  # The run that waited here has sent these lines.
        if not recorded or name == self._replay_ends_at:
            self._replay_ends_at = None
        return recorded

    def step_failed(self, name: str, error: Exception) -> None:
        self.setbacks.add(name, error, this_caller(), self.control.home)

    def raise_if_over(self) -> None:
        self.raise_if_suspended()
        is_left_behind = self.failed_in is not None and this_caller() not in (
            self.failed_in,
            self.control.home,
        )
        if self.control.is_stopped or self.control.has_ended or is_left_behind:
            why = "was told to stop" if self.control.is_stopped else "has ended"
            raise InterruptedError(f"The handler of job {self.control.claimed['id']} {why}.")

    def raise_if_suspended(self) -> None:
        if self.is_suspended:
            self._is_home_told |= this_caller() == self.control.home
            raise Suspended(f"Job {self.control.claimed['id']} waits, and its handler will be run again.")

    async def ask(
        self,
        question: Question,
        fields: bytes,
        is_async: bool,
        first: Callable[[Answer], object] | None = None,
    ) -> Answer:
        """`first` sees the answer even if the caller has been cancelled.

        A refusal is given only if it blames the call's content. Any other is raised.
        """
        bell = new_bell(is_async)

        def answered(answer: Answer) -> None:
            if first:
                first(answer)
            bell.ring(answer)

        assert self.control.ask
        self.control.ask(question, fields, answered)
        answer: Answer = await bell.wait()
        if not answer["ok"]:
            self.raise_if_suspended()
            if answer["code"] in LEASE_ENDING_CODES:
                raise InterruptedError(f"Job {self.control.claimed['id']} lost its lease.")
            if answer["code"] not in ("invalid_request", "too_large", "forbidden"):
                raise FailJob(answer["detail"], code=answer["code"])
        return answer

    def suspend(self, caller: object) -> None:
        """The lease has ended. `caller` made the wait, and is about to hear."""
        self.is_suspended = True
        self.control.event().set()
        if caller != self.control.home and (interrupt := self.control.interrupt):
            # The handler's own task may be awaiting anything, such as a `gather` that collects exceptions.
            self._is_home_told = True
            interrupt()

    def handler_returned(self) -> None:
        self.was_swallowed |= self.is_suspended
        self.raise_if_suspended()

    async def handler_raised(self, error: BaseException, is_async: bool) -> None:
        if isinstance(error, Exception) and not self.is_suspended:
            self.failed_in = this_caller()
            self.wake()
            # Steps beside the one that failed would otherwise be lost, and overlap their own repeats.
            await self.traffic.until_quiet(is_async, lambda: self.control.is_stopped)
        elif self.is_suspended:
            self.was_swallowed |= not is_unwinding(error)
        if type(error) is not Suspended:
            self.raise_if_suspended()


def is_unwinding(error: Any) -> bool:
    """Whether this is a suspension on its way out of a handler, in any form that asyncio gives it."""
    if issubclass(type(error), BaseExceptionGroup):
        return any(map(is_unwinding, error.exceptions))
    return issubclass(type(error), Suspended | asyncio.CancelledError)


def nested_step(name: str, outer: str) -> FailJob:
    return for_good(
        "nested_step", f"{name!r} was begun inside the step {outer!r}, whose function a replay would skip."
    )
