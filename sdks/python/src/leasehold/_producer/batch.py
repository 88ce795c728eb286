from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._errors import NoAnswer, Refusal, is_transient
from .._http.link import Link, one_for_each
from .patience import Patience

# Half of what the service treats as a heavy request, and well under the mebibyte that proxies commonly allow.
_MOST_JOBS = 500
_MOST_BYTES = 256 * 1024


@dataclass(slots=True)
class Entry:
    """One job as the batch route takes it. It is written at the call, so later changes do not reach it."""

    text: bytes
    has_idempotency_key: bool
    has_own_key: bool
    """Whether its caller gave it a key of either kind, without which it can be no duplicate."""
    is_awaited: bool = True
    result: dict[str, Any] | None = None

    def add_key(self, link: Link) -> None:
        if not self.has_idempotency_key:
            self.has_idempotency_key = True
            self.text = b'%b,"idempotencyKey":"%b"}' % (self.text[:-1], link.new_key().encode())


class Batch:
    """One request to `POST /v1/jobs/batch`, repeated under one key for as long as anyone waits for it."""

    def __init__(self, link: Link, retry_seconds: float, request_seconds: float, flags: bytes = b"") -> None:
        self.entries: list[Entry] = []
        self.patience = Patience(link, retry_seconds)
        self.error: BaseException | None = None
        self._link = link
        self._request_seconds = request_seconds
        self._flags = flags
        self._size = 0
        self._sent: list[Entry] = []
        self._body = b""
        self._headers: list[tuple[str, str]] = []

    def admit(self, entry: Entry) -> bool:
        """Adds a job if there is room. A large one goes alone."""
        size = self._size + len(entry.text)
        if self.entries and (len(self.entries) == _MOST_JOBS or size > _MOST_BYTES):
            return False
        self.entries.append(entry)
        self._size = size
        return True

    @property
    def is_bound(self) -> bool:
        """Jobs that may be stored must not be sent in another form: by an older route, or split up."""
        return bool(self.patience.doubt) and not all(entry.has_idempotency_key for entry in self._sent)

    async def send(self, on_setback: Callable[[], object] = lambda: None) -> None:
        """Sets the `result` of each entry, or else `error`."""
        try:
            while awaited := [entry for entry in self.entries if entry.is_awaited]:
                if not self._sent or (len(awaited) < len(self._sent) and not self.patience.doubt):
                    self._write(awaited)
                try:
                    return await self._try()
                except (Refusal, NoAnswer) as error:
                    on_setback()
                    await self._bear(error)
        except (Refusal, NoAnswer) as error:
            self.error = error

    def _write(self, entries: list[Entry]) -> None:
        self._body = b'{"jobs":[%b]%b}' % (b",".join([entry.text for entry in entries]), self._flags)
        self._headers = [("Idempotency-Key", self._link.new_key())]
        self._sent = entries

    async def _try(self) -> None:
        answer = await self._link.call(
            "/v1/jobs/batch",
            self._body,
            seconds=self._request_seconds,
            field="results",
            headers=self._headers,
        )
        for entry, result in zip(self._sent, one_for_each(answer["results"], len(self._sent)), strict=True):
            entry.result = result

    async def _bear(self, error: Refusal | NoAnswer) -> None:
        if isinstance(error, Refusal) and not is_transient(error):
            if not (self.is_bound and error.status in (400, 403, 404, 413)):
                raise error
            # A balancer may tie a connection to one instance. A new connection can reach a newer one.
            self._headers[1:] = [("Connection", "close")]
        self.patience.note(error)
        await self.patience.pause(error)
