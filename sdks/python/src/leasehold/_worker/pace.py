import math
import time

from .settings import Settings

# With slower laps, waiting for a claim costs the slots too little to be worth leasing early.
_LONGEST_LAP_SECONDS = 0.2
LONGEST_WAIT_SECONDS = 2 * _LONGEST_LAP_SECONDS
"""A job that was claimed ahead goes back after this long without a slot."""
# A slot may have to sit out the claim in flight and then its own. The third is for jobs that end in bunches.
_CLAIMS_COVERED = 3
_LEAST_SLOTS = 4
_MOST_AHEAD = 500
_CLAIM_WEIGHT = 0.2


class Pace:
    """Judges how many jobs to claim ahead, for the slots that will come free while claims are on their way.

    A lap is the time in which as many jobs end as there are slots.
    """

    def __init__(self, settings: Settings) -> None:
        is_told = (settings.prefetch, settings.capacity, settings.poll_interval) != (None, None, None)
        self.may_claim_ahead = not (is_told or settings.cooldown) and settings.concurrency >= _LEAST_SLOTS
        self.has_backlog = False
        self._slots = settings.concurrency
        self._claim_seconds = 0.0
        self._lap_seconds = math.inf
        self._lap_start = time.monotonic()
        self._ended_in_lap = 0

    def ahead(self) -> int:
        """As many jobs as end in the time of a few claims, up to one for each slot."""
        if not (self.may_claim_ahead and self.has_backlog):
            return 0
        # The lap under way counts once it is the slower one, so jobs that turn long are noticed early.
        lap_seconds = max(self._lap_seconds, time.monotonic() - self._lap_start, 1e-6)
        if lap_seconds >= _LONGEST_LAP_SECONDS:
            return 0
        needed = math.ceil(self._slots * _CLAIMS_COVERED * self._claim_seconds / lap_seconds)
        return min(needed, self._slots, _MOST_AHEAD)

    def job_ended(self) -> None:
        self._ended_in_lap += 1
        if self._ended_in_lap >= self._slots:
            now = time.monotonic()
            self._lap_seconds, self._lap_start, self._ended_in_lap = now - self._lap_start, now, 0

    def claim_took(self, seconds: float) -> None:
        """For claims that did not wait for jobs. One that sat out an outage must not sway it for long."""
        weight = _CLAIM_WEIGHT if self._claim_seconds else 1
        self._claim_seconds += (min(seconds, _LONGEST_LAP_SECONDS) - self._claim_seconds) * weight
