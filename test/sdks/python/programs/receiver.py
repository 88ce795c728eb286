"""The receiver under test:  receiver.py wsgi|asgi SETTINGS"""

import json
import socket
import sys
from typing import Any
from wsgiref.simple_server import make_server

from durable import batch, batch_async
from handlers import register
from spans import trace_into

from leasehold import Worker
from leasehold.push import Receiver

is_async, settings = sys.argv[1] == "asgi", json.loads(sys.argv[2])
worker = Worker(middleware=trace_into(settings.get("spansFile")))
register(worker, is_async)
decorate: Any = worker.batch_handler("batch", max_jobs=4, linger_seconds=30)
decorate(batch_async if is_async else batch)
receiver = Receiver(worker, secret=settings["secrets"])

if is_async:
    import uvicorn

    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(receiver.asgi, lifespan="on", log_level="warning")).run([listener])
else:
    server = make_server("127.0.0.1", 0, receiver.wsgi)
    print(server.server_port, flush=True)
    server.serve_forever()
