import contextlib
import functools
import logging
import threading
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, Unpack, overload

from .._json import read_json, write_json
from .._steps.asynchronous import AsyncSteps
from .._steps.blocking import BlockingSteps
from .._tasks.options import JobOptions
from .._tasks.spec import JobSpec, copy_of
from .._tasks.task import Task
from .._tasks.variables import Payload, Result
from .control import Control, Note, StopReason
from .logger import JobLogger

if TYPE_CHECKING:
    from ..client.models import ChildJob, ClaimedJob


class Job(BlockingSteps, AsyncSteps, Generic[Payload]):
    """One attempt at a job, as its handler sees it. Its methods may be called from any thread."""

    inherit = False
    """Set it to give the children of `add_child` this job's group, priority, metadata and tags."""

    def __init__(self, claimed: "ClaimedJob | dict[str, Any]") -> None:
        fields = claimed if isinstance(claimed, dict) else claimed.to_dict()
        self.id: str = fields["id"]
        self.queue: str = fields["queue"]
        self.type: str | None = fields["type"]
        self.payload: Payload = fields["payload"]
        self.group: str | None = fields["group"]
        self.cost: int = fields["cost"]
        self.attempt: int = fields["attempt"]
        self.max_attempts: int = fields["maxAttempts"]
        self.metadata: dict[str, str] = dict(fields["metadata"] or ())
        self.checkpoint: Any = fields["checkpoint"]
        """What an earlier attempt saved, or None."""
        self.stop_reason: StopReason | None = None
        self._control = Control(fields)

    @functools.cached_property
    def created_at(self) -> datetime | None:
        """None only from a service that is too old to say."""
        return _time(self._control.claimed.get("createdAt"))

    @functools.cached_property
    def expires_at(self) -> datetime | None:
        return _time(self._control.claimed.get("expiresAt"))

    @functools.cached_property
    def priority(self) -> int:
        return int(self._control.claimed.get("priority", 0))

    @functools.cached_property
    def parent_id(self) -> str | None:
        return self._control.claimed.get("parentId")

    @functools.cached_property
    def tags(self) -> list[str]:
        return list(self._control.claimed.get("tags") or ())

    @functools.cached_property
    def stopped(self) -> threading.Event:
        """Set when the handler should give up. An `async def` handler is cancelled as well."""
        return self._control.event()

    @functools.cached_property
    def logger(self) -> logging.Logger:
        """Writes to the job's log in the service, within a second. It never raises or waits for that."""
        return JobLogger(self._control)

    def raise_if_stopped(self) -> None:
        """Gives the job up if it should stop. Returning from the handler would complete it instead."""
        if self.stopped.is_set():
            if journal := self._control.journal:
                journal.raise_if_suspended()
            raise InterruptedError(f"Job {self.id} was told to stop: {self.stop_reason}.")

    def report_progress(self, progress: Any) -> None:
        """Shows a JSON value to whoever watches the job. It is sent within a second."""
        self._note("progress", progress)

    def save_checkpoint(self, checkpoint: Any) -> None:
        """Keeps a JSON value for later attempts. It is sent within a second, and with a fail or release."""
        self._control.require_lease("checkpoint")
        self._note("checkpoint", checkpoint)

    @overload
    def add_child(self, child: Task[Result, Any], payload: Result, **options: Unpack[JobOptions]) -> None: ...
    @overload
    def add_child(self, child: "JobSpec[Any] | ChildJob | Mapping[str, Any]") -> None: ...
    def add_child(self, child: Any, payload: Any = None, **options: Any) -> None:
        """Enqueues a job when this one completes, in the same commit. A dict is a job in the API's form."""
        if self._control.has_ended:
            raise RuntimeError(f"The handler of job {self.id} has ended, so it is too late to add a child.")
        self._control.require_lease("children")
        if isinstance(child, Task):
            child = child.job(payload, **options)
        elif payload is not None or options:
            raise TypeError("A payload and options go with a Task. Put them in the JobSpec instead.")
        self._control.children.append(_as_it_is_now(child))

    def _note(self, name: Note, value: Any) -> None:
        # Written now: the handler may go on changing the value, and should hear at once if it is not JSON.
        text = write_json(value)
        if not self._control.has_ended:
            self._control.note(name, text)


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _as_it_is_now(child: Any) -> Any:
    """A handler may go on to change the payload, as for its next child."""
    # What cannot be copied cannot be sent either, and fails the job for good once its handler has returned.
    with contextlib.suppress(Exception):
        if isinstance(child, JobSpec | Mapping):
            spec = copy_of(child) if isinstance(child, JobSpec) else JobSpec.from_dict(child)
            spec.payload = read_json(write_json(spec.payload))
            return spec
    return child


def tell_to_stop(job: Job, control: Control, reason: StopReason) -> None:
    job.stop_reason = reason
    if not control.is_stopped:
        control.is_stopped = True
        control.event().set()
        if interrupt := control.interrupt:
            interrupt()
        if journal := control.journal:
            journal.wake()


Handler = Callable[[Job], Any]
"""Returns the job's result. A plain function runs in a thread, an `async def` on the worker's loop."""
