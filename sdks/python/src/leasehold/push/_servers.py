"""A receiver in the terms of Python's two server interfaces. Each stops reading a body that is too large."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from ._answers import Answer, not_post
from ._attempt import PushedAttempt
from ._verifier import Headers

Admit = Callable[[bytes, Headers], PushedAttempt | Answer]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[object]]


@dataclass(eq=False)
class Asgi:
    """An object, since servers and routers take a bound method for something other than an application."""

    _admit: Admit
    _max_bytes: int

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            for _ in ("startup", "shutdown"):
                await send({"type": f"{(await receive())['type']}.complete"})
        elif scope["type"] == "http":
            answer = await self._answer(scope, receive) if scope["method"] == "POST" else not_post()
            body, headers = _encoded(answer)
            pairs = [(name.encode(), value.encode()) for name, value in headers]
            await send({"type": "http.response.start", "status": answer.status, "headers": pairs})
            await send({"type": "http.response.body", "body": body})

    async def _answer(self, scope: Mapping[str, Any], receive: Receive) -> Answer:
        body, has_more = bytearray(), True
        while has_more and len(body) <= self._max_bytes:
            message = await receive()
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        attempt = self._admit(bytes(body), headers)
        if isinstance(attempt, Answer):
            return attempt
        watch = asyncio.create_task(_stop_on_hang_up(attempt, receive))
        try:
            return await attempt.run_async()
        finally:
            watch.cancel()


@dataclass(eq=False)
class Wsgi:
    _admit: Admit
    _max_bytes: int

    def __call__(self, environ: dict[str, Any], start_response: Callable[..., object]) -> Iterable[bytes]:
        answer = self._answer(environ) if environ["REQUEST_METHOD"] == "POST" else not_post()
        body, headers = _encoded(answer)
        start_response(f"{answer.status} {HTTPStatus(answer.status).phrase}", headers)
        return [body]

    def _answer(self, environ: dict[str, Any]) -> Answer:
        headers = {
            name[5:].replace("_", "-"): value for name, value in environ.items() if name[:5] == "HTTP_"
        }
        attempt = self._admit(self._read(environ), headers)
        return attempt if isinstance(attempt, Answer) else attempt.run()

    def _read(self, environ: dict[str, Any]) -> bytes:
        wanted, body = self._max_bytes + 1, bytearray()
        # Unless the server ends the stream itself, a read beyond the stated length would wait for ever.
        if not environ.get("wsgi.input_terminated"):
            length = environ.get("CONTENT_LENGTH") or ""
            wanted = min(wanted, int(length) if length.isdecimal() and len(length) < 20 else 0)
        while len(body) < wanted and (chunk := environ["wsgi.input"].read(wanted - len(body))):
            body += chunk
        return bytes(body)


async def _stop_on_hang_up(attempt: PushedAttempt, receive: Receive) -> None:
    if (await receive())["type"] == "http.disconnect":
        attempt.stop()


def _encoded(answer: Answer) -> tuple[bytes, list[tuple[str, str]]]:
    body = answer.body.encode()
    return body, [*answer.headers.items(), ("content-length", str(len(body)))]
