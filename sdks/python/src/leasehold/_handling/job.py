import contextlib
import functools
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, Unpack, overload

from .._json import read_json, write_json
from .._tasks.options import JobOptions, Seconds
from .._tasks.spec import JobSpec, copy_of
from .._tasks.task import Task
from .._tasks.variables import Payload, Result

if TYPE_CHECKING:
    from ..client.models import ChildJob, ClaimedJob

StopReason = Literal["cancelled", "lease_lost", "shutdown"]
Note = Literal["progress", "checkpoint"]


class Job(Generic[Payload]):
    """One attempt at a job, as its handler sees it. Its methods may be called from any thread."""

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
        self._control = Control(self.queue)

    @functools.cached_property
    def stopped(self) -> threading.Event:
        """Set when the handler should give up. An `async def` handler is cancelled as well."""
        return self._control.event()

    def raise_if_stopped(self) -> None:
        """Gives the job up if it should stop. Returning from the handler would complete it instead."""
        if self.stopped.is_set():
            raise InterruptedError(f"Job {self.id} was told to stop: {self.stop_reason}.")

    def report_progress(self, progress: Any) -> None:
        """Shows a JSON value to whoever watches the job. It is sent within a second."""
        self._note("progress", progress)

    def save_checkpoint(self, checkpoint: Any) -> None:
        """Keeps a JSON value for later attempts. It is sent within a second, and with a fail or release."""
        self._note("checkpoint", checkpoint)

    @overload
    def add_child(self, child: Task[Result, Any], payload: Result, **options: Unpack[JobOptions]) -> None: ...
    @overload
    def add_child(self, child: "JobSpec[Any] | ChildJob | Mapping[str, Any]") -> None: ...
    def add_child(self, child: Any, payload: Any = None, **options: Any) -> None:
        """Enqueues a job when this one completes, in the same commit. A dict is a job in the API's form."""
        if self._control.has_ended:
            raise RuntimeError(f"The handler of job {self.id} has ended, so it is too late to add a child.")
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


def _as_it_is_now(child: Any) -> Any:
    """A handler may go on to change the payload, as for its next child."""
    # What cannot be copied cannot be sent either, and fails the job for good once its handler has returned.
    with contextlib.suppress(Exception):
        if isinstance(child, JobSpec | Mapping):
            spec = copy_of(child) if isinstance(child, JobSpec) else JobSpec.from_dict(child)
            spec.payload = read_json(write_json(spec.payload))
            return spec
    return child


class Control:
    """The runner's side of a job, kept apart from the fields that a handler may change."""

    __slots__ = ("_events", "children", "has_ended", "interrupt", "is_stopped", "note", "notes", "queue")

    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.is_stopped = False
        self.children: list[Any] = []
        self.notes: dict[Note, bytes] = {}
        self.note: Callable[[Note, bytes], object] = self.notes.__setitem__
        self.interrupt: Callable[[], object] | None = None
        self.has_ended = False
        self._events: list[threading.Event] = []

    def event(self) -> threading.Event:
        """Made on first use, since it costs more than the rest of a job. Of two threads' the first counts."""
        if not self._events:
            self._events.append(threading.Event())
        return self._events[0]


def tell_to_stop(job: Job, control: Control, reason: StopReason) -> None:
    job.stop_reason = reason
    if not control.is_stopped:
        control.is_stopped = True
        control.event().set()
        if interrupt := control.interrupt:
            interrupt()


Handler = Callable[[Job], Any]
"""Returns the job's result. A plain function runs in a thread, an `async def` on the worker's loop."""


class FailJob(Exception):
    """Raise it to choose how a failure is recorded. Any other exception is retried by the job's policy."""

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        retryable: bool = True,
        retry_after: Seconds | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.retryable = retryable
        self.retry_after = retry_after


class ReleaseJob(Exception):
    """Raise it to hand the job back without spending an attempt. `hold` delays its group or queue too."""

    def __init__(self, delay: Seconds = 0, *, hold: Literal["group", "queue"] | None = None) -> None:
        super().__init__("The job was handed back.")
        self.delay = delay
        self.hold = hold
