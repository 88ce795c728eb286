package leasehold

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"leasehold/api"
)

// Enqueued is the answer for a job that is stored.
type Enqueued struct {
	ID string `json:"id"`
	// Duplicate means that ID is an existing job with the same IdempotencyKey or UniqueKey.
	Duplicate bool `json:"duplicate"`
}

// Enqueue stores a job. It is repeated through an outage, and still stores the job only once.
// The error is a [*Refusal] or a [*NoAnswer], or wraps [ErrInvalidPayload].
func (c *Client) Enqueue(ctx context.Context, job NewJob) (Enqueued, error) {
	answers, err := c.enqueue(ctx, []NewJob{job}, false)
	if len(answers) == 0 {
		return Enqueued{}, err
	}
	return answers[0], err
}

// EnqueueBulk is [Client.Enqueue] for up to 10,000 jobs, of which it stores all or none.
func (c *Client) EnqueueBulk(ctx context.Context, jobs ...NewJob) ([]Enqueued, error) {
	return c.enqueue(ctx, jobs, true)
}

func (c *Client) enqueue(ctx context.Context, jobs []NewJob, isBulk bool) ([]Enqueued, error) {
	wires, err := allToWire(jobs)
	if err != nil {
		return nil, err
	}
	via := ViaHTTP
	if c.queryValue != nil {
		via = ViaTransaction
	}
	return enqueueThrough(ctx, c.config.Middleware, via, wires,
		func(ctx context.Context, jobs []api.ChildJob) ([]Enqueued, error) { return c.store(ctx, jobs, isBulk) })
}

func (c *Client) store(ctx context.Context, jobs []api.ChildJob, isBulk bool) ([]Enqueued, error) {
	// The test queue keeps its jobs in memory, whatever transaction the application has.
	_, isInMemory := c.config.HTTPClient.(interface{ IgnoresTransactions() })
	switch {
	case len(jobs) == 0:
		return nil, nil
	case slices.ContainsFunc(jobs, func(job api.ChildJob) bool { return job.Queue == nil }):
		return nil, verdict{Code: "invalid_request", Detail: "A job or its task needs a Queue."}.err()
	case c.queryValue != nil && !isInMemory:
		return c.queryValue.enqueue(ctx, jobs)
	}
	// A hook may have made several jobs of one.
	return c.post(ctx, jobs, isBulk || len(jobs) > 1)
}

func (c *Client) post(ctx context.Context, jobs []api.ChildJob, isBulk bool) ([]Enqueued, error) {
	call, err := newCall(ctx, jobs, isBulk)
	switch {
	case err != nil:
		return nil, err
	case call.size > requestBytes:
		return nil, tooLargeToSend(call.size)
	case ctx.Err() != nil:
		return nil, &NoAnswer{Err: ctx.Err()}
	case isBulk:
		go c.sender.send([]*enqueueCall{call}, func() {})
	default:
		c.merger.add(call)
	}
	return call.wait()
}

// The service may hang up on a larger body, which would look like an outage.
const requestBytes = 31 << 20

func tooLargeToSend(size int) *Refusal {
	detail := fmt.Sprintf("%d bytes do not fit in a request.", size)
	return &Refusal{Status: http.StatusRequestEntityTooLarge, Code: "too_large", Detail: detail}
}
