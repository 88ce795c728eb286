// Package spans writes the real OpenTelemetry SDK's spans to a file, for the tests to read.
package spans

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"leasehold"
	"leasehold/tracing"
)

// Middleware starts tracing, if there is a path.
func Middleware(path string) []leasehold.Middleware {
	if path == "" {
		return nil
	}
	otel.SetTracerProvider(sdk.NewTracerProvider(sdk.WithSyncer(file(path))))
	otel.SetTextMapPropagator(propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{}))
	return []leasehold.Middleware{tracing.Middleware()}
}

type file string

func (file) Shutdown(context.Context) error { return nil }

func (path file) ExportSpans(_ context.Context, spans []sdk.ReadOnlySpan) error {
	out, err := os.OpenFile(string(path), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer out.Close()
	for _, span := range spans {
		if err := json.NewEncoder(out).Encode(line(span)); err != nil {
			return err
		}
	}
	return nil
}

func line(span sdk.ReadOnlySpan) map[string]any {
	var parent any
	if span.Parent().IsValid() {
		parent = span.Parent().SpanID()
	}
	links, attributes := []any{}, map[string]any{}
	for _, link := range span.Links() {
		links = append(links, link.SpanContext.SpanID())
	}
	for _, attribute := range span.Attributes() {
		attributes[string(attribute.Key)] = attribute.Value.AsInterface()
	}
	return map[string]any{
		"name":       span.Name(),
		"kind":       strings.ToUpper(span.SpanKind().String()),
		"traceId":    span.SpanContext().TraceID(),
		"spanId":     span.SpanContext().SpanID(),
		"parentId":   parent,
		"links":      links,
		"attributes": attributes,
		"isError":    span.Status().Code == codes.Error,
	}
}
