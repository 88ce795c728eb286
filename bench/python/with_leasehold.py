"""The shipped SDK. Whatever is not named here is its default."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

import psycopg
from contender import CALLERS, QUEUE, Assignment, in_threads
from ledger import FILLER, see

from leasehold import AsyncLeasehold, Job, Leasehold, Task, Worker

BULK_JOBS = 1000


@dataclass
class Payload:
    n: int
    text: str


BENCH: Task[Payload, None] = Task("bench", queue=QUEUE, payload=Payload)


class WithThreads:
    def __init__(self, assignment: Assignment) -> None:
        self._url, self._key = assignment["serverUrl"], assignment["key"]
        self._client = Leasehold(self._url, self._key)
        self._worker = Worker(QUEUE, client=self._client, concurrency=CALLERS)
        self._database = psycopg.connect(assignment["databaseUrl"], autocommit=True)

    def enqueue_all(self, next_number: Callable[[], int | None]) -> None:
        in_threads(lambda n: self._client.enqueue(BENCH, Payload(n, FILLER)), next_number, CALLERS)

    def stock(self, jobs: int) -> None:
        for first in range(0, jobs, BULK_JOBS):
            numbers = range(first, min(first + BULK_JOBS, jobs))
            self._client.enqueue_bulk(BENCH.job(Payload(n, FILLER)) for n in numbers)

    def work(self) -> None:
        @self._worker.handler(BENCH)
        def handle(job: Job[Payload]) -> None:
            see(job.payload.n)

        self._worker.run()

    def unfinished(self) -> int:
        [(count,)] = self._database.execute("select count(*) from leasehold.live_jobs")
        return int(count)


class WithoutTasks(WithThreads):
    """A plain handler that has no task gets a new thread for each job."""

    def enqueue_all(self, next_number: Callable[[], int | None]) -> None:
        in_threads(lambda n: self._client.enqueue(QUEUE, {"n": n, "text": FILLER}), next_number, CALLERS)

    def work(self) -> None:
        self._worker.handler()(lambda job: see(job.payload["n"]))
        self._worker.run()


class WithAsyncio(WithThreads):
    def enqueue_all(self, next_number: Callable[[], int | None]) -> None:
        async def produce(client: AsyncLeasehold) -> None:
            for n in iter(next_number, None):
                await client.enqueue(BENCH, Payload(n, FILLER))

        async def produce_all() -> None:
            async with AsyncLeasehold(self._url, self._key) as client:
                await asyncio.gather(*(produce(client) for _ in range(CALLERS)))

        asyncio.run(produce_all())

    def work(self) -> None:
        @self._worker.handler(BENCH)
        async def handle(job: Job[Payload]) -> None:
            see(job.payload.n)

        self._worker.run()
