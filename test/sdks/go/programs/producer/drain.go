package main

import (
	"context"
	"encoding/json"
	"log"
	"strconv"
	"strings"

	"leasehold"
	"leasehold/leaseholdtest"
	"programs/jobs"
)

// asTest stands in for a *testing.T.
type asTest struct{}

func (asTest) Helper()                           {}
func (asTest) Fatalf(format string, args ...any) { log.Fatalf(format, args...) }
func (asTest) Context() context.Context          { return context.Background() }

func (o order) drain(ctx context.Context, _ *leasehold.Client) any {
	queue := leaseholdtest.NewQueue(asTest{})
	queue.AllowFailures = true
	var answers, runs, states []any
	ids := make([]string, len(o.Calls))
	for index, call := range o.Calls {
		if call[0] == '[' {
			var bulk []leasehold.NewJob
			check(json.Unmarshal(call, &bulk))
			answers = append(answers, answer(queue.Client.EnqueueBulk(ctx, bulk...)))
			continue
		}
		var job leasehold.NewJob
		check(json.Unmarshal(call, &job))
		for place, id := range job.DependsOn {
			if number, isReference := strings.CutPrefix(id, "$"); isReference {
				earlier, err := strconv.Atoi(number)
				check(err)
				job.DependsOn[place] = ids[earlier]
			}
		}
		stored, err := queue.Client.Enqueue(ctx, job)
		ids[index], answers = stored.ID, append(answers, answer(stored, err))
	}

	for _, report := range queue.Drain(leasehold.Worker{Tasks: jobs.Tasks, Handlers: jobs.Handlers}) {
		runs = append(runs, nameIn(report.Claimed.Payload))
	}
	for _, job := range queue.Jobs() {
		codes := []*string{}
		for _, recorded := range job.Errors {
			codes = append(codes, recorded.Code)
		}
		states = append(states, object{
			"name": nameIn(job.Payload), "state": job.State, "attempt": job.Attempt, "result": job.Result, "errorCodes": codes,
		})
	}
	return object{"answers": answers, "runs": runs, "jobs": states}
}

func nameIn(payload json.RawMessage) *string {
	var fields struct{ Name *string }
	_ = json.Unmarshal(payload, &fields)
	return fields.Name
}
