// The producer under test. It reads one order from standard input, and prints its answer.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"go.opentelemetry.io/otel"

	"leasehold"
	"programs/jobs"
	"programs/spans"
)

type order struct {
	Do, SpansFile, Note, DatabaseURL, Handle string
	RetrySeconds                             float64
	Wait, Commit                             bool
	Jobs                                     []leasehold.NewJob
	Options                                  leasehold.NewJob
	Calls                                    []json.RawMessage
}

type object = map[string]any

func main() {
	var o order
	check(json.NewDecoder(os.Stdin).Decode(&o))
	client, err := leasehold.New(leasehold.Config{
		RetryFor:   time.Duration(o.RetrySeconds * float64(time.Second)),
		Middleware: spans.Middleware(o.SpansFile),
	})
	check(err)
	ctx, span := otel.Tracer("programs").Start(context.Background(), "request")
	defer span.End()

	actions := map[string]func(context.Context, *leasehold.Client) any{
		"enqueue": o.enqueue, "bulk": o.bulk, "invoice": o.invoice, "transaction": o.transaction, "drain": o.drain,
	}
	check(json.NewEncoder(os.Stdout).Encode(actions[o.Do](ctx, client)))
}

func (o order) enqueue(ctx context.Context, client *leasehold.Client) any {
	answers := make([]any, len(o.Jobs))
	var calls sync.WaitGroup
	for index, job := range o.Jobs {
		calls.Go(func() { answers[index] = answer(client.Enqueue(ctx, job)) })
	}
	calls.Wait()
	return answers
}

func (o order) bulk(ctx context.Context, client *leasehold.Client) any {
	return answer(client.EnqueueBulk(ctx, o.Jobs...))
}

func (o order) invoice(ctx context.Context, client *leasehold.Client) any {
	job, err := jobs.Bill.Enqueue(ctx, client, jobs.Invoice{
		ID:     uuid.MustParse("0b9c6f0e-7d1a-4c55-9b1e-3f2a8d4e6c70"),
		At:     time.Date(2031, 3, 4, 5, 6, 7, 89_000_000, time.UTC),
		Amount: decimal.RequireFromString("19.90"),
		Lines:  []jobs.Line{{SKU: "a", Count: 2}, {SKU: "ü", Count: 3}},
		Note:   o.Note,
	}, o.Options.Options)
	if err != nil || !o.Wait {
		return answer(job, err)
	}
	receipt, err := jobs.Bill.Result(ctx, client, job.ID)
	result := object{"id": receipt.ID, "dueMs": receipt.Due.UnixMilli(), "amount": receipt.Amount, "count": receipt.Count}
	return answer(object{"id": job.ID, "duplicate": job.Duplicate, "result": result}, err)
}

func answer(value any, err error) any {
	if err == nil {
		return value
	}
	details := object{"message": err.Error()}
	if refusal, ok := errors.AsType[*leasehold.Refusal](err); ok {
		details["status"], details["code"], details["message"] = refusal.Status, refusal.Code, refusal.Detail
	} else if silence, ok := errors.AsType[*leasehold.NoAnswer](err); ok {
		details["code"], details["mayHaveArrived"] = "no_answer", silence.MayHaveArrived
	} else if _, ok := errors.AsType[*leasehold.JobFailed](err); ok {
		details["code"] = "job_failed"
	} else if errors.Is(err, leasehold.ErrInvalidPayload) {
		details["code"] = "invalid_payload"
	}
	return object{"error": details}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
