package leasehold

import (
	"errors"
	"time"
)

// The reasons for which a handler's context ends, as given by [context.Cause].
var (
	ErrCancelled = errors.New("leasehold: the job was cancelled")
	ErrLeaseLost = errors.New("leasehold: the lease was lost")
	ErrShutdown  = errors.New("leasehold: the worker is stopping")
)

// Failure is an error by which a handler chooses how a failure is recorded.
// Any other error is retried by the job's policy.
type Failure struct {
	Err error
	// Code is a short, stable name to count and filter failures by.
	Code string
	// Permanent fails the job for good, whatever attempts are left.
	Permanent bool
	// RetryAfter, if above zero, replaces the job's own retry delay.
	RetryAfter time.Duration

	stack string
}

func (f *Failure) Error() string {
	if f.Err == nil {
		return "the job failed"
	}
	return f.Err.Error()
}

func (f *Failure) Unwrap() error { return f.Err }

// Release is an error by which a handler hands its job back without spending an attempt.
type Release struct {
	// Delay keeps the job from running again for this long.
	Delay time.Duration
	// Hold, if "group" or "queue", makes the rest of them wait as long.
	Hold string
}

func (*Release) Error() string { return "the job was handed back" }

// Refusal is an error from the service. Code is stable; Detail is for people.
type Refusal struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string { return r.Code + ": " + r.Detail }

// requestAtFault returns err if it refuses one request, and leaves the lease open to a better one.
func requestAtFault(err error) *Refusal {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok || refusal.Code == "lease_lost" || refusal.Code == "not_found" || refusal.Code == "unauthorized" {
		return nil
	}
	return refusal
}
