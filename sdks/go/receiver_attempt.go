package leasehold

import (
	"context"
	"time"

	"leasehold/push"
)

const noLease = "no_lease"

// runPushed runs the handler of a job that has no lease here. It is told to stop once the service no longer waits.
func (r *Running) runPushed(request context.Context, delivery push.Delivery) (e ending, wasStopped bool) {
	a := &attempt{Running: r, job: delivery.Job, notes: &notes{log: r.log, jobID: delivery.Job.ID}}
	a.notes.attempt, a.pushed = a, make(chan ending, 1)
	a.ctx, a.cancel = context.WithCancelCause(context.WithoutCancel(request))
	defer a.cancel(nil)
	defer a.notes.close()

	stop := func() { a.cancel(ErrLeaseLost) }
	defer context.AfterFunc(request, stop)()
	if timeoutAt := a.job.TimeoutAt; timeoutAt != nil {
		// Both times are the service's, since this host's clock may be minutes off.
		defer time.AfterFunc(timeoutAt.Sub(delivery.SentAt), stop).Stop()
	}
	// A goroutine of its own, so that a handler which ends it is still answered for.
	go func() {
		e := ending{fault: goexited}
		defer func() { a.end(e) }()
		e = a.handle()
	}()
	e = <-a.pushed
	return e, a.ctx.Err() != nil
}

// requireLease fails a pushed job for good, since each delivery would end the same way. The attempt may be nil.
func (a *attempt) requireLease(wanted string) error {
	if a == nil || a.pushed == nil {
		return nil
	}
	return forGood(noLease, "A pushed job has no lease, so it can have no %s. Run this task in a worker.", wanted)
}
