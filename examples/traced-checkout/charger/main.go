// Charges orders, and has the receipt sent by the Python worker.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"

	"leasehold"
	"leasehold/tracing"
)

type Order struct {
	ID       uuid.UUID       `json:"id"`
	Email    string          `json:"email"`
	Total    decimal.Decimal `json:"total"`
	PlacedAt time.Time       `json:"placed_at"`
}

var (
	Charge      = leasehold.Task[Order, struct{}]{Name: "charge", Queue: "payments"}
	SendReceipt = leasehold.Task[Order, string]{Name: "send-receipt", Queue: "emails"}
)

func charge(ctx context.Context, job *leasehold.Job, order Order) (struct{}, error) {
	_, span := otel.Tracer("charger").Start(ctx, "call bank")
	defer span.End()
	// This bank is always busy at first, so that the trace has a retry to show.
	if job.Attempt == 1 {
		return struct{}{}, &leasehold.Failure{Err: errors.New("the bank is busy"), Code: "bank_busy"}
	}
	job.AddChildren(SendReceipt.Job(order))
	return struct{}{}, nil
}

func run(ctx context.Context) error {
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return err
	}
	service := resource.NewSchemaless(attribute.String("service.name", "charger"))
	provider := trace.NewTracerProvider(trace.WithBatcher(exporter), trace.WithResource(service))
	otel.SetTracerProvider(provider)

	worker := leasehold.Worker{
		Tasks:       []leasehold.TaskHandler{Charge.Handle(charge)},
		Concurrency: 10,
		Middleware:  []leasehold.Middleware{tracing.Middleware()},
	}
	return errors.Join(worker.Run(ctx), provider.Shutdown(context.Background()))
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx); err != nil {
		log.Fatal(err)
	}
}
