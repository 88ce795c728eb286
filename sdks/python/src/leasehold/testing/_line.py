import heapq
import itertools
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from ._record import Record

_TICK = timedelta(microseconds=1)


class Line:
    """The jobs that wait only for their time or their turn, and the clock that they go by."""

    def __init__(self) -> None:
        self.now = datetime.now(UTC)
        self._later: dict[str, list[tuple[datetime, int, Record]]] = defaultdict(list)
        self._due: dict[str, list[tuple[int, datetime, int, int, Record]]] = defaultdict(list)
        # A job that is replaced or cancelled stays in its heap. Only its latest ticket counts.
        self._tickets: dict[Record, int] = {}
        self._numbers = itertools.count()

    def tick(self) -> datetime:
        """As on a real clock, whatever happens next happens later."""
        self.now += _TICK
        return self.now

    def join(self, job: Record) -> None:
        job.state = "ready"
        self._tickets[job] = ticket = next(self._numbers)
        heapq.heappush(self._later[job.fields["queue"]], (job.run_at, ticket, job))

    def leave(self, job: Record) -> None:
        self._tickets.pop(job, None)

    def take(self, queues: Sequence[str] | None) -> Record | None:
        """The next job of `queues` in their order, or of any queue. If none is due, the clock moves on."""
        names = list(self._later if queues is None else queues)
        while True:
            heads = [head for name in names if (head := self._head(name))]
            if heads:
                job = (min(heads) if queues is None else heads[0])[-1]
                self.leave(job)
                return job
            times = [self._later[name][0][0] for name in names if self._later[name]]
            if not times:
                return None
            self.now = min(times)

    def _head(self, queue: str) -> tuple[int, datetime, int, int, Record] | None:
        later, due = self._later[queue], self._due[queue]
        while later and (later[0][0] <= self.now or self._tickets.get(later[0][2]) != later[0][1]):
            run_at, ticket, job = heapq.heappop(later)
            heapq.heappush(due, (-job.fields.get("priority", 0), run_at, int(job.id), ticket, job))
        while due and self._tickets.get(due[0][4]) != due[0][3]:
            heapq.heappop(due)
        return due[0] if due else None
