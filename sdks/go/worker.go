package leasehold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"leasehold/api"
)

// lastReports bounds the wait for the service at the end of a shutdown.
const lastReports = 5 * time.Second

// A Worker claims jobs and runs the handler for each one's type. Queues and a handler are required.
type Worker struct {
	// Queues are in order of preference.
	Queues []string
	// Handlers are chosen by the job's type. The one under "" takes all other jobs.
	Handlers map[string]Handler
	// Client defaults to NewClient("", "").
	Client *api.ClientWithResponses
	// Concurrency is how many handlers run at once. The default is 1.
	Concurrency int
	// Lease defaults to the queue's.
	Lease time.Duration
	// PollInterval, if set, is slept after a short answer, in place of long polls.
	PollInterval time.Duration
	// Cooldown is the least time from the start of one claim to the start of the next.
	Cooldown time.Duration
	// Grace is how long running jobs get to finish at shutdown. The default is 20 s; below zero means none.
	Grace time.Duration
	// ID is the name that operators see. The default is the host's name and the process id.
	ID string
	// Logger defaults to slog.Default().
	Logger *slog.Logger
}

// Run works until ctx ends, then stops gracefully and returns nil. If the service refuses a claim, it stops
// in the same way and returns the [Refusal]. Handlers' contexts carry the values of ctx.
func (w Worker) Run(ctx context.Context) error {
	if err := w.applyDefaults(); err != nil {
		return err
	}
	calls, endCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer endCalls()
	grace, endGrace := context.WithCancelCause(calls)
	defer endGrace(ErrShutdown)

	s := newService(calls, w.Client.ClientInterface, w.Logger)
	var attempts sync.WaitGroup
	err := w.fetch(ctx, s, func(job *Job, freeSlot func()) {
		handler := w.handlerFor(job)
		if ctx.Err() != nil {
			handler = handBack
		}
		attempts.Go(func() { s.attempt(calls, grace, job, handler, freeSlot) })
	})

	defer time.AfterFunc(w.Grace, func() { endGrace(ErrShutdown) }).Stop()
	defer time.AfterFunc(max(w.Grace, 0)+windDown+lastReports, endCalls).Stop()
	attempts.Wait()
	return err
}

func (w *Worker) applyDefaults() (err error) {
	switch {
	case len(w.Queues) == 0:
		return errors.New("leasehold: the worker has no Queues")
	case len(w.Handlers) == 0:
		return errors.New("leasehold: the worker has no Handlers")
	case w.Concurrency < 0:
		return fmt.Errorf("leasehold: Concurrency must be at least 1, not %d", w.Concurrency)
	}
	host, _ := os.Hostname()
	w.ID = cmp.Or(w.ID, fmt.Sprintf("%s:%d", host, os.Getpid()))
	w.Concurrency = cmp.Or(w.Concurrency, 1)
	w.Grace = cmp.Or(w.Grace, 20*time.Second)
	w.Logger = cmp.Or(w.Logger, slog.Default())
	if w.Client == nil {
		w.Client, err = NewClient("", "")
	}
	return err
}

func (w *Worker) handlerFor(job *Job) Handler {
	var jobType string
	if job.Type != nil {
		jobType = *job.Type
	}
	for _, name := range []string{jobType, ""} {
		if handler := w.Handlers[name]; handler != nil {
			return handler
		}
	}
	return func(context.Context, *Job) (any, error) {
		return nil, &Failure{Err: fmt.Errorf("this worker has no handler for the type %q", jobType), Code: "unknown_type"}
	}
}

func handBack(context.Context, *Job) (any, error) { return nil, &Release{} }
