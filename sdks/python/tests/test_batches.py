import asyncio
import threading
from typing import Any

import pytest
from support import PATIENCE, running, until

from leasehold import BatchHandler, FailJob, HandleNext, Job, JobSpec, Leasehold, Middleware, Task, Worker
from leasehold.testing import TestQueue

measure = Task("measure", queue="work", payload=str, result=int, max_attempts=1)


def sizes(jobs: list[Job[Any]]) -> list[Any]:
    return [len(jobs) if job.payload else FailJob("empty", code="empty") for job in jobs]


async def sizes_async(jobs: list[Job[Any]]) -> list[Any]:
    return sizes(jobs)


class Arrivals(Middleware):
    def __init__(self) -> None:
        self.ids: list[str] = []

    async def handle(self, job: Job, next: HandleNext) -> Any:
        self.ids.append(job.id)
        return await next()


@pytest.mark.parametrize("function", [sizes, sizes_async])
def test_a_test_queue_gives_a_tasks_ready_jobs_together(function: Any) -> None:
    queue = TestQueue()
    misfit, other = JobSpec("work", 7, type="measure"), JobSpec("work")
    queue.client.enqueue_bulk([measure.job("a"), other, misfit, *map(measure.job, ["", "b", "c"])])
    queue.drain({measure: BatchHandler(function, max_jobs=4), None: lambda job: 0}, raise_on_failure=False)
    outcomes = [job.errors[0].code if job.errors else job.result for job in queue.enqueued()]
    assert outcomes == [3, 0, "invalid_payload", "empty", 3, 1]


@pytest.mark.parametrize(
    ("function", "words"),
    [(lambda jobs: [], "got 1 jobs and returned 0"), (lambda jobs: jobs[0].step("a", int), "has no steps")],
)
def test_a_mistake_is_named(function: Any, words: str) -> None:
    error = TestQueue().run(BatchHandler(function)).error
    assert error
    assert words in error.message


def test_a_wrong_number_of_outcomes_fails_the_jobs_for_good() -> None:
    queue = TestQueue()
    queue.client.enqueue(measure, "a")
    queue.drain({measure: BatchHandler(lambda jobs: [])}, raise_on_failure=False)
    assert [error.code for error in queue.enqueued()[0].errors] == ["invalid_result"]


def test_processes_are_refused() -> None:
    with pytest.raises(ValueError, match="processes"):
        Worker(processes=True).batch_handler(measure)


@pytest.mark.parametrize("function", [sizes, sizes_async])
def test_a_cancelled_job_is_left_out_and_a_stop_calls_the_rest(
    client: Leasehold, queue: str, function: Any
) -> None:
    arrivals = Arrivals()
    worker = Worker(queue, middleware=[arrivals], heartbeat_seconds=0.05)
    worker.batch_handler(linger_seconds=3600)(function)
    cancelled, *others = client.enqueue_bulk([JobSpec(queue, "a")] * 3)
    with running(worker):
        until(lambda: len(arrivals.ids) == 3)
        client.cancel(cancelled)
        assert client.wait(cancelled).state == "cancelled"
    assert [client.get(job).result for job in others] == [2, 2]


def test_an_async_call_is_cancelled_only_with_its_last_job(client: Leasehold, queue: str) -> None:
    worker, seen, ended = Worker(queue, heartbeat_seconds=0.05), list[Job](), threading.Event()

    @worker.batch_handler(max_jobs=2, linger_seconds=3600)
    async def hold(jobs: list[Job]) -> list[Any]:
        seen.extend(jobs)
        try:
            return await asyncio.Future[list[Any]]()
        finally:
            stopped.extend(job.stop_reason for job in jobs)
            ended.set()

    stopped: list[object] = []
    client.enqueue_bulk([JobSpec(queue)] * 2)
    with running(worker):
        for job in until(lambda: seen):
            client.cancel(job.id)
            assert job.stopped.wait(PATIENCE)
        assert ended.wait(PATIENCE)
    assert stopped == ["cancelled"] * 2
