package leasehold_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"leasehold"
	"leasehold/api"
)

// A backlog always has as many jobs as are asked for, and takes 10 ms of synctest's time to answer.
type backlog struct{ claimed, putBack atomic.Int64 }

func (b *backlog) Do(request *http.Request) (*http.Response, error) {
	var body struct {
		MaxJobs        int
		Jobs, Complete []struct{ KeepPlace bool }
	}
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, err
	}
	time.Sleep(10 * time.Millisecond)
	list := func(item string, count int) string {
		return "[" + strings.TrimSuffix(strings.Repeat(item+",", count), ",") + "]"
	}
	for _, job := range body.Jobs {
		if job.KeepPlace {
			b.putBack.Add(1)
		}
	}
	b.claimed.Add(int64(body.MaxJobs))
	results := list(`{"ok":true}`, len(body.Jobs)+len(body.Complete))
	jobs := list(`{"leaseSeconds":30}`, body.MaxJobs)
	return answer(http.StatusOK, `{"jobs":`+jobs+`,"completed":`+results+`,"results":`+results+`}`), nil
}

func TestJobsClaimedAheadGoBackWhenJobsTurnLong(t *testing.T) {
	const slots, shortJobs = 4, 100
	for prefetch, claimsAhead := range map[int]bool{0: true, -1: false} {
		synctest.Test(t, func(t *testing.T) {
			service := &backlog{}
			var started, outcomes atomic.Int64
			client, _ := leasehold.New(leasehold.Config{HTTPClient: service})
			ctx, stop := context.WithCancel(t.Context())
			running, err := leasehold.Worker{
				Producer: client, Queues: []string{"q"}, Concurrency: slots, Prefetch: prefetch,
				Handlers: map[string]leasehold.Handler{"": func(context.Context, *leasehold.Job) (any, error) {
					if started.Add(1) > shortJobs {
						<-ctx.Done()
					}
					return nil, nil
				}},
				OnOutcome: func(api.ClaimedJob, leasehold.Outcome) { outcomes.Add(1) },
			}.Start(ctx)
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Minute)

			surplus := service.claimed.Load() - shortJobs - slots
			if (surplus > 0) != claimsAhead || service.putBack.Load() != surplus || outcomes.Load() != shortJobs {
				t.Errorf("with Prefetch %d: %d ahead, %d put back, %d outcomes", prefetch, surplus, service.putBack.Load(), outcomes.Load())
			}
			stop()
			if err := running.Wait(); err != nil || running.Health().OK {
				t.Errorf("after the stop got %v and %+v", err, running.Health())
			}
		})
	}
}

func TestAnErrorAfterTheGracePeriodIsLoggedUnlessItIsTheStopItself(t *testing.T) {
	for err, isLogged := range map[error]bool{errors.New("broken"): true, context.Canceled: false, leasehold.ErrShutdown: false} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			client, _ := leasehold.New(leasehold.Config{HTTPClient: &backlog{}})
			ctx, stop := context.WithTimeout(t.Context(), time.Second)
			defer stop()
			_ = leasehold.Worker{
				Producer: client, Queues: []string{"q"}, Logger: slog.New(slog.NewTextHandler(&log, nil)),
				Handlers: map[string]leasehold.Handler{"": func(ctx context.Context, _ *leasehold.Job) (any, error) {
					<-ctx.Done()
					return nil, err
				}},
			}.Run(ctx)
			if strings.Contains(log.String(), err.Error()) != isLogged {
				t.Errorf("after %q the log has %q", err, log.String())
			}
		})
	}
}
