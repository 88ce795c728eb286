package leasehold

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	"leasehold/api"
)

// An enqueueCall is one caller's jobs on their way. It may share a request with others, but its context, its
// time for retries and its answer are its own.
type enqueueCall struct {
	ctx    context.Context
	jobs   []encodedJob
	size   int
	isBulk bool
	tries  retries

	done    chan struct{}
	answers []Enqueued
	err     error
	// returned is closed once the caller has woken and taken its answer.
	returned chan struct{}

	mu sync.Mutex
	// The jobs may be stored while a request with them is out, and after one whose effect is in doubt.
	isOut, isInDoubt bool
	isOver           bool
	// setback is why the last try failed.
	setback error
}

type encodedJob struct {
	text                         []byte
	hasIdempotencyKey, hasOwnKey bool
}

func newCall(ctx context.Context, jobs []api.ChildJob, isBulk bool) (*enqueueCall, error) {
	call := &enqueueCall{ctx: ctx, isBulk: isBulk, done: make(chan struct{}), returned: make(chan struct{})}
	for _, job := range jobs {
		text, err := encodeJob(job)
		if err != nil {
			return nil, err
		}
		hasKey := job.IdempotencyKey != nil
		call.jobs = append(call.jobs, encodedJob{text, hasKey, hasKey || job.UniqueKey != nil})
		call.size += len(text) + 1
	}
	return call, nil
}

func (c *enqueueCall) wait() ([]Enqueued, error) {
	defer close(c.returned)
	select {
	case <-c.done:
	case <-c.ctx.Done():
		c.fail(&NoAnswer{Err: gaveUp(c.ctx, c.lastSetback())})
	}
	return c.answers, c.err
}

func (c *enqueueCall) lastSetback() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.setback
}

// goOut is false if the call is over. Its caller may then have been told that nothing was sent.
func (c *enqueueCall) goOut() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isOut = true
	return !c.isOver
}

// cameBack notes a try that failed.
func (c *enqueueCall) cameBack(err error, mayBeStored bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isOut, c.isInDoubt, c.setback = false, c.isInDoubt || mayBeStored, err
}

func (c *enqueueCall) fail(err error) { c.end(nil, err) }

func (c *enqueueCall) succeed(verdicts []verdict) {
	answers := make([]Enqueued, len(verdicts))
	for index, verdict := range verdicts {
		// A repeat under a key that addKeys made calls the job a duplicate of itself.
		answers[index] = Enqueued{verdict.ID, verdict.Duplicate && c.jobs[index].hasOwnKey}
	}
	c.end(answers, nil)
}

// end gives each caller an error of its own. Only the first ending counts.
func (c *enqueueCall) end(answers []Enqueued, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isOver {
		return
	}
	switch shared := err.(type) {
	case *NoAnswer:
		err = &NoAnswer{MayHaveArrived: c.isOut || c.isInDoubt, Err: shared.Err}
	case *Refusal:
		err = new(*shared)
		// These come before the service looks at the jobs, so they say nothing of an earlier try.
		if c.isInDoubt && (shared.Status == http.StatusUnauthorized || shared.isForeign() && !isTransient(shared)) {
			err = &NoAnswer{MayHaveArrived: true, Err: err}
		}
	}
	c.isOver, c.answers, c.err = true, answers, err
	close(c.done)
}

// addKeys gives every job an idempotencyKey, so that no route can store it twice.
func (c *enqueueCall) addKeys() {
	for index, job := range c.jobs {
		if !job.hasIdempotencyKey {
			c.jobs[index].text = withField(job.text, "idempotencyKey", []byte(`"`+rand.Text()+`"`))
			c.jobs[index].hasIdempotencyKey = true
		}
	}
}

// retries is a call's time for being repeated, which starts at its first failure.
type retries struct{ deadline time.Time }

func (r *retries) allow(wait, total time.Duration) bool {
	if r.deadline.IsZero() {
		r.deadline = time.Now().Add(total)
	}
	return wait <= time.Until(r.deadline)
}
