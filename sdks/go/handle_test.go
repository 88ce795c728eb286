package leasehold_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"

	"leasehold"
	"leasehold/api"
	"leasehold/leaseholdtest"
)

func halve(_ context.Context, _ *leasehold.Job, whole share) (share, error) { return whole / 2, nil }

func codeOf(err error) string {
	if failure, ok := errors.AsType[*leasehold.Failure](err); ok {
		return failure.Code
	}
	return ""
}

func TestAResultThatDoesNotFitFailsForGood(t *testing.T) {
	report := leaseholdtest.Run(leaseholdtest.NewQueue(t), divide, func(context.Context, *leasehold.Job, share) (share, error) {
		return 2, nil
	}, 1)
	if report.State != api.JobStateFailed || codeOf(report.Err) != "invalid_result" {
		t.Errorf("got %+v", report.Outcome)
	}
}

func TestHooksRunInOrderAndSeeChildren(t *testing.T) {
	var events []string
	layer := func(name string) leasehold.Middleware {
		return leasehold.Middleware{
			Enqueue: func(ctx context.Context, call leasehold.EnqueueCall, next leasehold.Enqueuer) ([]leasehold.Enqueued, error) {
				call.Jobs[0].Metadata["by"] += name
				answers, err := next(ctx, call)
				events = append(events, fmt.Sprintf("%s %s %d", name, call.Via, len(answers)))
				return answers, err
			},
			Handle: func(ctx context.Context, job *leasehold.Job, next leasehold.Handler) (any, error) {
				result, err := next(ctx, job)
				events = append(events, fmt.Sprintf("%s got %s", name, result))
				return result, err
			},
		}
	}
	queue := leaseholdtest.NewQueue(t, layer("a"), layer("b"))
	own := map[string]string{"by": "me"}
	report := leaseholdtest.Run(queue, divide, func(ctx context.Context, job *leasehold.Job, whole share) (share, error) {
		job.AddChild(api.ChildJob{})
		return halve(ctx, job, whole)
	}, 1, leaseholdtest.Attempt{Options: leasehold.Options{Metadata: own}})
	_, err := divide.Enqueue(t.Context(), queue.Client.WithTx(nil), 1)

	want := []string{
		"b http 1", "a http 1", "b child 0", "a child 0", "b got 0.5", "a got 0.5", "b transaction 1", "a transaction 1",
	}
	if err != nil || !slices.Equal(events, want) {
		t.Errorf("got %q and %v", events, err)
	}
	if got := own["by"] + " " + (*report.Claimed.Metadata)["by"] + " " + report.Children[0].Metadata["by"]; got != "me meab ab" {
		t.Errorf("the caller, the job and its child have the metadata %s", got)
	}
}

func TestAHookSeesEveryFailureAndMayMendIt(t *testing.T) {
	worker := leasehold.Worker{
		Tasks: []leasehold.TaskHandler{divide.Handle(func(_ context.Context, job *leasehold.Job, _ share) (share, error) {
			job.AddChildren(divide.Job(1))
			panic("boom")
		})},
		Middleware: []leasehold.Middleware{{Handle: func(ctx context.Context, job *leasehold.Job, next leasehold.Handler) (any, error) {
			_, err := next(ctx, job)
			return codeOf(err), nil
		}}},
	}
	for want, job := range map[string]leasehold.NewJob{
		`"panic"`:           divide.Job(1),
		`"invalid_payload"`: {Queue: "q", Type: "divide", Payload: "all"},
		`"unknown_type"`:    {Queue: "q"},
	} {
		if report := leaseholdtest.NewQueue(t).Run(worker, job); string(report.Result) != want || len(report.Children) > 0 {
			t.Errorf("got %s and %d children, want %s and none", report.Result, len(report.Children), want)
		}
	}
}

func TestGoroutinesArePartOfTheAttempt(t *testing.T) {
	queue, broken := leaseholdtest.NewQueue(t), errors.New("broken")
	report := leaseholdtest.Run(queue, divide, func(ctx context.Context, job *leasehold.Job, _ share) (share, error) {
		job.Go(func() error { <-ctx.Done(); return errors.Join(job.SaveCheckpoint("last"), ctx.Err()) })
		job.Go(func() error { return broken })
		return 1, nil
	}, 1)
	if report.Err != broken || string(report.Checkpoint) != `"last"` {
		t.Errorf("got %+v", report.Outcome)
	}

	report = leaseholdtest.Run(queue, divide, func(_ context.Context, job *leasehold.Job, _ share) (share, error) {
		job.Go(func() error { panic("boom") })
		if codeOf(job.Wait()) != "panic" {
			return 0, errors.New("Wait did not give the panic")
		}
		return 1, nil
	}, 1)
	if report.Kind != leasehold.Completed {
		t.Errorf("got %+v", report.Outcome)
	}
}

type brokenLog struct{}

func (brokenLog) Write([]byte) (int, error) { panic("boom") }

func TestABrokenLoggerOrCallbackCostsNoReport(t *testing.T) {
	worker := leasehold.Worker{
		Tasks:     []leasehold.TaskHandler{divide.Handle(halve)},
		Logger:    slog.New(slog.NewTextHandler(brokenLog{}, nil)),
		OnOutcome: func(api.ClaimedJob, leasehold.Outcome) { panic("boom") },
	}
	if report := leaseholdtest.NewQueue(t).Run(worker, leasehold.NewJob{Queue: "q"}); report.Kind != leasehold.Failed {
		t.Errorf("got %+v", report.Outcome)
	}
}

func TestAJobMadeByHandTakesEveryCall(t *testing.T) {
	job := &leasehold.Job{ClaimedJob: api.ClaimedJob{Payload: json.RawMessage("1")}}
	job.AddChild(api.ChildJob{})
	job.Go(func() error { return job.ReportProgress(1) })
	if err := errors.Join(job.SaveCheckpoint(1), job.Wait()); err != nil {
		t.Error(err)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	one := []leasehold.TaskHandler{divide.Handle(halve)}
	for want, worker := range map[string]leasehold.Worker{
		"no Handlers":               {Queues: []string{"q"}},
		"no Queues":                 {Handlers: map[string]leasehold.Handler{"": nil}},
		`two handlers for "divide"`: {Tasks: append(one, one...)},
		`"divide" has no handler`:   {Tasks: []leasehold.TaskHandler{divide.Handle(nil)}},
		"Prefetch cannot":           {Tasks: one, Prefetch: 1, Capacity: 1},
		"SpareSlots must not":       {Tasks: one, SpareSlots: -1},
		"address already in use":    {Tasks: one, HealthAddr: taken.Addr().String()},
	} {
		worker.Producer = leaseholdtest.NewQueue(t).Client
		if _, err := worker.Start(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
