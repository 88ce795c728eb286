from opentelemetry import trace
from tasks import SEND_RECEIPT, Order
from telemetry import export_spans

from leasehold import Job, Worker
from leasehold.tracing import tracing

export_spans("mailer")
tracer = trace.get_tracer("mailer")
worker = Worker(concurrency=10, middleware=[tracing()])


@worker.handler(SEND_RECEIPT)
def send_receipt(job: Job[Order]) -> str:
    order = job.payload
    with tracer.start_as_current_span("write receipt"):
        return f"{order.email} paid {order.total:.2f} on {order.placed_at:%Y-%m-%d}"


worker.run()
