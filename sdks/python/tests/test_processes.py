import socket
import subprocess

import pytest
from support import PATIENCE, Gate, StartProgram, outlive_lease, until

from leasehold import Leasehold

WORKER = """
    import ctypes, os, signal, socket, subprocess, sys
    worker = Worker(QUEUE, processes=True, concurrency=2, lease_seconds=2, stuck_seconds=0.2)

    def hold_gil(job):
        with socket.create_connection(("127.0.0.1", job.payload)) as gate:
            ctypes.PyDLL(None).read(gate.fileno(), ctypes.create_string_buffer(1), 1)

    def start_family(job):
        wait = f"import socket; socket.create_connection(('127.0.0.1', {job.payload})).recv(1)"
        subprocess.Popen([sys.executable, "-Sc", wait], start_new_session=job.type == "deaf")
        subprocess.run(["sh", "-c", '"$0" -Sc "$1" &', sys.executable, wait])

    @worker.handler("deaf")
    def deaf(job):
        start_family(job)
        hold_gil(job)

    @worker.handler("heedful")
    def heedful(job):
        start_family(job)
        with socket.create_connection(("127.0.0.1", job.payload)):
            job.stopped.wait()
            job.raise_if_stopped()

    @worker.handler("crash")
    def crash(job):
        if not job.checkpoint:
            job.save_checkpoint("saved")
            os._exit(1)
        return job.checkpoint

    worker.handler("divide")(lambda job: 1 / 0)
    worker.handler("gil")(hold_gil)
    worker.handler("pid")(lambda job: os.getpid())
    worker.handler("kill parent")(lambda job: (os.kill(os.getppid(), signal.SIGKILL), signal.pause()))
    worker.run()
"""


@pytest.fixture
def worker(start: StartProgram) -> subprocess.Popen[str]:
    return start(WORKER)


def have_all_ended(family: list[socket.socket]) -> bool:
    return [member.recv(1) for member in family] == [b""] * len(family)


@pytest.mark.usefixtures("worker")
class TestAHandlerInAProcess:
    def test_keeps_its_lease_while_it_holds_the_gil(self, client: Leasehold, queue: str, gate: Gate) -> None:
        job = client.enqueue(queue, gate.port, type="gil")
        with gate.arrival():
            outlive_lease(client, job)
        assert client.wait(job).attempt == 1

    @pytest.mark.parametrize("kind", ["deaf", "heedful"])
    def test_is_killed_by_a_cancel_with_all_it_started(
        self, client: Leasehold, queue: str, gate: Gate, kind: str
    ) -> None:
        job = client.enqueue(queue, gate.port, type=kind)
        family = [gate.arrival() for _ in range(3)]
        client.cancel(job)
        assert have_all_ended(family)
        until(lambda: client.get(job).state == "cancelled")

    def test_does_not_outlive_its_worker(
        self, client: Leasehold, queue: str, gate: Gate, worker: subprocess.Popen[str]
    ) -> None:
        client.enqueue(queue, gate.port, type="deaf")
        family = [gate.arrival() for _ in range(3)]
        worker.kill()
        assert have_all_ended(family)
        # The pipes close once the last process that has them is gone.
        worker.communicate(timeout=PATIENCE)

    def test_leaves_its_checkpoint_when_it_crashes(self, client: Leasehold, queue: str) -> None:
        assert client.result(client.enqueue(queue, type="crash", retry={"base_seconds": 0})) == "saved"

    def test_is_replaced_only_when_it_has_to_be(self, client: Leasehold, queue: str) -> None:
        first, second = (client.result(client.enqueue(queue, type="pid")) for _ in range(2))
        killer = client.wait(client.enqueue(queue, type="kill parent", max_attempts=1))
        assert killer.errors[0].code == "process_died"
        assert first == second != client.result(client.enqueue(queue, type="pid", max_attempts=1))

    def test_is_replaced_after_an_unexpected_error(self, client: Leasehold, queue: str) -> None:
        first = client.result(client.enqueue(queue, type="pid"))
        client.wait(client.enqueue(queue, type="divide", max_attempts=1))
        assert client.result(client.enqueue(queue, type="pid")) != first


def test_a_process_exports_its_last_spans(client: Leasehold, queue: str, start: StartProgram) -> None:
    worker = start("""
        from opentelemetry.sdk.trace import TracerProvider, export
        from leasehold.tracing import tracing
        provider = TracerProvider()
        exporter = export.ConsoleSpanExporter()
        provider.add_span_processor(export.BatchSpanProcessor(exporter, schedule_delay_millis=1e7))
        worker = Worker(QUEUE, processes=True, middleware=[tracing(tracer_provider=provider)])

        @worker.handler()
        async def echo(job):
            return job.payload

        worker.run()
    """)
    assert client.result(client.enqueue(queue, 1), timeout=PATIENCE) == 1
    worker.terminate()
    assert f"process {queue}" in worker.communicate(timeout=PATIENCE)[0]
