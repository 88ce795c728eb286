package main

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"leasehold"
)

var benchTask = leasehold.Task[payload, struct{}]{Name: "bench", Queue: "bench"}

// withLeasehold is the shipped SDK, with a typed task. Whatever is not named here is its default.
type withLeasehold struct {
	client *leasehold.Client
	// Only for counting what is stored.
	pool *pgxpool.Pool
}

func openLeasehold(task assignment) contender {
	return withLeasehold{
		client: must(leasehold.New(leasehold.Config{URL: task.ServerURL, Key: task.Key})),
		pool:   must(pgxpool.New(ctx, task.DatabaseURL)),
	}
}

func (l withLeasehold) enqueue(job payload, _ int) {
	must(benchTask.Enqueue(ctx, l.client, job))
}

func (l withLeasehold) enqueueMany(jobs []payload) {
	batch := make([]leasehold.NewJob, len(jobs))
	for i, job := range jobs {
		batch[i] = benchTask.Job(job)
	}
	must(l.client.EnqueueBulk(ctx, batch...))
}

func (l withLeasehold) work(workload string, jobs *ledger) func() {
	handler := benchTask.Handle(func(_ context.Context, _ *leasehold.Job, job payload) (struct{}, error) {
		jobs.see(job)
		return struct{}{}, nil
	})
	working, stop := context.WithCancel(ctx)
	running := must(leasehold.Worker{
		Producer:    l.client,
		Tasks:       []leasehold.TaskHandler{handler},
		Concurrency: map[string]int{"latency": 1, "work": callers, "drain": 4000}[workload],
	}.Start(working))
	return func() {
		stop()
		check(running.Wait())
	}
}

func (l withLeasehold) unfinished() (count int) {
	check(l.pool.QueryRow(ctx, "select count(*) from leasehold.live_jobs").Scan(&count))
	return count
}
