import asyncio
import contextlib
import dataclasses
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from .._errors import InvalidPayload, Refusal
from .._handling.ending import Completion, Ending, Failure, ending_for, refused_result
from .._handling.handlers import Binding, Handlers
from .._handling.job import Job, Note
from .._handling.own_loop import OwnLoop
from .._handling.perform import perform, perform_blocking
from .._json import read_json, with_plain_floats
from .._tasks.spec import JobSpec
from ._checks import check_size
from ._producers import Memory
from ._record import Record
from ._views import DrainFailed, Run, TestJob, view_of

Perform = Callable[[Job, Binding, Handlers], Awaitable[Ending]]

_MOST_RELEASES = 1000


class Bench:
    """Runs a store's jobs by the worker's own code, and reports them as a worker would."""

    def __init__(self, memory: Memory, handlers: Handlers, perform: Perform) -> None:
        self._store = memory.jobs
        self._lock = memory.lock
        self._handlers = handlers
        self._perform = perform

    async def drain(
        self, queues: Sequence[str] | None, raise_on_failure: bool, most_runs: int
    ) -> list[Run[Any]]:
        runs: list[Run[Any]] = []
        releases: Counter[str] = Counter()
        failed: list[Run[Any]] = []
        while run := await self.run_next(queues):
            runs.append(run)
            releases[run.job.id] += run.outcome == "released"
            if run.outcome == "failed" and self._store.records[run.job.id].state == "failed":
                failed.append(run)
            if releases[run.job.id] >= _MOST_RELEASES:
                raise DrainFailed(
                    f"{_named(run.job)} was released {_MOST_RELEASES} times, and may never end.", runs
                )
            if len(runs) > most_runs:
                raise DrainFailed(
                    f"There are still jobs after max_runs={most_runs}: {_named(run.job)} ran last.", runs
                )
        if failed and raise_on_failure:
            lines = [
                f"{_named(run.job)}, on attempt {run.job.attempt}: {run.error[:2]}"
                for run in failed
                if run.error
            ]
            raise DrainFailed("\n".join(["Jobs failed for good:", *lines]), runs) from failed[0].exception
        return runs

    async def run_next(self, queues: Sequence[str] | None) -> Run[Any] | None:
        with self._lock:
            record = self._store.claim(queues)
            if not record:
                return None
            claimed = record.as_answered(self._store.line.now)
        binding = self._handlers.find(claimed["type"])
        try:
            view = view_of(claimed, record.fields, binding.task)
        except InvalidPayload:
            view = view_of(claimed, record.fields, None)
        job: Job = Job(claimed if self._handlers.task_queues else with_plain_floats(claimed))
        ending = await self._perform(job, binding, self._handlers)
        if isinstance(ending, Failure) and isinstance(ending.cause, KeyboardInterrupt):
            raise ending.cause
        with self._lock:
            notes = _accepted(job._control.notes)
            record.outputs.update(notes)
            run = self._report(record, view, ending, binding)
        return dataclasses.replace(run, **{name: read_json(text) for name, text in notes.items()})

    def _report(self, record: Record, view: TestJob[Any, Any], ending: Ending, binding: Binding) -> Run[Any]:
        if isinstance(ending, Failure):
            self._store.fail(record, ending)
            return Run(view, "failed", error=ending.error, exception=ending.cause, delay=ending.retry_after)
        if not isinstance(ending, Completion):
            self._store.release(record, ending)
            return Run(view, "released", delay=ending.delay)
        children = read_json(ending.children or b"[]", exact=True)
        try:
            check_size("result", ending.result)
            self._store.complete(record, ending.result, children)
        except Refusal as refusal:
            return self._report(
                record, view, ending_for(refused_result(refusal.code, refusal.detail)), binding
            )
        result = read_json(ending.result)
        result = binding.task.read_result(result) if binding.task else result
        return Run(view, "completed", result, children=list(map(JobSpec.from_dict, children)))


@contextlib.contextmanager
def performing_here() -> Iterator[Perform]:
    """Handlers run in the caller's thread, where its database transaction and its debugger are."""
    loops: list[OwnLoop] = []

    def reraise(error: BaseException) -> None:
        raise error

    def run_on_loop(coroutine: Any) -> Any:
        with contextlib.suppress(RuntimeError):
            if asyncio.get_running_loop():
                coroutine.close()
                raise TypeError("On a running event loop, await run_async or drain_async instead.")
        if not loops:
            loops.append(OwnLoop(reraise))
        return loops[0].run(coroutine)

    async def perform_here(job: Job, binding: Binding, handlers: Handlers) -> Ending:
        return perform_blocking(job, binding, handlers, run_on_loop)

    try:
        yield perform_here
    finally:
        for loop in loops:
            loop.close()


async def perform_on_loop(job: Job, binding: Binding, handlers: Handlers) -> Ending:
    """As `Worker.serve` does: a plain handler gets a thread, and an `async def` a task."""
    loop = asyncio.get_running_loop()
    if binding.is_async:
        # Shielded, or the handler would take the test's own cancellation for a failure, and be run again.
        return await asyncio.shield(perform(job, binding, handlers))
    return await asyncio.to_thread(
        perform_blocking,
        job,
        binding,
        handlers,
        lambda work: asyncio.run_coroutine_threadsafe(work, loop).result(),
    )


def _accepted(notes: dict[Note, bytes]) -> dict[str, bytes]:
    accepted: dict[str, bytes] = {}
    for name, text in notes.items():
        with contextlib.suppress(Refusal):
            check_size(name, text)
            accepted[name] = text
    return accepted


def _named(job: TestJob[Any, Any]) -> str:
    return f"Job {job.id} of the type {job.type!r}"
