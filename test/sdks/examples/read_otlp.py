"""Prints the spans of the OTLP requests whose bodies are in these files, as JSON."""

import json
import sys
from pathlib import Path

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def text_of(attributes, key):
    return next((each.value.string_value for each in attributes if each.key == key), None)


spans = [
    {
        "name": span.name,
        "service": text_of(source.resource.attributes, "service.name"),
        "error": text_of(span.attributes, "error.type"),
        "traceId": span.trace_id.hex(),
        "spanId": span.span_id.hex(),
        "parentId": span.parent_span_id.hex(),
        "start": span.start_time_unix_nano,
    }
    for path in sys.argv[1:]
    for source in ExportTraceServiceRequest.FromString(Path(path).read_bytes()).resource_spans
    for scope in source.scope_spans
    for span in scope.spans
]
print(json.dumps(spans))
