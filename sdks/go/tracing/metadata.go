package tracing

import (
	"encoding/json"
	"maps"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
)

// metadataBytes is the service's limit.
const metadataBytes = 4096

var w3c = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})

// currentPropagator passes over OpenTelemetry's default, which carries nothing and would cut every trace in two.
func (t *tracer) currentPropagator() propagation.TextMapPropagator {
	if t.propagator != nil {
		return t.propagator
	}
	if global := otel.GetTextMapPropagator(); len(global.Fields()) > 0 {
		return global
	}
	return w3c
}

// withContext adds as much of the trace's context as fits, so that tracing never gets a job refused.
func withContext(metadata map[string]string, carrier propagation.MapCarrier) map[string]string {
	if _, isTraced := metadata["traceparent"]; isTraced {
		return metadata
	}
	added := maps.Clone(carrier)
	for _, dispensable := range []string{"baggage", "tracestate", ""} {
		merged := maps.Clone(added)
		maps.Copy(merged, metadata)
		if text, _ := json.Marshal(merged); len(text) <= metadataBytes {
			return merged
		}
		delete(added, dispensable)
	}
	return metadata
}
