import contextlib
import json
from collections.abc import Sequence
from typing import Any

from leasehold import Middleware

_tracers: list[Any] = []


def trace_into(path: str | None) -> list[Middleware]:
    """Sets up OpenTelemetry to append each span to the file, and gives the middleware."""
    if not path:
        return []
    from opentelemetry import trace
    from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExporter, SpanExportResult

    from leasehold.tracing import tracing

    class Lines(SpanExporter):
        def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
            with open(str(path), "a") as file:
                file.writelines(json.dumps(_described(span)) + "\n" for span in spans)
            return SpanExportResult.SUCCESS

    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(Lines()))
    trace.set_tracer_provider(provider)
    _tracers.append(trace.get_tracer("program"))
    return [tracing()]


def span(name: str) -> Any:
    return _tracers[0].start_as_current_span(name) if _tracers else contextlib.nullcontext()


def _described(span: Any) -> dict[str, Any]:
    return {
        "name": span.name,
        "kind": span.kind.name,
        "traceId": f"{span.context.trace_id:032x}",
        "spanId": f"{span.context.span_id:016x}",
        "parentId": span.parent and f"{span.parent.span_id:016x}",
        "links": [f"{link.context.span_id:016x}" for link in span.links],
        "attributes": dict(span.attributes),
        "isError": not span.status.is_ok,
    }
