"""Typed tasks, producers and a worker for the Leasehold job queue.

`leasehold.testing` has a queue for tests, `leasehold.tracing` the middleware for OpenTelemetry,
`leasehold.push` the receiver of pushed jobs, and `leasehold.client` the generated client for the whole API.
"""

import importlib
from typing import TYPE_CHECKING

from ._connect import connect
from ._errors import (
    InvalidPayload,
    InvalidResult,
    JobFailed,
    JobUnfinished,
    LeaseholdError,
    NoAnswer,
    Refusal,
)
from ._handling.batch import BatchHandler
from ._handling.control import StopReason
from ._handling.ending import ErrorReport
from ._handling.job import Handler, Job
from ._handling.raised import FailJob, ReleaseJob, Suspended
from ._middleware import EnqueueNext, HandleNext, Middleware, Via
from ._producer.asynchronous import AsyncLeasehold
from ._producer.blocking import Leasehold
from ._producer.erasure import Erased
from ._producer.events import JobEvent, LogEvent, ProgressEvent, StateEvent
from ._steps.results import ChildFailed, JobResult, Signal
from ._tasks.options import JobOptions, Retry
from ._tasks.spec import Enqueued, JobSpec, Signalled
from ._tasks.task import Task
from ._worker.health import Health
from ._worker.settings import Outcome
from ._worker.worker import Worker

__all__ = [
    "AsyncLeasehold",
    "BatchHandler",
    "ChildFailed",
    "EnqueueNext",
    "Enqueued",
    "Erased",
    "ErrorReport",
    "FailJob",
    "HandleNext",
    "Handler",
    "Health",
    "InvalidPayload",
    "InvalidResult",
    "Job",
    "JobEvent",
    "JobFailed",
    "JobOptions",
    "JobResult",
    "JobSpec",
    "JobUnfinished",
    "Leasehold",
    "LeaseholdError",
    "LogEvent",
    "Middleware",
    "NoAnswer",
    "Outcome",
    "ProgressEvent",
    "Refusal",
    "ReleaseJob",
    "Retry",
    "Signal",
    "Signalled",
    "StateEvent",
    "StopReason",
    "Suspended",
    "Task",
    "Via",
    "Worker",
    "connect",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The generated client and httpx take longer to import than all the rest, so they load on first use.
        if name != "client":
            raise AttributeError(f"module 'leasehold' has no attribute {name!r}")
        importlib.import_module("leasehold.client.models")
        return importlib.import_module("leasehold.client")
