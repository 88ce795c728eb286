package leaseholdtest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"leasehold"
)

var count = leasehold.Task[int, int]{Name: "count", Queue: "q"}

func workerThatReturns(err error) leasehold.Worker {
	handler := func(_ context.Context, _ *leasehold.Job, number int) (int, error) { return number + 1, err }
	return leasehold.Worker{Tasks: []leasehold.TaskHandler{count.Handle(handler)}}
}

// A spy notes how its test was failed.
type spy struct {
	*testing.T
	complaint string
}

func (s *spy) Fatalf(format string, args ...any) {
	s.complaint = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestWhatGoesWrongFailsTheTestWithTheReason(t *testing.T) {
	for want, act := range map[string]func(*Queue){
		"with 2 was enqueued; the queue got:\n\t\"count\" on q with 1": func(q *Queue) { RequireEnqueued(q, count, 2) },
		`job 1 ("count") at attempt 20: "boom"`:                        func(q *Queue) { q.Drain(workerThatReturns(errors.New("boom"))) },
		"job 1 was released more than":                                 func(q *Queue) { q.Drain(workerThatReturns(&leasehold.Release{Delay: time.Hour})) },
		"Call Drain first":                                             func(q *Queue) { _, err := count.Result(t.Context(), q.Client, "1"); q.check(err) },
	} {
		s, done := &spy{T: t}, make(chan struct{})
		go func() {
			defer close(done)
			q := NewQueue(s)
			_, err := count.Enqueue(t.Context(), q.Client, 1)
			q.check(err)
			act(q)
		}()
		if <-done; !strings.Contains(s.complaint, want) {
			t.Errorf("got %q, want %q", s.complaint, want)
		}
	}
}

func TestTheClientFollowsAndCancelsJobs(t *testing.T) {
	q := NewQueue(t)
	jobs, err := q.Client.EnqueueBulk(t.Context(), count.Job(1), count.Job(2), leasehold.NewJob{Queue: "other"})
	q.check(err)
	_, err = q.Client.Cancel(t.Context(), jobs[1].ID)
	q.check(err)

	if reports := q.Drain(workerThatReturns(nil)); len(reports) != 1 {
		t.Errorf("got %d runs", len(reports))
	}
	result, err := count.Result(t.Context(), q.Client, jobs[0].ID)
	_, cancelled := count.Result(t.Context(), q.Client, jobs[1].ID)
	if _, ok := errors.AsType[*leasehold.JobFailed](cancelled); result != 2 || err != nil || !ok {
		t.Errorf("got %d and %v, then %v", result, err, cancelled)
	}
}

func TestRunSetsTheSceneAndTellsAll(t *testing.T) {
	report := Run(NewQueue(t), count, func(_ context.Context, job *leasehold.Job, _ int) (int, error) {
		job.AddChildren(count.Job(5))
		return job.Attempt, errors.Join(job.ReportProgress(job.Checkpoint), job.SaveCheckpoint("new"))
	}, 1, Attempt{Number: 3, Checkpoint: "old"})
	got := fmt.Sprintf("%s %d %s %s %s", report.State, report.Result, report.Progress, report.Checkpoint, report.Children[0].Payload)
	if got != `waiting 3 "old" "new" 5` {
		t.Errorf("got %s", got)
	}
}
