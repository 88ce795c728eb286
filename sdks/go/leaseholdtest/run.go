package leaseholdtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"

	"leasehold"
	"leasehold/api"
	"leasehold/internal/fit"
)

// A drain that goes beyond either of these would never end.
const (
	mostReleases = 1000
	mostRuns     = 50_000
)

// A Report tells of one attempt.
type Report[Result any] struct {
	leasehold.Outcome
	// Claimed is the job as the handler got it.
	Claimed api.ClaimedJob
	// Result and Children are those of an attempt that completed.
	Result   Result
	Children []Job[json.RawMessage]
}

// An Attempt sets the scene for [Run].
type Attempt struct {
	// Number defaults to 1.
	Number int
	// Checkpoint is what an earlier attempt saved.
	Checkpoint any
	// Options override the task's.
	Options leasehold.Options
}

// Run enqueues a job of the task and makes one attempt at it, inside the queue's middleware. The job and its
// children stay in the queue.
func Run[Payload, Result any](
	q *Queue,
	task leasehold.Task[Payload, Result],
	handler func(context.Context, *leasehold.Job, Payload) (Result, error),
	payload Payload,
	attempt ...Attempt,
) Report[Result] {
	q.t.Helper()
	worker := leasehold.Worker{Producer: q.Client, Tasks: []leasehold.TaskHandler{task.Handle(handler)}}
	raw := q.Run(worker, task.Job(payload, first(attempt).Options), attempt...)
	report := Report[Result]{Outcome: raw.Outcome, Claimed: raw.Claimed, Children: raw.Children}
	if raw.Kind == leasehold.Completed {
		var err error
		report.Result, err = fit.Decode[Result]("the result", raw.Result)
		q.check(err)
	}
	return report
}

// Run is the function [Run] for any job and any worker. The job has its own options.
func (q *Queue) Run(worker leasehold.Worker, job leasehold.NewJob, attempt ...Attempt) Report[json.RawMessage] {
	q.t.Helper()
	scene := first(attempt)
	checkpoint, err := json.Marshal(scene.Checkpoint)
	q.check(err)
	stored, err := q.Client.Enqueue(q.t.Context(), job)
	q.check(err)
	if stored.ID == "" || stored.Duplicate {
		q.t.Fatalf("the job to run was not stored: it is a duplicate, or a middleware dropped it")
	}
	return q.work(worker, *q.store.ClaimAs(stored.ID, cmp.Or(scene.Number, 1), checkpoint))
}

// Drain has the worker run the jobs of its queues, one at a time and in the service's order, until none is
// left. It skips over delays and the waits between attempts. It fails the test if a job failed for good.
func (q *Queue) Drain(worker leasehold.Worker) (reports []Report[json.RawMessage]) {
	q.t.Helper()
	queues := worker.Queues
	if len(queues) == 0 {
		for _, task := range worker.Tasks {
			queues = append(queues, task.Queue)
		}
	}
	before := q.Jobs()
	releases := map[string]int{}
	for job := q.store.Claim(queues); job != nil; job = q.store.Claim(queues) {
		report := q.work(worker, *job)
		if report.Kind == leasehold.Released {
			releases[job.ID]++
		}
		if reports = append(reports, report); releases[job.ID] > mostReleases {
			q.t.Fatalf("job %s was released more than %d times, so the queue would never drain", job.ID, mostReleases)
		} else if len(reports) > mostRuns {
			q.t.Fatalf("jobs are still coming after %d runs, so the queue would never drain", mostRuns)
		}
	}
	if failures := failuresSince(before, q.Jobs()); failures != "" && !q.AllowFailures {
		q.t.Fatalf("jobs failed for good; set AllowFailures if that is meant:%s", failures)
	}
	return reports
}

func failuresSince(before, after []api.Job) string {
	var text strings.Builder
	for index, job := range after {
		if job.State != api.JobStateFailed || index < len(before) && before[index].State == job.State {
			continue
		}
		fmt.Fprintf(&text, "\n\tjob %s", job.ID)
		if job.Type != nil {
			fmt.Fprintf(&text, " (%q)", *job.Type)
		}
		fmt.Fprintf(&text, " at attempt %d: %q", job.Attempt, job.Errors[len(job.Errors)-1].Message)
	}
	return text.String()
}

func (q *Queue) work(worker leasehold.Worker, job api.ClaimedJob) Report[json.RawMessage] {
	q.t.Helper()
	worker.Client = q.Client.API()
	// The report has what the log would say.
	worker.Logger = cmp.Or(worker.Logger, slog.New(slog.DiscardHandler))
	outcome, err := worker.RunJob(q.t.Context(), job)
	q.check(err)
	report := Report[json.RawMessage]{Outcome: outcome, Claimed: job}
	if outcome.Kind == leasehold.Completed {
		result, children := q.store.Completion(job.ID)
		report.Result, report.Children = result, q.asEnqueued(children)
	}
	return report
}

func first[T any](optional []T) (value T) {
	if len(optional) > 0 {
		return optional[0]
	}
	return value
}
