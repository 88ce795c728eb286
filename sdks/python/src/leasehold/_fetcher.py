import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import attrs

from ._refusal import Refusal
from ._service import Service
from .client.models import ClaimedJob, ClaimRequest

_MAX_JOBS = 1000
_WAIT_SECONDS = 30
_EARLY_ANSWER_PAUSE_SECONDS = 0.25
_RECOVERY_SECONDS = 2


@dataclass
class Fetcher:
    """Decides when to claim, and for how many jobs."""

    service: Service
    request: ClaimRequest
    concurrency: int
    poll_interval: float | None
    cooldown: float
    stopping: asyncio.Future[None]
    _busy: int = 0
    _slot_opened: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self, start: Callable[[ClaimedJob], asyncio.Future[Any]]) -> list[ClaimedJob]:
        """Starts jobs until told to stop. Returns those that arrived too late to be started."""
        not_before = 0.0
        while await self._may_claim(not_before):
            asked = min(self.concurrency - self._busy, _MAX_JOBS)
            began = time.monotonic()
            jobs = await self._claim(asked)
            if self.stopping.done():
                return jobs
            for job in jobs:
                self._busy += 1
                start(job).add_done_callback(self._free_slot)

            answered = time.monotonic()
            not_before = began + self.cooldown
            if self.poll_interval is not None:
                if len(jobs) < asked:
                    not_before = max(not_before, answered + self.poll_interval)
            elif not jobs and answered - began < _WAIT_SECONDS / 2:
                not_before = max(not_before, answered + _EARLY_ANSWER_PAUSE_SECONDS)
        return []

    async def _may_claim(self, not_before: float) -> bool:
        while self._busy >= self.concurrency and not self.stopping.done():
            self._slot_opened.clear()
            opened = asyncio.ensure_future(self._slot_opened.wait())
            await self._until_stopping(opened)
            opened.cancel()
        if (delay := not_before - time.monotonic()) > 0:
            await asyncio.wait([self.stopping], timeout=delay)
        return not self.stopping.done()

    async def _claim(self, max_jobs: int) -> list[ClaimedJob]:
        request = attrs.evolve(
            self.request,
            max_jobs=max_jobs,
            wait_seconds=_WAIT_SECONDS if self.poll_interval is None else 0,
            claim_id=str(uuid.uuid4()),
        )
        claim = asyncio.create_task(self.service.claim(request))
        try:
            await self._until_stopping(claim)
            if claim.done():
                return claim.result()
        finally:
            claim.cancel()
        return await self._recover(request)

    async def _recover(self, request: ClaimRequest) -> list[ClaimedJob]:
        # An answer may have been on its way when the stop hung up. With no room to spare, the same claim
        # brings those leases and no others, so that they are released and do not cost an attempt.
        repeat = attrs.evolve(request, wait_seconds=0, capacity=1, in_use=1)
        try:
            return await asyncio.wait_for(self.service.claim(repeat), _RECOVERY_SECONDS)
        except (TimeoutError, Refusal):
            return []

    async def _until_stopping(self, other: asyncio.Future[Any]) -> None:
        await asyncio.wait([other, self.stopping], return_when=asyncio.FIRST_COMPLETED)

    def _free_slot(self, _: object) -> None:
        self._busy -= 1
        self._slot_opened.set()
