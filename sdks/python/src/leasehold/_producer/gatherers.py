"""Merging of enqueues: a batch leaves at once when none is in flight, and gathers jobs while one is."""

import asyncio
import contextlib
import contextvars
import threading
from collections.abc import Callable

from .._blocking import run_blocking
from .._errors import NoAnswer
from .batch import Batch, Entry

_LONGEST_HOLD_SECONDS = 0.25
_MOST_SENT_ALONE = 64


class _Round:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.is_open = True
        self.sender = threading.get_ident()
        self.made_way = threading.Event()
        # Held until the batch is answered. Each waiter passes it on, so they do not all fight for the GIL.
        self.unanswered = threading.Lock()
        self.unanswered.acquire()


class BlockingGatherer:
    """The thread that starts a batch also sends it, so the producer has no thread of its own."""

    def __init__(self, new_batch: Callable[[], Batch]) -> None:
        self._new_batch = new_batch
        self._lock = threading.RLock()
        self._last: _Round | None = None
        self.turn_alone: contextlib.AbstractAsyncContextManager[None] = contextlib.nullcontext()

    async def send(self, entry: Entry) -> Batch:
        """Returns the batch that the job went in, once that has ended."""
        own = None
        try:
            with self._lock:
                last = self._last
                # A signal handler that enqueues must not wait for the very call that it interrupted.
                may_join = last and last.is_open and last.sender != threading.get_ident()
                if not (last and may_join and last.batch.admit(entry)):
                    own = _Round(self._new_batch())
                    own.batch.admit(entry)
                    self._last = own
            if own is None:
                assert last
                with last.unanswered:
                    return last.batch
            if last:
                last.made_way.wait(_LONGEST_HOLD_SECONDS)
            await self._deliver(own)
            return own.batch
        except BaseException:
            entry.is_awaited = False
            if own:
                self._hand_over(own)
            raise

    async def _deliver(self, own: _Round) -> None:
        with self._lock:
            own.is_open = False
        await own.batch.send(own.made_way.set)
        self._end(own)

    def _hand_over(self, own: _Round) -> None:
        """The sender was interrupted, as by a signal. The other callers' jobs go on without it."""
        if not own.is_open:
            own.batch.patience.note(NoAnswer("The request was interrupted", may_have_arrived=True))

        def deliver() -> None:
            try:
                run_blocking(self._deliver(own))
            except BaseException as error:
                own.batch.error = error
                self._end(own)

        threading.Thread(target=deliver, name="leasehold-enqueue", daemon=True).start()

    def _end(self, own: _Round) -> None:
        with contextlib.suppress(RuntimeError):
            own.unanswered.release()
        own.made_way.set()


class AsyncGatherer:
    """A task of its own sends each batch, so that a caller's cancellation harms no other."""

    def __init__(self, new_batch: Callable[[], Batch]) -> None:
        self._new_batch = new_batch
        self._open: Batch | None = None
        self._answers: list[asyncio.Future[Batch]] = []
        self._made_way: asyncio.Event | None = None
        self._senders: set[asyncio.Task[None]] = set()
        self.turn_alone = asyncio.Semaphore(_MOST_SENT_ALONE)

    async def send(self, entry: Entry) -> Batch:
        """Returns the batch that the job went in, once that has ended."""
        if not (self._open and self._open.admit(entry)):
            self._begin().admit(entry)
        answer: asyncio.Future[Batch] = asyncio.Future()
        self._answers.append(answer)
        try:
            return await answer
        finally:
            entry.is_awaited = False

    def _begin(self) -> Batch:
        batch = self._open = self._new_batch()
        answers = self._answers = []
        previous, made_way = self._made_way, asyncio.Event()
        self._made_way = made_way

        def close() -> None:
            if self._open is batch:
                self._open = None

        async def deliver() -> None:
            if previous and not previous.is_set():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_LONGEST_HOLD_SECONDS):
                        await previous.wait()
                # The callers who were just answered get a turn to call again, and join this batch.
                await asyncio.sleep(0)
            close()
            for entry, answer in zip(batch.entries, answers, strict=True):
                entry.is_awaited = not answer.cancelled()
            await batch.send(made_way.set)

        def end(sender: asyncio.Task[None]) -> None:
            self._senders.discard(sender)
            close()
            if sender.cancelled():
                batch.error = NoAnswer("The request was cancelled", may_have_arrived=True)
            batch.error = batch.error or sender.exception()
            for answer in answers:
                if not answer.done():
                    answer.set_result(batch)
            made_way.set()

        sender = asyncio.create_task(deliver(), context=contextvars.Context())
        sender.add_done_callback(end)
        self._senders.add(sender)
        return batch
