"""A worker for the Leasehold job queue. The generated client for the whole API is `leasehold.client`."""

from ._connect import connect
from ._job import FailJob, Handler, Job, ReleaseJob, StopReason
from ._refusal import Refusal
from ._worker import Worker

__all__ = ["FailJob", "Handler", "Job", "Refusal", "ReleaseJob", "StopReason", "Worker", "connect"]
