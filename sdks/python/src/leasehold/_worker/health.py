import asyncio
import contextlib
import dataclasses
import socket
from collections.abc import Callable

from .._forks import keep_from_children
from .._json import write_json

_REQUEST_SECONDS = 5
_HEAD = b"HTTP/1.1 %b\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"


@dataclasses.dataclass(frozen=True)
class Health:
    ok: bool
    """False if the worker is not running, or if stuck handlers hold half of its slots or capacity."""
    running: int
    stuck: int
    connected: bool
    """Whether the service answered the last call."""


def listen(host: str, port: int) -> socket.socket:
    try:
        if not host and socket.has_dualstack_ipv6():
            listener = socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        else:
            listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
    except (OSError, OverflowError) as error:
        raise OSError(f"The health check cannot listen on port {port}: {error}") from error
    keep_from_children(listener)
    return listener


async def serve_health(listener: socket.socket, health: Callable[[], Health]) -> asyncio.Server:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        bad_requests = (OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError)
        with contextlib.closing(writer), contextlib.suppress(*bad_requests):
            async with asyncio.timeout(_REQUEST_SECONDS):
                request = await reader.readuntil(b"\r\n\r\n")
            now = health()
            body = write_json(now)
            head = _HEAD % (b"200 OK" if now.ok else b"503 Service Unavailable", len(body))
            writer.write(head if request.startswith(b"HEAD ") else head + body)

    return await asyncio.start_server(answer, sock=listener)
