import math
import time
from datetime import datetime
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

from .._handling.job import Job, Note, StopReason


class Attempt:
    """One claimed job, from its claim to its report. Only the keeper changes it."""

    # Most attempts never set these. The times are on the monotonic clock.
    stop_reason: StopReason | None = None
    told_at = math.inf
    renewed_at = 0.0
    is_renewing = False
    is_ended = False
    is_surplus = False
    """Claimed ahead in vain. The program never saw it, so it hears of no outcome."""

    def __init__(self, claimed: dict[str, Any], claimed_at: float) -> None:
        self.claimed = claimed
        self.id: str = claimed["id"]
        self.cost: int = claimed["cost"]
        self.lease = f'"id":{quoted(self.id)},"leaseToken":{quoted(claimed["leaseToken"])}'.encode()
        """The fields that every call about it begins with."""
        self.claimed_at = self.renewed_at = claimed_at
        self.job: Job = Job(claimed)
        self.control = self.job._control
        self.sent_notes: dict[Note, bytes] = {}

    def seconds_to_timeout(self) -> float:
        """By this host's clock, so it only suggests when to ask and what to say. The service decides."""
        timeout_at = self.claimed["timeoutAt"]
        return datetime.fromisoformat(timeout_at).timestamp() - time.time() if timeout_at else math.inf
