import asyncio
import concurrent.futures
import contextlib
import http.server
import json
import multiprocessing
import os
import pickle
import signal
import socket
import ssl
import subprocess
import threading
import types
import urllib.request
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import httpx
import pytest
from support import PATIENCE, StartProgram, until

from leasehold import AsyncLeasehold, InvalidPayload, JobUnfinished, Leasehold, NoAnswer, Refusal, connect
from leasehold.client.api.jobs import enqueue_job
from leasehold.client.models import EnqueuedJob, NewJob


class Relay(http.server.ThreadingHTTPServer):
    """Passes POSTs on to the service, as a proxy or under its own URL, once `is_open` is set."""

    def __init__(self) -> None:
        self.is_open = threading.Event()
        self.requests: list[tuple[str, list[Any]]] = []
        relay, opener = self, urllib.request.build_opener(urllib.request.ProxyHandler({}))

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                relay.requests.append((self.path, [job["payload"] for job in json.loads(body)["jobs"]]))
                relay.is_open.wait(PATIENCE)
                url, key = os.environ["LEASEHOLD_URL"] + "/v1/jobs/batch", self.headers["Idempotency-Key"]
                answer = opener.open(urllib.request.Request(url, body, {"Idempotency-Key": key})).read()
                with contextlib.suppress(OSError):
                    self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + answer)

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"


@pytest.fixture
def relay(client: Leasehold) -> Iterator[Relay]:
    with Relay() as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        yield relay
        relay.is_open.set()
        relay.shutdown()


def test_forked_children_share_no_connection_and_no_key(client: Leasehold, queue: str) -> None:
    def enqueue_many() -> None:
        jobs = [client.enqueue(queue, os.getpid()) for _ in range(10)]
        assert [client.get(job).payload for job in jobs] == [os.getpid()] * 10

    enqueue_many()
    children = [multiprocessing.get_context("fork").Process(target=enqueue_many) for _ in range(3)]
    for child in children:
        child.start()
    enqueue_many()
    assert [child.join() or child.exitcode for child in children] == [0, 0, 0]  # type: ignore[func-returns-value]


@pytest.mark.parametrize("is_async", [False, True])
def test_children_repeat_no_key_after_a_fork_in_c_or_on_their_parents_loop(
    client: Leasehold, queue: str, start: StartProgram, is_async: bool
) -> None:
    program = start(f"""
        import asyncio, ctypes, os
        producer = {"AsyncLeasehold" if is_async else "Leasehold"}()
        finish = asyncio.new_event_loop().run_until_complete if {is_async} else lambda job: job
        for _ in range(2):
            if not ctypes.PyDLL(None).fork():
                print(finish(producer.enqueue(QUEUE)).id, flush=True)
                os._exit(0)
            os.wait()
            print(finish(producer.enqueue(QUEUE)).id, flush=True)
    """)
    assert len(set(program.communicate(timeout=PATIENCE)[0].split())) == 4


def test_a_cancelled_call_harms_no_other(client: Leasehold, queue: str, relay: Relay) -> None:
    async def main() -> None:
        producer = AsyncLeasehold(relay.url)
        unsent, sent, patient = (asyncio.create_task(producer.enqueue(queue, name)) for name in "abc")
        asyncio.get_running_loop().call_soon(unsent.cancel)
        await asyncio.to_thread(until, lambda: relay.requests)
        sent.cancel()
        relay.is_open.set()
        assert client.get(await patient).payload == "c"

    asyncio.run(main())
    assert relay.requests == [("/v1/jobs/batch", ["b", "c"])]


def test_an_interrupted_sender_harms_no_other(
    client: Leasehold, queue: str, relay: Relay, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("leasehold._producer.gatherers._LONGEST_HOLD_SECONDS", PATIENCE)
    producer = Leasehold(relay.url)
    gatherer = producer._backend()._gatherer  # type: ignore[attr-defined]

    def join_and_interrupt() -> Any:
        until(lambda: gatherer._last.is_open)
        follower = threads.submit(producer.enqueue, queue, "follower")
        until(lambda: len(gatherer._last.batch.entries) == 2)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
        return follower.result(PATIENCE)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        threads.submit(producer.enqueue, queue, "first")
        until(lambda: relay.requests)
        joined = threads.submit(join_and_interrupt)
        with pytest.raises(KeyboardInterrupt):
            producer.enqueue(queue, "sender")
        relay.is_open.set()
        assert client.get(joined.result()).payload == "follower"
    signal.signal(signal.SIGINT, previous)
    assert [payloads for _, payloads in relay.requests] == [["first"], ["follower"]]


def both_enqueue(url: str | None, queue: str) -> list[Any]:
    producer = AsyncLeasehold(url, retry_seconds=0)
    return [
        Leasehold(url, retry_seconds=0).enqueue(queue, 1),
        *(asyncio.run(producer.enqueue(queue, 1)) for _ in "ab"),
    ]


def test_it_goes_through_a_proxy(
    client: Leasehold, queue: str, relay: Relay, monkeypatch: pytest.MonkeyPatch
) -> None:
    relay.is_open.set()
    monkeypatch.setenv("http_proxy", relay.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert [client.get(job).payload for job in both_enqueue(None, queue)] == [1, 1, 1]
    assert relay.requests == [(os.environ["LEASEHOLD_URL"] + "/v1/jobs/batch", [1])] * 3


def test_it_checks_certificates(
    client: Leasehold, queue: str, relay: Relay, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    subprocess.run(
        [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(
        relay, "get_request", lambda: (tls.wrap_socket(relay.socket.accept()[0], True), ("", 0))
    )
    relay.is_open.set()
    url = relay.url.replace("http", "https") + "/prefix/"
    with pytest.raises(NoAnswer, match=r"CERTIFICATE_VERIFY_FAILED.*did not arrive"):
        both_enqueue(url, queue)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert [client.get(job).payload for job in both_enqueue(url, queue)] == [1, 1, 1]
    assert relay.requests[0][0] == "/prefix/v1/jobs/batch"


def test_waiting_ends_at_its_timeout_and_errors_survive_a_pickle(client: Leasehold, queue: str) -> None:
    with pytest.raises(JobUnfinished, match="still ready"):
        client.result(client.enqueue(queue), timeout=0.05)
    with pytest.raises(Refusal) as raised:
        client.cancel("no-such-job")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.status, copy.code, str(copy)) == (404, "not_found", str(raised.value))


def test_what_cannot_be_sent_is_refused_at_the_call(client: Leasehold, queue: str) -> None:
    class AsyncHandle:
        cursor = None

        async def execute(self) -> None: ...

    with pytest.raises(InvalidPayload, match="set is not JSON"):
        client.enqueue(queue, {1})
    with pytest.raises(TypeError, match="needs the producer AsyncLeasehold"):
        client.enqueue(queue, transaction=AsyncHandle())
    with pytest.raises(TypeError, match="psycopg connection or cursor"):
        client.enqueue(queue, transaction="postgres://")
    with pytest.raises(TypeError, match="psycopg connection or cursor"):
        client.enqueue(queue, transaction=types.SimpleNamespace(cursor=None, fetchval=None))


def test_the_generated_client_takes_plain_values(client: Leasehold, queue: str) -> None:
    job = NewJob(payload=[date(2031, 3, 4), Decimal("1.50")], metadata={"a": "b"})
    answer = enqueue_job.sync(queue, client=connect(timeout=PATIENCE, headers={"X-A": "b"}), body=job)
    assert isinstance(answer, EnqueuedJob)
    stored = client.get(answer.id).to_dict()
    assert (stored["payload"], stored["metadata"]) == (["2031-03-04", "1.50"], {"a": "b"})

    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(httpx.TimeoutException):
        enqueue_job.sync(
            queue, client=connect(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.05), body=job
        )
