package leasehold

import (
	"cmp"
	"context"
	"time"

	"leasehold/internal/inspect"
)

// BatchOptions say when a batch handler is called.
type BatchOptions struct {
	// MaxJobs is the most jobs in a call. The default is 100.
	MaxJobs int
	// Linger is how long after its enqueue a job waits for others. The default is 50 ms. If it is given and the
	// worker has no other handler, jobs gather in the service, unleased.
	Linger time.Duration
}

// A BatchJob is one of the jobs in a batch handler's call.
type BatchJob[Payload any] struct {
	*Job
	Payload Payload
	// Context is this job's own, which ends as a [Handler]'s does.
	Context context.Context
}

// A BatchOutcome is what a [Handler] would return for one job.
type BatchOutcome[Result any] struct {
	Result Result
	Err    error
}

// HandleBatch joins the task to a handler that does many jobs in one call, and gives an outcome for each, in order.
// Its error or panic is every job's. Its context ends once those of all its jobs have. It cannot make steps.
func (t Task[Payload, Result]) HandleBatch(
	handler func(ctx context.Context, jobs []BatchJob[Payload]) ([]BatchOutcome[Result], error),
	options ...BatchOptions,
) TaskHandler {
	if handler == nil {
		return TaskHandler{Name: t.Name, Queue: t.Queue}
	}
	batch := &batchHandler{BatchOptions: BatchOptions{MaxJobs: 100}}
	for _, given := range options {
		batch.MaxJobs, batch.Linger = cmp.Or(given.MaxJobs, batch.MaxJobs), cmp.Or(given.Linger, batch.Linger)
	}
	batch.call = func(ctx context.Context, members []*member) error {
		jobs := make([]BatchJob[Payload], len(members))
		for index, m := range members {
			jobs[index] = m.job.(BatchJob[Payload])
		}
		outcomes, err := handler(ctx, jobs)
		if !inspect.IsNil(err) {
			return err
		} else if len(outcomes) != len(members) {
			return forGood("invalid_result", "the batch handler gave %d outcomes for %d jobs, and must give one for each", len(outcomes), len(members))
		}
		for index, m := range members {
			m.result, m.err = typedResult[Result]{outcomes[index].Result}, outcomes[index].Err
		}
		return nil
	}
	return TaskHandler{Name: t.Name, Queue: t.Queue, batch: batch, handler: func(ctx context.Context, job *Job) (any, error) {
		payload, err := payloadOf[Payload](job)
		if err != nil {
			return nil, err
		}
		a := job.notesOr(nil).attempt
		m := &member{attempt: a, ctx: ctx, job: BatchJob[Payload]{job, payload, ctx}, done: make(chan struct{})}
		if a.pushed == nil {
			return a.gatherers[t.Name].join(m)
		}
		// A pushed job is a batch by itself.
		batch.run(context.WithoutCancel(ctx), []*member{m})
		return m.result, m.err
	}}
}

// MaxJobs is the most jobs that the handler gets in one call, which is 1 unless it is a batch handler.
func (h TaskHandler) MaxJobs() int {
	if h.batch == nil {
		return 1
	}
	return h.batch.MaxJobs
}

// A batchHandler is one without its types.
type batchHandler struct {
	BatchOptions
	// call gives each member its outcome, unless it fails.
	call func(context.Context, []*member) error
}

// A member is an attempt that waits in its slot for the outcome of a batch.
type member struct {
	attempt *attempt
	ctx     context.Context
	job     any

	done   chan struct{}
	result any
	err    error
}

// run calls the handler, and answers the members however that ends.
func (h *batchHandler) run(values context.Context, members []*member) {
	ctx, cancel := context.WithCancelCause(values)
	defer cancel(nil)
	go func() {
		for _, m := range members {
			select {
			case <-m.ctx.Done():
			case <-ctx.Done():
				return
			}
		}
		cancel(context.Cause(members[len(members)-1].ctx))
	}()

	// This stands if the handler calls runtime.Goexit.
	err := goexited.err
	defer func() {
		for _, m := range members {
			if err != nil {
				m.err = err
			}
			close(m.done)
		}
	}()
	err = contain(func() error { return h.call(ctx, members) })
}
