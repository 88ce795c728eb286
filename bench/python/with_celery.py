import warnings
from collections.abc import Callable
from functools import partial

import redis
from celery import Celery
from contender import CALLERS, QUEUE, Assignment, in_threads
from ledger import FILLER, see


class WithCelery:
    def __init__(self, assignment: Assignment, pool: str) -> None:
        tune = assignment["tune"]
        self._pool = pool
        self._redis = redis.Redis.from_url(assignment["serverUrl"])
        self._app = Celery(broker=assignment["serverUrl"])
        self._app.conf.update(
            task_default_queue=QUEUE,
            # A job then outlives its worker, as Leasehold's does.
            task_acks_late=True,
            task_ignore_result=True,
            broker_pool_limit=tune.get("pool", CALLERS),
            # No limit, which measured quicker than the default of 4 for each slot.
            worker_prefetch_multiplier=tune.get("prefetch", 0),
        )

        def bench(n: int, text: str) -> None:
            see(n)

        self._task = self._app.task(name="bench")(bench)

    def _send(self, n: int) -> None:
        self._task.delay(n, FILLER)

    def enqueue_all(self, next_number: Callable[[], int | None]) -> None:
        in_threads(self._send, next_number, CALLERS)

    def stock(self, jobs: int) -> None:
        in_threads(self._send, partial(next, iter(range(jobs)), None), 8)

    def work(self) -> None:
        warnings.filterwarnings("ignore", "You're running the worker with superuser")
        quiet = ["--loglevel=ERROR", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        self._app.worker_main(
            ["--quiet", "worker", f"--pool={self._pool}", f"--concurrency={CALLERS}", *quiet]
        )

    def unfinished(self) -> int:
        together = self._redis.pipeline()
        together.llen(QUEUE)
        together.hlen("unacked")
        return sum(together.execute())
