"""What a handler should not do. ../language.ts says how each job must end."""

import asyncio
import concurrent.futures
import contextlib
import ctypes
import inspect
import logging
import multiprocessing
import os
import resource
import signal
import sys
import threading
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, NoReturn
from uuid import UUID

from leasehold import FailJob, Handler, Job, JobSpec, ReleaseJob
from leasehold.client.models import ChildJob

NATIVE = [datetime(2031, 3, 4, tzinfo=UTC), UUID(int=1), Decimal("19.90")]
FORK = multiprocessing.get_context("fork")

ended_jobs: list[Job] = []


class Unshowable(Exception):
    def __str__(self) -> str:
        raise SystemExit("not even this")

    def __getattribute__(self, name: str) -> Any:
        if name in ("__class__", "__notes__", "args"):
            raise ValueError(name)
        return super().__getattribute__(name)


class Unfinished(FailJob):
    def __init__(self) -> None:
        pass


class Treacherous(dict[str, int]):
    def items(self) -> NoReturn:
        raise KeyboardInterrupt("from a result")


class BrokenLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        logging.getLogger("leasehold").removeHandler(self)
        raise SystemExit("from a logger")


def throw(error: BaseException) -> NoReturn:
    raise error


def anything(value: object) -> Any:
    return value


def nested(depth: int) -> Any:
    value: Any = []
    for _ in range(depth):
        value = [value]
    return value


def cyclic(job: Job) -> Any:
    value: list[Any] = []
    value.append(value)
    return value


def pools(job: Job) -> int:
    for _ in range(20):
        with FORK.Pool(2) as pool:
            total = sum(pool.map(abs, range(4)))
    return total


def terminated_child(job: Job) -> int | None:
    child = FORK.Process(target=signal.pause)
    child.start()
    child.terminate()
    child.join()
    return child.exitcode


def process_pool(job: Job) -> int:
    with concurrent.futures.ProcessPoolExecutor(2, mp_context=FORK) as pool:
        return sum(pool.map(abs, range(4)))


def returning_fork(job: Job) -> Any:
    pid = os.fork()
    return ["parent", os.waitpid(pid, 0)[1]] if pid else "child"


def exiting_fork(job: Job) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(os.fork() or sys.exit(3), 0)[1])


def changed_job(job: Job) -> str:
    for name in ("id", "queue", "type", "attempt", "cost", "metadata", "stopped"):
        setattr(job, name, None)
    job.stop_reason = "lease_lost"
    return "changed"


def native_values(job: Job) -> Any:
    job.report_progress(NATIVE)
    job.save_checkpoint(NATIVE)
    return NATIVE


def huge_checkpoint(job: Job) -> None:
    job.save_checkpoint("x" * 2**21)
    raise FailJob("still recorded", code="kept")


def broken_logger(job: Job) -> None:
    logging.getLogger("leasehold").addHandler(BrokenLog())
    raise OSError("logged")


def late_use(job: Job) -> None:
    ended_jobs[-1].report_progress("late")
    ended_jobs[-1].add_child(JobSpec(None))


def segfault(job: Job) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.string_at(0)


async def stray_exit(job: Job) -> str:
    async def leave() -> None:
        sys.exit(1)

    await asyncio.wait([asyncio.create_task(leave())])
    return "ok"


async def stopped_loop(job: Job) -> str:
    asyncio.get_running_loop().stop()
    await asyncio.sleep(0)
    return "ok"


async def cancelled_itself(job: Job) -> None:
    anything(asyncio.current_task()).cancel()
    await asyncio.Event().wait()


def closed_descriptors(job: Job) -> None:
    with contextlib.suppress(OSError):
        os.closerange(3, 1024)


MISDEEDS: dict[str, Handler] = {
    "interrupt": lambda job: throw(KeyboardInterrupt("by hand")),
    "stop iteration": lambda job: next(iter(())),
    "cancelled error": lambda job: throw(asyncio.CancelledError()),
    "unshowable": lambda job: throw(Unshowable()),
    "unfinished": lambda job: throw(Unfinished()),
    "escapes": lambda job: throw(OSError("\x1b[2J\0")),
    "huge error": lambda job: throw(OSError("x" * 2**26)),
    "numeric code": lambda job: throw(FailJob("x", code=anything(404))),
    "odd failure": lambda job: throw(FailJob(anything({}), retryable=anything(0), retry_after=anything("x"))),
    "odd delay": lambda job: throw(ReleaseJob(anything("soon"))),
    "odd hold": lambda job: throw(ReleaseJob(1, hold=anything(object()))),
    "endless delay": lambda job: throw(ReleaseJob(float("inf"))),
    "deep": lambda job: nested(100_000),
    "too deep for the service": lambda job: nested(300),
    "treacherous": lambda job: Treacherous(a=1),
    "generator": lambda job: (part for part in "ab"),
    "plain metadata": lambda job: job.add_child(ChildJob(type_="echo", metadata={**job.metadata, "a": "b"})),
    "odd child": lambda job: job.add_child(anything(7)),
    "odd child field": lambda job: job.add_child(ChildJob(run_at=anything("tomorrow"))),
    "refused child": lambda job: job.add_child(JobSpec(None, priority=anything("high"))),
    "odd progress": lambda job: job.report_progress(object()),
    "stray thread": lambda job: threading.Thread(target=throw, args=[OSError("stray")]).start(),
    "kept job": ended_jobs.append,
    "exit": lambda job: os._exit(7),
    "out of memory": lambda job: os.kill(os.getpid(), signal.SIGKILL),
    **{
        each.__name__.replace("_", " "): each
        for each in anything(
            (
                *(cyclic, pools, terminated_child, process_pool, returning_fork, exiting_fork, changed_job),
                *(native_values, huge_checkpoint, broken_logger, late_use, segfault, closed_descriptors),
                *(stray_exit, stopped_loop, cancelled_itself),
            )
        )
    },
}


def misbehave(job: Job) -> Any:
    return MISDEEDS[job.payload](job)


async def misbehave_async(job: Job) -> Any:
    result = misbehave(job)
    return await result if inspect.isawaitable(result) else result
