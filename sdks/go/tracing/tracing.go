// Package tracing follows jobs with OpenTelemetry: one trace leads from the request that enqueued a job through
// its retries and its children. No other package of the SDK links OpenTelemetry.
package tracing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"leasehold"
)

// An Option changes one of the middleware's defaults.
type Option func(*tracer)

// WithTracerProvider takes the place of the global provider.
func WithTracerProvider(provider trace.TracerProvider) Option {
	return func(t *tracer) { t.provider = provider }
}

// WithPropagator takes the place of the global propagator. While none is set, the middleware uses W3C trace
// context and baggage.
func WithPropagator(propagator propagation.TextMapPropagator) Option {
	return func(t *tracer) { t.propagator = propagator }
}

// Middleware makes a span of each enqueue and each attempt. Give it to both the client and the worker, unless the
// worker has that client as its Producer.
func Middleware(options ...Option) leasehold.Middleware {
	t := &tracer{}
	for _, option := range options {
		option(t)
	}
	return leasehold.Middleware{Enqueue: t.enqueue, Handle: t.handle}
}

type tracer struct {
	provider   trace.TracerProvider
	propagator propagation.TextMapPropagator
}

func (t *tracer) enqueue(
	ctx context.Context, call leasehold.EnqueueCall, next leasehold.Enqueuer,
) ([]leasehold.Enqueued, error) {
	if len(call.Jobs) == 0 {
		return next(ctx, call)
	}
	operation, queue := "send", call.Jobs[0].Queue
	if call.Via == leasehold.ViaChild {
		operation = "create"
	}
	if slices.ContainsFunc(call.Jobs, func(job leasehold.NewJob) bool { return job.Queue != queue }) {
		queue = ""
	}
	var attributes []attribute.KeyValue
	if len(call.Jobs) > 1 {
		attributes = append(attributes, attribute.Int("messaging.batch.message_count", len(call.Jobs)))
	} else if jobType := call.Jobs[0].Type; jobType != "" {
		attributes = append(attributes, attribute.String("leasehold.job.type", jobType))
	}
	kind := trace.WithSpanKind(trace.SpanKindProducer)
	ctx, span := t.start(ctx, operation, queue, kind, trace.WithAttributes(attributes...))
	defer span.End()

	carrier := propagation.MapCarrier{}
	t.currentPropagator().Inject(ctx, carrier)
	for index, job := range call.Jobs {
		call.Jobs[index].Metadata = withContext(job.Metadata, carrier)
	}
	answers, err := next(ctx, call)
	if err != nil {
		markFailed(span, err)
	} else if len(answers) == 1 {
		span.SetAttributes(attribute.String("messaging.message.id", answers[0].ID))
	}
	return answers, err
}

func (t *tracer) handle(ctx context.Context, job *leasehold.Job, next leasehold.Handler) (result any, err error) {
	// A span that the worker itself runs in is not the job's parent.
	ctx = trace.ContextWithSpanContext(ctx, trace.SpanContext{})
	if job.Metadata != nil {
		ctx = t.currentPropagator().Extract(ctx, propagation.MapCarrier(*job.Metadata))
	}
	options := []trace.SpanStartOption{
		trace.WithSpanKind(trace.SpanKindConsumer),
		trace.WithAttributes(attribute.String("messaging.message.id", job.ID)),
		trace.WithAttributes(attribute.Int("leasehold.job.attempt", job.Attempt)),
	}
	if job.Type != nil {
		options = append(options, trace.WithAttributes(attribute.String("leasehold.job.type", *job.Type)))
	}
	if creator := trace.SpanContextFromContext(ctx); creator.IsValid() {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: creator}))
	}
	ctx, span := t.start(ctx, "process", job.Queue, options...)
	defer span.End()

	// This stands if the handler calls runtime.Goexit.
	err = errors.New("the handler ended its goroutine")
	defer func() {
		_, isRelease := errors.AsType[*leasehold.Release](err)
		cause := context.Cause(ctx)
		isToldToStop := cause == leasehold.ErrShutdown || cause == leasehold.ErrCancelled
		if err != nil && !isRelease && !isToldToStop {
			markFailed(span, err)
		}
	}()
	return next(ctx, job)
}

func (t *tracer) start(
	ctx context.Context, operation, queue string, options ...trace.SpanStartOption,
) (context.Context, trace.Span) {
	name, attributes := operation, []attribute.KeyValue{
		attribute.String("messaging.system", "leasehold"),
		attribute.String("messaging.operation.name", operation),
		attribute.String("messaging.operation.type", operation),
	}
	if queue != "" {
		name += " " + queue
		attributes = append(attributes, attribute.String("messaging.destination.name", queue))
	}
	provider := t.provider
	if provider == nil {
		provider = otel.GetTracerProvider()
	}
	return provider.Tracer("leasehold").Start(ctx, name, append(options, trace.WithAttributes(attributes...))...)
}

func markFailed(span trace.Span, err error) {
	kind := fmt.Sprintf("%T", err)
	if failure, _ := errors.AsType[*leasehold.Failure](err); failure != nil && failure.Code != "" {
		kind = failure.Code
	} else if refusal, _ := errors.AsType[*leasehold.Refusal](err); refusal != nil {
		kind = refusal.Code
	}
	// An exporter drops a whole batch of spans for one string that is not UTF-8.
	span.SetAttributes(attribute.String("error.type", strings.ToValidUTF8(kind, "?")))
	span.SetStatus(codes.Error, strings.ToValidUTF8(err.Error(), "?"))
}
