import json
import threading
from collections.abc import Callable
from typing import Any, Literal

from .client.models import ChildJob, ClaimedJob

StopReason = Literal["cancelled", "lease_lost", "shutdown"]


class Job:
    """One attempt at a job, as its handler sees it. Its methods may be called from any thread."""

    def __init__(self, claimed: ClaimedJob) -> None:
        self.id = claimed.id
        self.queue = claimed.queue
        self.type = claimed.type_
        self.payload: Any = claimed.payload
        self.group = claimed.group
        self.attempt = claimed.attempt
        self.max_attempts = claimed.max_attempts
        self.metadata: dict[str, str] = claimed.metadata.to_dict() if claimed.metadata else {}
        self.checkpoint: Any = claimed.checkpoint
        """What an earlier attempt saved, or None."""
        self.stopped = threading.Event()
        """Set when the handler should give up. An `async def` handler is cancelled as well."""
        self.stop_reason: StopReason | None = None
        self._notes: dict[str, Any] = {}
        self._children: list[ChildJob] = []

    def raise_if_stopped(self) -> None:
        """Gives the job up if it should stop. Returning from the handler would complete it instead."""
        if self.stopped.is_set():
            raise InterruptedError(f"Job {self.id} was told to stop: {self.stop_reason}.")

    def report_progress(self, progress: Any) -> None:
        """Shows a JSON value to whoever watches the job. It is sent within a second."""
        self._notes["progress"] = _snapshot(progress)

    def save_checkpoint(self, checkpoint: Any) -> None:
        """Keeps a JSON value for later attempts. It is sent within a second, and with a fail or release."""
        self._notes["checkpoint"] = _snapshot(checkpoint)

    def add_child(self, child: ChildJob) -> None:
        """Enqueues a job when this one completes, in the same commit."""
        self._children.append(child)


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
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.retryable = retryable
        self.retry_after = retry_after


class ReleaseJob(Exception):
    """Raise it to hand the job back without spending an attempt. `hold` delays its group or queue too."""

    def __init__(self, delay: float = 0, *, hold: Literal["group", "queue"] | None = None) -> None:
        super().__init__("The job was handed back.")
        self.delay = delay
        self.hold = hold


def _snapshot(value: Any) -> Any:
    # The handler may go on changing the value, and should hear at once if it is not JSON.
    return json.loads(json.dumps(value, allow_nan=False))
