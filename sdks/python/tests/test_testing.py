import asyncio
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import pytest

from leasehold import (
    Enqueued,
    EnqueueNext,
    FailJob,
    HandleNext,
    Job,
    JobFailed,
    JobSpec,
    JobUnfinished,
    Middleware,
    ReleaseJob,
    Task,
    Via,
    Worker,
)
from leasehold.testing import DrainFailed, TestQueue


@dataclass
class Day:
    on: date


DAY = Day(date(2031, 3, 4))
report = Task("report", queue="reports", payload=Day, result=date, metadata={"team": "a"})
worker = Worker()


@worker.handler(report)
def write_report(job: Job[Day]) -> date:
    job.report_progress({"on": job.payload.on})
    job.save_checkpoint([job.checkpoint, job.attempt])
    if job.payload == DAY:
        job.add_child(report, Day(date.min), delay_seconds=timedelta(days=1))
    return job.payload.on


class Recorder(Middleware):
    def __init__(self, name: str, seen: list[str]) -> None:
        self.name, self.seen = name, seen

    async def enqueue(self, jobs: list[JobSpec], via: Via, next: EnqueueNext) -> list[Enqueued]:
        jobs[0].metadata[self.name] = via
        answers = await next()
        self.seen.append(f"{self.name} {via} {len(answers)}")
        return answers

    async def handle(self, job: Job, next: HandleNext) -> Any:
        try:
            return await next()
        except FailJob as failure:
            self.seen.append(f"{self.name} {failure.code}")
            raise
        finally:
            self.seen.append(f"{self.name} handled")


def test_run_gives_all_that_an_attempt_did() -> None:
    run = TestQueue().run(write_report, DAY, attempt=3, checkpoint="earlier")
    assert (run.outcome, run.result, run.job.payload) == ("completed", DAY.on, DAY)
    assert (run.progress, run.checkpoint) == ({"on": "2031-03-04"}, ["earlier", 3])
    assert run.children_of(report) == [Day(date.min)]


@pytest.mark.parametrize(
    ("handler", "payload", "code"),
    [
        (write_report, {"on": "soon"}, "invalid_payload"),
        (lambda job: "not a date", DAY, "invalid_result"),
        (lambda job: job.add_child(JobSpec("no spaces")) or DAY.on, DAY, "invalid_request"),
        (lambda job: job.metadata["key"], DAY, "KeyError"),
    ],
)
def test_run_maps_errors_as_the_worker_does(handler: Any, payload: Any, code: str) -> None:
    run = TestQueue().run(handler, payload, task=report)
    assert (run.outcome, run.error and run.error.code) == ("failed", code)


def test_drain_moves_the_clock_and_the_producer_sees_the_result() -> None:
    queue = TestQueue()
    began, job = queue.now, queue.client.enqueue(report, DAY, transaction=object())
    with pytest.raises(JobUnfinished):
        queue.client.result(job)
    assert [run.result for run in queue.drain(worker)] == [DAY.on, date.min]
    assert (queue.now - began).days == 1
    assert queue.client.result(job) == queue.job(job).result == DAY.on


def test_a_cancelled_job_does_not_run() -> None:
    queue = TestQueue()
    job = queue.client.enqueue(report, DAY)
    assert queue.client.cancel(job).state == "cancelled"
    assert queue.drain(worker) == []
    with pytest.raises(JobFailed, match="was cancelled"):
        queue.client.result(job)


def test_drain_raises_for_a_failure_and_for_a_job_that_never_ends() -> None:
    def snooze(job: Job) -> None:
        raise ReleaseJob(60)

    queue = TestQueue()
    queue.client.enqueue("work", type="divide")
    with pytest.raises(DrainFailed, match=r"'divide', on attempt 20.*division by zero") as raised:
        queue.drain({"divide": lambda job: 1 / 0})
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    queue.client.enqueue("work")
    with pytest.raises(DrainFailed, match="released 1000 times"):
        queue.drain({None: snooze})
    with pytest.raises(DrainFailed, match="max_runs=5"):
        queue.drain({None: lambda job: job.add_child(JobSpec(None))}, max_runs=5)


def test_async_handlers_run_with_and_without_a_running_loop() -> None:
    async def echo(job: Job) -> Any:
        return await asyncio.sleep(0, job.payload)

    queue = TestQueue()
    assert queue.run(echo, 1).result == asyncio.run(queue.run_async(echo, 1)).result == 1


def test_assert_enqueued_shows_what_is_there() -> None:
    queue = TestQueue()
    queue.client.enqueue(report, DAY, delay_seconds=60, metadata={"by": "test"})
    queue.assert_enqueued(report, DAY, delay_seconds=timedelta(minutes=1), metadata={"by": "test"})
    queue.assert_enqueued(report, Day(date.min), times=0)
    with pytest.raises(AssertionError, match=r"found 0(?s:.*)'report' on 'reports': \{'on': '2031-03-04'\}"):
        queue.assert_enqueued(report, priority=5)


def test_middleware_runs_in_order_and_sees_children_and_errors() -> None:
    seen: list[str] = []
    queue = TestQueue(middleware=[Recorder("outer", seen)])
    traced = Worker(client=queue.client, middleware=[Recorder("inner", seen)])
    traced.handler(report)(write_report)
    spec = report.job(DAY)
    queue.client.enqueue_bulk([spec])
    assert spec.metadata == {"team": "a"}
    queue.drain(traced)
    assert seen[:5] == ["outer http 1", "inner child 0", "outer child 0", "inner handled", "outer handled"]
    assert queue.enqueued(report)[1].metadata == {"team": "a", "outer": "child", "inner": "child"}
    seen.clear()
    queue.run(traced, "a misfit", task=report)
    queue.run(traced, type="unheard-of")
    assert seen[::4] == ["inner invalid_payload", "inner unknown_type"]


def test_a_hook_may_await_where_handlers_do_and_elsewhere_fails_the_attempt() -> None:
    class Yielding(Middleware):
        async def handle(self, job: Job, next: HandleNext) -> Any:
            await asyncio.sleep(0)
            return await next()

    async def known(job: Job) -> None: ...

    queue = TestQueue(middleware=[Yielding()])
    error = queue.run(lambda job: None).error
    assert error and "may await nothing but `next`" in error.message
    queue.client.enqueue("work", type="unheard-of", max_attempts=1)
    [run] = queue.drain({"known": known}, raise_on_failure=False)
    assert run.error and run.error.code == "unknown_type"


def test_a_child_keeps_the_payload_that_it_was_added_with() -> None:
    def split(job: Job) -> None:
        payload = {}
        for payload["page"] in (1, 2):
            job.add_child(Task("page", queue="work"), payload)
            job.add_child({"payload": payload})

    assert [child.payload["page"] for child in TestQueue().run(split).children] == [1, 1, 2, 2]


def test_mistakes_in_setting_up_are_refused() -> None:
    class Plain(Middleware):
        def handle(self, job: Job, next: HandleNext) -> Any:
            return next()

    with pytest.raises(TypeError, match=r"Plain\.handle must be an `async def`"):
        Worker(middleware=[Plain()])
    with pytest.raises(ValueError, match="two handlers for the task 'report'"):
        worker.handler("report")(print)
    with pytest.raises(ValueError, match="prefetch cannot be used with capacity"):
        Worker(prefetch=1, capacity=5)
    wrong: Any
    for wrong in ({"grace": "20"}, {"grace": timedelta(1)}, {"cooldown": None}, {"stuck_seconds": None}):
        with pytest.raises(TypeError, match="must be a number of seconds"):
            Worker(**wrong)
