from .._worker.worker import Worker
from ._answers import Answer, plain
from ._attempt import PushedAttempt
from ._servers import Asgi, Wsgi
from ._verifier import Headers, InvalidDelivery, Secrets, Verifier, raw

# Room for a payload and a checkpoint at the service's default limits.
_MAX_BODY_BYTES = 4 * 2**20


class Receiver:
    """Serves a worker's handlers over HTTP, to a queue that pushes its jobs.

    Args:
        worker: Lends its handlers and its middleware. It need not run, and its other settings do not count.
        secret: The queue's push secret, or a list, of which any may have signed.
        max_body_bytes: A larger request is refused before it is verified.
    """

    def __init__(self, worker: Worker, *, secret: Secrets, max_body_bytes: int = _MAX_BODY_BYTES) -> None:
        if not isinstance(worker, Worker):
            raise TypeError(f"A receiver takes a Worker that has the handlers, not {type(worker).__name__}.")
        if not (isinstance(max_body_bytes, int) and max_body_bytes >= 1):
            raise ValueError(f"max_body_bytes must be a whole number from 1, not {max_body_bytes!r}.")
        self._handlers = worker._handlers
        self._verifier = Verifier(secret)
        self._max_body_bytes = max_body_bytes
        self.asgi = Asgi(self._admit, max_body_bytes)
        """An ASGI application."""
        self.wsgi = Wsgi(self._admit, max_body_bytes)
        """A WSGI application."""

    def receive(self, body: bytes | str, headers: Headers) -> Answer:
        """Runs one delivery, for a host that calls a function or for a framework's view."""
        attempt = self._admit(raw(body), headers)
        return attempt if isinstance(attempt, Answer) else attempt.run()

    async def receive_async(self, body: bytes | str, headers: Headers) -> Answer:
        """`receive` on the running event loop. Cancelling it tells the handler to stop."""
        attempt = self._admit(raw(body), headers)
        return attempt if isinstance(attempt, Answer) else await attempt.run_async()

    def _admit(self, body: bytes, headers: Headers) -> PushedAttempt | Answer:
        if len(body) > self._max_body_bytes:
            return plain(413, f"The body is over this receiver's limit of {self._max_body_bytes} bytes.")
        try:
            delivery = self._verifier._verify(body, headers, exact=bool(self._handlers.task_queues))
        except InvalidDelivery as error:
            return plain(401, str(error))
        return PushedAttempt(delivery, self._handlers)
