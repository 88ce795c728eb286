package leasehold

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"time"
)

// windDown is how long a handler gets to return at shutdown, before its job is released without it.
const windDown = 5 * time.Second

type outcome struct {
	result json.RawMessage
	err    error
}

// attempt runs one claimed job: its handler, its heartbeats and its report. The end of ctx stops all calls
// to the service; the end of grace tells the handler to stop.
func (s *service) attempt(ctx, grace context.Context, job *Job, handler Handler, freeSlot func()) {
	handling, stop := context.WithCancelCause(grace)
	defer stop(nil)
	returned := make(chan outcome, 1)
	go handle(handling, job, handler, returned)

	leased, endLease := context.WithCancelCause(ctx)
	go s.keepLease(leased, job, func(cause error) {
		if cause == ErrLeaseLost {
			endLease(cause)
		}
		stop(cause)
	})

	var out outcome
	select {
	case out = <-returned:
	case <-grace.Done():
		select {
		case out = <-returned:
		case <-time.After(windDown):
			out.err = ErrShutdown
		}
	}
	endLease(nil)
	freeSlot()
	if context.Cause(leased) == ErrLeaseLost {
		return
	}
	if err := s.report(ctx, job, out, handling.Err() != nil); err != nil {
		s.log.Warn("the job could not be reported", "job", job.ID, "error", err)
	}
}

func handle(ctx context.Context, job *Job, handler Handler, returned chan<- outcome) {
	out := outcome{err: &Failure{Err: fmt.Errorf("the handler ended its goroutine")}}
	defer func() {
		if value := recover(); value != nil {
			out.err = &Failure{Err: fmt.Errorf("panic: %v", value), Code: "panic", stack: string(debug.Stack())}
		}
		returned <- out
	}()
	result, err := handler(ctx, job)
	if err != nil {
		out.err = err
	} else if out.result, out.err = json.Marshal(result); out.err != nil {
		out.err = refusedResult(&Refusal{"invalid_request", "It cannot be sent as JSON: " + out.err.Error()})
	}
}

func (s *service) keepLease(ctx context.Context, job *Job, stop func(cause error)) {
	interval := seconds(job.LeaseSeconds) / 3
	due := time.Now().Add(interval)
	for sleep(ctx, min(time.Until(due), time.Second)) {
		item, hasNews := job.nextHeartbeat()
		if !hasNews && time.Now().Before(due) {
			continue
		}
		due = time.Now().Add(interval)
		answer, err := s.heartbeat.do(ctx, item)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			if answer.CancelRequested {
				stop(ErrCancelled)
			}
			continue
		}
		s.log.Warn("a heartbeat was refused", "job", job.ID, "error", err)
		if requestAtFault(err) == nil {
			stop(ErrLeaseLost)
		} else if hasNews {
			due = time.Now()
		}
	}
}
