package leasehold

import (
	"context"
	"crypto/rand"
	"time"

	"leasehold/api"
)

const (
	longPoll         = 30 * time.Second
	earlyAnswerPause = 250 * time.Millisecond
	recoveryTimeout  = 2 * time.Second
)

// fetch claims jobs for free slots until ctx ends or a claim is refused.
func (w *Worker) fetch(ctx context.Context, s *service, start func(job *Job, freeSlot func())) error {
	busy := make(chan struct{}, w.Concurrency)
	var notBefore time.Time
	for awaitSlot(ctx, busy) && sleep(ctx, time.Until(notBefore)) {
		asked := min(cap(busy)-len(busy), maxJobs)
		began := time.Now()
		request := w.claimRequest(asked)
		jobs, err := s.claim(ctx, request)
		if err != nil && ctx.Err() != nil {
			jobs = s.recoverLeases(context.WithoutCancel(ctx), request)
		} else if err != nil {
			return err
		}
		for _, job := range jobs {
			busy <- struct{}{}
			start(&Job{ClaimedJob: job}, func() { <-busy })
		}

		took := time.Since(began)
		var pause time.Duration
		if w.PollInterval > 0 && len(jobs) < asked {
			pause = w.PollInterval
		} else if len(jobs) == 0 && took < longPoll/2 {
			pause = earlyAnswerPause
		}
		notBefore = began.Add(max(w.Cooldown, took+pause))
	}
	return nil
}

// recoverLeases repeats a claim whose answer may have been on its way when the stop hung up. With no room to
// spare it brings those leases and no others, so that they are released and do not cost an attempt.
func (s *service) recoverLeases(ctx context.Context, request api.ClaimRequest) []api.ClaimedJob {
	ctx, cancel := context.WithTimeout(ctx, recoveryTimeout)
	defer cancel()
	request.WaitSeconds, request.Capacity, request.InUse = new(0.0), new(int64(1)), new(int64(1))
	jobs, _ := s.claim(ctx, request)
	return jobs
}

// awaitSlot leaves the slot free. It stays so, because only the fetching goroutine takes slots.
func awaitSlot(ctx context.Context, busy chan struct{}) bool {
	select {
	case busy <- struct{}{}:
		<-busy
		return true
	case <-ctx.Done():
		return false
	}
}

func (w *Worker) claimRequest(count int) api.ClaimRequest {
	wait := longPoll
	if w.PollInterval > 0 {
		wait = 0
	}
	return api.ClaimRequest{
		Queues:       w.Queues,
		MaxJobs:      &count,
		WaitSeconds:  new(wait.Seconds()),
		LeaseSeconds: unlessZero(w.Lease.Seconds()),
		WorkerID:     &w.ID,
		ClaimID:      new(rand.Text()),
	}
}
