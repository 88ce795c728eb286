package tracing

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/trace"

	"leasehold"
	"leasehold/leaseholdtest"
)

func TestBaggageIsLeftOutBeforeTheTrace(t *testing.T) {
	members, err := baggage.Parse("note=" + strings.Repeat("x", 500))
	if err != nil {
		t.Fatal(err)
	}
	caller := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{1}})
	ctx := baggage.ContextWithBaggage(trace.ContextWithSpanContext(t.Context(), caller), members)

	for size, want := range map[int]string{1: "baggage own traceparent", 3900: "own traceparent", 4080: "own"} {
		queue := leaseholdtest.NewQueue(t, Middleware())
		options := leasehold.Options{Metadata: map[string]string{"own": strings.Repeat("x", size)}}
		if _, err := queue.Client.Enqueue(ctx, leasehold.NewJob{Queue: "q", Options: options}); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slices.Sorted(maps.Keys(queue.Enqueued()[0].Metadata)), " "); got != want {
			t.Errorf("beside %d bytes got %q, want %q", size, got, want)
		}
	}
}
