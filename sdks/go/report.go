package leasehold

import (
	"context"
	"errors"

	"leasehold/api"
)

const textBytes = 16_000

// report ends the lease with a complete, a fail or a release.
func (s *service) report(ctx context.Context, job *Job, out outcome, toldToStop bool) error {
	if out.err == nil {
		return s.completeJob(ctx, job, out)
	}
	if release, ok := errors.AsType[*Release](out.err); ok {
		return s.releaseJob(ctx, job, *release)
	}
	if toldToStop {
		return s.releaseJob(ctx, job, Release{})
	}
	return s.failJob(ctx, job, out.err)
}

func (s *service) completeJob(ctx context.Context, job *Job, out outcome) error {
	item := api.CompleteItem{ID: job.ID, LeaseToken: job.LeaseToken, Result: out.result}
	if _, children := job.saved(); children != nil {
		item.Children = &children
	}
	_, err := s.complete.do(ctx, item)
	if refusal := requestAtFault(err); refusal != nil {
		return s.failJob(ctx, job, refusedResult(refusal))
	}
	return err
}

func (s *service) failJob(ctx context.Context, job *Job, cause error) error {
	s.log.Warn("the job failed", "job", job.ID, "attempt", job.Attempt, "error", cause)
	failure, ok := errors.AsType[*Failure](cause)
	if !ok {
		failure = &Failure{}
	}
	bare := api.FailItem{
		ID:         job.ID,
		LeaseToken: job.LeaseToken,
		Error: &api.ErrorReport{
			Message: trim(cause.Error()),
			Code:    unlessZero(trim(failure.Code)),
			Stack:   unlessZero(trim(failure.stack)),
		},
		Retryable: new(!failure.Permanent),
	}
	full := bare
	full.Checkpoint, _ = job.saved()
	full.RetryAfterSeconds = unlessZero(max(failure.RetryAfter, 0).Seconds())
	return sendEither(ctx, s, &s.fail, full, bare)
}

func (s *service) releaseJob(ctx context.Context, job *Job, release Release) error {
	bare := api.ReleaseItem{ID: job.ID, LeaseToken: job.LeaseToken}
	full := bare
	full.Checkpoint, _ = job.saved()
	full.DelaySeconds = unlessZero(max(release.Delay, 0).Seconds())
	full.Hold = unlessZero(api.ReleaseItemHold(release.Hold))
	return sendEither(ctx, s, &s.release, full, bare)
}

// sendEither falls back on the bare item, so that a bad checkpoint or delay does not leave the lease open.
func sendEither[Item any](ctx context.Context, s *service, b *batcher[Item], full, bare Item) error {
	_, err := b.do(ctx, full)
	if requestAtFault(err) != nil {
		s.log.Warn("reporting a job without its checkpoint and delay", "error", err)
		_, err = b.do(ctx, bare)
	}
	return err
}

func refusedResult(refusal *Refusal) error {
	return &Failure{Err: errors.New("The result was refused. " + refusal.Detail), Code: refusal.Code, Permanent: true}
}

func trim(text string) string { return text[:min(len(text), textBytes)] }

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
