import asyncio
import contextlib
import time
from dataclasses import dataclass
from typing import NamedTuple

import h11

from .._errors import NoAnswer
from .address import Address
from .streams import AsyncStream, BlockingStream

Headers = list[tuple[str, str]]

_CONNECT_SECONDS = 10
_MOST_IDLE_CONNECTIONS = 64
# Balancers drop idle connections without a word, commonly after a minute.
_LONGEST_IDLE_SECONDS = 30


class Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str


@dataclass
class _Connection:
    stream: BlockingStream | AsyncStream
    parser: h11.Connection
    idle_since: float = 0


class DirectTransport:
    """Keeps connections open between requests. The blocking kind may be shared by threads."""

    def __init__(self, address: Address, is_async: bool, awaits_hang_ups: bool) -> None:
        self._awaits_hang_ups = awaits_hang_ups
        self._address = address
        self._open = AsyncStream.open if is_async else BlockingStream.open
        self._idle: list[_Connection] = []

    async def send(self, method: str, path: str, headers: Headers, body: bytes, seconds: float) -> Response:
        now = time.monotonic()
        headers = [*headers, ("Content-Length", str(len(body)))]
        request = h11.Request(method=method, target=self._address.prefix + path, headers=headers)
        connection = None
        try:
            connection = self._take_idle(now) or _Connection(
                await self._open(self._address, now + min(seconds, _CONNECT_SECONDS)),
                h11.Connection(h11.CLIENT),
            )
            response = await _exchange(connection, request, body, now + seconds)
        except BaseException as error:
            if connection:
                await self._drop(connection.stream, isinstance(error, asyncio.CancelledError))
            if isinstance(error, OSError | h11.ProtocolError):
                raise no_answer(self._address, error, may_have_arrived=connection is not None) from error
            raise
        self._keep(connection)
        return response

    async def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.stream.close()

    async def _drop(self, stream: BlockingStream | AsyncStream, is_cancelled: bool) -> None:
        with contextlib.closing(stream):
            if is_cancelled and self._awaits_hang_ups and isinstance(stream, AsyncStream):
                await stream.hang_up()

    def _take_idle(self, now: float) -> _Connection | None:
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            if now - connection.idle_since < _LONGEST_IDLE_SECONDS and not connection.stream.has_ended():
                return connection
            connection.stream.close()

    def _keep(self, connection: _Connection) -> None:
        parser = connection.parser
        if parser.our_state is parser.their_state is h11.DONE and len(self._idle) < _MOST_IDLE_CONNECTIONS:
            parser.start_next_cycle()
            connection.idle_since = time.monotonic()
            self._idle.append(connection)
        else:
            connection.stream.close()


async def _exchange(connection: _Connection, request: h11.Request, body: bytes, deadline: float) -> Response:
    parser, stream = connection.parser, connection.stream
    stream.send(
        parser.send(request) + parser.send(h11.Data(body)) + parser.send(h11.EndOfMessage()), deadline
    )
    status, retry_after, chunks = 0, b"", []
    while type(event := parser.next_event()) is not h11.EndOfMessage:
        if event is h11.NEED_DATA:
            data = await stream.receive(deadline)
            if not data and not status:
                raise ConnectionError("the connection was closed")
            parser.receive_data(data)
        elif type(event) is h11.Data:
            chunks.append(event.data)
        elif type(event) is h11.Response:
            status = event.status_code
            if status != 200:
                retry_after = dict(event.headers).get(b"retry-after", b"")
        elif type(event) is not h11.InformationalResponse:
            raise ConnectionError("the answer is not HTTP")
    return Response(status, b"".join(chunks), retry_after.decode("latin-1"))


def no_answer(address: Address, error: Exception, may_have_arrived: bool) -> NoAnswer:
    return NoAnswer(f"{address.shown} did not answer: {str(error) or 'timed out'}", may_have_arrived)
