package leasehold_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"leasehold"
	"leasehold/api"
	"leasehold/leaseholdtest"
)

type (
	shareJobs     = []leasehold.BatchJob[share]
	shareOutcomes = []leasehold.BatchOutcome[share]
)

func TestWhatGoesWrongInABatchIsEveryJobsButAMisfitFailsAlone(t *testing.T) {
	for want, handler := range map[string]func(context.Context, shareJobs) (shareOutcomes, error){
		"gave 1 outcomes for 2 jobs": func(context.Context, shareJobs) (shareOutcomes, error) { return shareOutcomes{{}}, nil },
		"panic: boom":                func(context.Context, shareJobs) (shareOutcomes, error) { panic("boom") },
		"ended its goroutine":        func(context.Context, shareJobs) (shareOutcomes, error) { runtime.Goexit(); return nil, nil },
		"has no steps": func(ctx context.Context, jobs shareJobs) (shareOutcomes, error) {
			return nil, jobs[0].Sleep(ctx, "nap", 0)
		},
	} {
		queue := queueWith(t, leasehold.NewJob{Queue: "q", Type: "divide", Payload: "all"})
		_, err := queue.Client.EnqueueBulk(t.Context(), divide.Job(1), divide.Job(1))
		queue.AllowFailures = true
		reports := queue.DrainFor(leasehold.Worker{Tasks: []leasehold.TaskHandler{divide.HandleBatch(handler)}}, 0)
		if err != nil || len(reports) != 3 || codeOf(reports[0].Err) != "invalid_payload" ||
			strings.Count(fmt.Sprint(reports[1].Err, reports[2].Err), want) != 2 {
			t.Errorf("got %v and %+v, want %q", err, reports, want)
		}
	}
}

func TestAWrongNumberOfOutcomesFailsTheJobsForGood(t *testing.T) {
	queue := queueWith(t, divide.Job(1))
	queue.AllowFailures = true
	handler := divide.HandleBatch(func(context.Context, shareJobs) (shareOutcomes, error) { return nil, nil })
	reports := queue.Drain(leasehold.Worker{Tasks: []leasehold.TaskHandler{handler}})
	if len(reports) != 1 || codeOf(reports[0].Err) != "invalid_result" {
		t.Errorf("got %+v, want one run that ends in invalid_result", reports)
	}
}

func TestEachJobOfABatchHasItsOwnOutcome(t *testing.T) {
	queue := leaseholdtest.NewQueue(t)
	_, err := queue.Client.EnqueueBulk(t.Context(), divide.Job(1), divide.Job(0), divide.Job(1))
	handler := divide.HandleBatch(func(_ context.Context, jobs shareJobs) (outcomes shareOutcomes, _ error) {
		for _, job := range jobs {
			outcome := leasehold.BatchOutcome[share]{Result: 1 / share(len(jobs))}
			if job.Payload == 0 {
				outcome.Err = &leasehold.Release{Delay: time.Hour}
			}
			outcomes = append(outcomes, outcome)
		}
		return outcomes, nil
	}, leasehold.BatchOptions{MaxJobs: 2})
	got := ""
	for _, report := range queue.DrainFor(leasehold.Worker{Tasks: []leasehold.TaskHandler{handler}}, 0) {
		got += fmt.Sprintf("%s %s,", report.Kind, report.Result)
	}
	if err != nil || got != "completed 0.5,released ,completed 1," {
		t.Errorf("got %v and %s", err, got)
	}
}

// A oneClaim gives its jobs to the first claim, and holds later ones. Like an older service, it refuses minJobs.
// Its clock is a day ahead, and it says that the job "cancelled" is.
type oneClaim struct {
	mu      sync.Mutex
	jobs    []api.ClaimedJob
	refused string
	putBack []string
}

func (s *oneClaim) add(id string, age time.Duration) *api.ClaimedJob {
	now := time.Now().Add(24 * time.Hour)
	s.jobs = append(s.jobs, api.ClaimedJob{
		ID: id, Type: new("divide"), Payload: json.RawMessage("1"),
		CreatedAt: new(now.Add(-age)), LeaseSeconds: 3, LeaseExpiresAt: now.Add(3 * time.Second),
	})
	return &s.jobs[len(s.jobs)-1]
}

func (s *oneClaim) Do(request *http.Request) (*http.Response, error) {
	var body struct {
		api.ClaimRequest
		Jobs []api.ReleaseItem
	}
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, err
	}
	if body.WaitSeconds != nil && body.MinJobs == nil {
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if body.MinJobs != nil {
		s.refused += fmt.Sprintf("%d in %v s,", *body.MinJobs, *body.LingerSeconds)
		return answer(http.StatusBadRequest, `{"code":"invalid_request"}`), nil
	}
	results := []map[string]bool{}
	for _, job := range body.Jobs {
		if results = append(results, map[string]bool{"ok": true, "cancelRequested": job.ID == "cancelled"}); job.KeepPlace != nil {
			s.putBack = append(s.putBack, job.ID)
		}
	}
	text, err := json.Marshal(map[string]any{"jobs": s.jobs, "results": results})
	s.jobs = nil
	return answer(http.StatusOK, string(text)), err
}

// work runs the worker for a minute.
func (s *oneClaim) work(t *testing.T, worker leasehold.Worker) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	client, err := leasehold.New(leasehold.Config{HTTPClient: s})
	worker.Producer, worker.Logger = client, slog.New(slog.DiscardHandler)
	if err = errors.Join(err, worker.Run(ctx)); err != nil {
		t.Fatal(err)
	}
}

func TestWhenABatchThatIsNotFullBegins(t *testing.T) {
	for name, c := range map[string]struct {
		linger      time.Duration
		capacity    int64
		third, want string
	}{
		"the oldest has lingered": {linger: 30 * time.Second, third: "c", want: "3 jobs after 10s"},
		"the worker stops":        {linger: time.Hour, third: "c", want: "3 jobs after 1m0s"},
		"there is no room":        {linger: time.Hour, third: "c", capacity: 3, want: "3 jobs after 10ms"},
		"one is cancelled":        {linger: 30 * time.Second, third: "cancelled", want: "2 jobs after 10s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			service, began, got := &oneClaim{}, time.Now(), ""
			service.add("a", 0)
			service.add("b", 20*time.Second)
			service.add(c.third, 0).Cost = 3
			handler := divide.HandleBatch(func(_ context.Context, jobs shareJobs) (shareOutcomes, error) {
				got += fmt.Sprint(len(jobs), " jobs after ", time.Since(began))
				return make(shareOutcomes, len(jobs)), nil
			}, leasehold.BatchOptions{MaxJobs: 5, Linger: c.linger})
			service.work(t, leasehold.Worker{Tasks: []leasehold.TaskHandler{handler}, Capacity: c.capacity})
			if got != c.want || c.capacity == 0 && !strings.HasPrefix(service.refused, fmt.Sprintf("2 in %v s,", c.linger.Seconds())) {
				t.Errorf("when %s: got %q, and claims for %q", name, got, service.refused)
			}
		})
	}
}

func TestAJobThatExpiresBeforeItGetsASlotGoesBackUnrun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, started := &oneClaim{}, ""
		for _, id := range []string{"a", "b", "c"} {
			job := service.add(id, 0)
			job.ExpiresAt = new(job.CreatedAt.Add(3 * time.Second))
		}
		service.work(t, leasehold.Worker{Prefetch: 2, Tasks: []leasehold.TaskHandler{
			divide.Handle(func(_ context.Context, job *leasehold.Job, _ share) (share, error) {
				started += job.ID
				time.Sleep(2 * time.Second)
				return 1, nil
			}),
		}})
		if got := fmt.Sprint(started, service.putBack); got != "ab[c]" {
			t.Errorf("got %s", got)
		}
	})
}
