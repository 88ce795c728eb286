package leasehold

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"leasehold/api"
)

// An attempt is one claimed job, from its claim to its report.
type attempt struct {
	*Running
	// job is the worker's own copy, since the handler may change the one that it gets.
	job   api.ClaimedJob
	notes *notes
	lease *lease
	// pushed is nil unless the job came to a Receiver. It then takes the ending, and there is no lease.
	pushed chan ending

	ctx      context.Context
	cancel   context.CancelCauseFunc
	stopOnce sync.Once
	isLost   atomic.Bool
	isEnded  atomic.Bool
	// isSurplus means that it was claimed ahead in vain. The program never saw it, so it hears of no outcome.
	isSurplus bool
	// isInBatch means that it has reached its batch handler.
	isInBatch atomic.Bool
	// journal is nil until the handler's first step.
	journal atomic.Pointer[journal]
	// jobLog is nil until the handler asks for its logger.
	jobLog atomic.Pointer[jobLog]
}

func newAttempt(r *Running, job api.ClaimedJob) *attempt {
	a := &attempt{Running: r, job: job, notes: &notes{log: r.log, jobID: job.ID}}
	a.notes.attempt = a
	a.ctx, a.cancel = context.WithCancelCause(r.values)
	a.lease = newLease(a)
	return a
}

// perform runs the handler, and ends the attempt however that goes.
func (a *attempt) perform() {
	growStack(0)
	e := ending{fault: goexited}
	defer func() {
		if wasStuck := a.end(e); wasStuck {
			a.log.warn("a stuck handler has ended at last", "job", a.job.ID)
		}
	}()
	// The job may have been cancelled or lost, or have expired, while it waited for its slot.
	if a.ctx.Err() != nil || a.job.ExpiresAt != nil && !a.lease.now().Before(*a.job.ExpiresAt) {
		e = ending{isUnstarted: true}
		return
	}
	e = a.handle()
	// The lease is still renewed meanwhile. A shutdown has no time left for this.
	if l := a.jobLog.Load(); l != nil && context.Cause(a.ctx) != ErrShutdown {
		l.pause()
	}
}

// growStack has a new goroutine's stack copied once while it is empty, and not several times in the depths of
// encoding/json. That was a fifth of the work for a short job.
//
//go:noinline
func growStack(index int) byte {
	var room [4 << 10]byte
	return room[index]
}

// stop tells the handler to stop, and watches that it does.
func (a *attempt) stop(cause error) {
	a.cancel(cause)
	a.stopOnce.Do(func() {
		time.AfterFunc(a.settings.StuckAfter, func() {
			if a.slots.markStuck(a) {
				a.startWaiting()
				a.log.warn("the handler is stuck: it was told to stop, and runs on", "job", a.job.ID, "cause", cause)
			}
		})
	})
}

// withinLimit runs work that is the worker's, but calls methods of the handler's values. If one of those never
// returns, the attempt fails without it. The handler itself has returned, so its slot is free.
func (a *attempt) withinLimit(complaint string, work func()) {
	limit := time.AfterFunc(max(a.settings.StuckAfter, time.Second), func() {
		a.end(ending{fault: accident(errors.New(complaint), "stuck")})
	})
	defer limit.Stop()
	work()
}

// end frees the slot and has the attempt reported. Only the first ending counts.
func (a *attempt) end(e ending) (wasStuck bool) {
	if a.isEnded.Swap(true) {
		return false
	} else if a.pushed != nil {
		a.pushed <- e
		return false
	}
	a.lease.drop()
	a.notes.close()
	// The first call is lined up before the slot is freed, so that the claim for that slot can carry it.
	finish := a.report(e)
	a.cancel(nil)
	wasStuck = a.slots.vacate(a)
	a.startWaiting()

	go func() {
		defer a.slots.reported()
		outcome := finish()
		if a.settings.OnOutcome == nil || a.isSurplus {
			return
		}
		outcome.Progress, outcome.Checkpoint = a.notes.latest()
		if err := contain(func() error { a.settings.OnOutcome(a.job, outcome); return nil }); err != nil {
			a.log.warn("OnOutcome panicked", "job", a.job.ID, "error", describe(err).message)
		}
	}()
	return wasStuck
}
