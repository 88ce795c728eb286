"""A connection to the service. Both kinds have coroutines for methods, but those of one never suspend."""

import asyncio
import contextlib
import select
import socket
import time
from typing import Self

from .._forks import keep_from_children
from .address import Address

_CHUNK_BYTES = 2**16


class BlockingStream:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        keep_from_children(self)

    @classmethod
    async def open(cls, address: Address, deadline: float) -> Self:
        connection = socket.create_connection((address.host, address.port), _left_until(deadline))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if address.tls:
            connection = address.tls.wrap_socket(connection, server_hostname=address.host)
        return cls(connection)

    def send(self, data: bytes, deadline: float) -> None:
        self._socket.settimeout(_left_until(deadline))
        # A server may refuse a body and hang up before it has all of it. Its answer can still be read.
        with contextlib.suppress(ConnectionError):
            self._socket.sendall(data)

    async def receive(self, deadline: float) -> bytes:
        self._socket.settimeout(_left_until(deadline))
        return self._socket.recv(_CHUNK_BYTES)

    def has_ended(self) -> bool:
        """Between requests, anything to read means that the other end is hanging up."""
        if not hasattr(select, "poll"):
            return bool(select.select([self._socket], [], [], 0)[0])
        # `select` cannot take the high descriptors of a busy process.
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(0))

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    __del__ = close


class AsyncStream:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._socket = writer.get_extra_info("socket")
        keep_from_children(self)

    @classmethod
    async def open(cls, address: Address, deadline: float) -> Self:
        async with asyncio.timeout(_left_until(deadline)):
            return cls(*await asyncio.open_connection(address.host, address.port, ssl=address.tls))

    def send(self, data: bytes, deadline: float) -> None:
        self._writer.write(data)

    async def receive(self, deadline: float) -> bytes:
        async with asyncio.timeout(_left_until(deadline)):
            return await self._reader.read(_CHUNK_BYTES)

    async def hang_up(self) -> None:
        """Returns once the other end has noticed, or after a second."""
        with contextlib.suppress(OSError):
            async with asyncio.timeout(1):
                if self._writer.can_write_eof():
                    self._writer.write_eof()
                    while await self._reader.read(_CHUNK_BYTES):
                        pass
                else:
                    self._writer.close()
                    await self._writer.wait_closed()

    def has_ended(self) -> bool:
        return self._reader.at_eof() or self._writer.is_closing()

    def fileno(self) -> int:
        return -1 if self._writer.is_closing() else int(self._socket.fileno())

    def close(self) -> None:
        self._writer.transport.abort()


def _left_until(deadline: float) -> float:
    # Never nothing: a process that was kept from running must still read an answer that came meanwhile.
    return max(deadline - time.monotonic(), 0.05)
