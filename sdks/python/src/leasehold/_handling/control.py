import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from .log_buffer import Line, LogBuffer
from .raised import FailJob

if TYPE_CHECKING:
    from .._steps.journal import Journal
    from .batch import Member

StopReason = Literal["cancelled", "lease_lost", "shutdown"]
Note = Literal["progress", "checkpoint"]

Question = Literal["steps", "suspend", "inputs", "now"]
Answer = dict[str, Any]
"""The service's answer with `ok: True`, or a refusal's `code` and `detail` with `ok: False`."""
OnAnswer = Callable[[Answer], object]
Ask = Callable[[Question, bytes, OnAnswer], object]
"""Makes a call under the job's lease. The bytes are JSON to follow the lease's, from its comma on."""

_opening = threading.RLock()


class Control:
    """The runner's side of a job, kept apart from the fields that a handler may change."""

    # Most jobs never set or read these.
    is_stopped = False
    has_ended = False
    is_pushed = False
    interrupt: Callable[[], object] | None = None
    ask: Ask | None = None
    journal: "Journal | None" = None
    join_batch: "Callable[[Member], object] | None" = None
    log: LogBuffer | None = None
    relay: Callable[[str, Line | None], object] | None = None
    """Takes each change of the log, in a handler's process or for a pushed job."""
    home: object = None
    """The handler's own asyncio task, or the id of its thread."""
    generation = 0
    """That of the process which runs the handler, to tell it from one that the handler forks."""

    def __init__(self, claimed: dict[str, Any]) -> None:
        self.claimed = claimed
        self.children: list[Any] = []
        self.notes: dict[Note, bytes] = {}
        self.note: Callable[[Note, bytes], object] = self.notes.__setitem__
        self.enqueue_hooks: list[Any] = []
        self._events: list[threading.Event] = []

    def event(self) -> threading.Event:
        """Made on first use, since it costs more than the rest of a job. Of two threads' the first counts."""
        if not self._events:
            self._events.append(threading.Event())
        return self._events[0]

    def require_lease(self, wanted: str) -> None:
        """Fails a pushed job for good, since each delivery would end the same way."""
        if self.is_pushed:
            message = f"A pushed job has no lease, so it can have no {wanted}. Run this task in a worker."
            raise FailJob(message, code="no_lease", retryable=False)

    def log_line(self, line: Line) -> None:
        if self.relay:
            self.relay("line", line)
            return
        if self.log is None:
            with _opening:
                self.log = self.log or LogBuffer()
        self.log.add(line)

    def forget_log(self) -> None:
        if self.relay:
            self.relay("forget log", None)
        elif self.log:
            self.log.forget()


def refusal_of(code: str, detail: str) -> Answer:
    return {"ok": False, "code": code, "detail": detail}
