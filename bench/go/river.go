package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

var quiet = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))

func (payload) Kind() string { return "bench" }

// withRiver has a pool and a producer for each instance.
type withRiver struct {
	assignment
	pools     []*pgxpool.Pool
	producers []*river.Client[pgx.Tx]
	// For pick-ups, the worker's client also inserts: its short cooldown lets every notification through.
	pickingUp *river.Client[pgx.Tx]
}

func openRiver(task assignment) contender {
	r := &withRiver{assignment: task}
	for range task.Instances {
		config := must(pgxpool.ParseConfig(task.DatabaseURL))
		config.MaxConns = int32(task.setting("pool", 25))
		pool := must(pgxpool.NewWithConfig(ctx, config))
		r.pools = append(r.pools, pool)
		// A producer keeps the default cooldown, which also thins out its notifications.
		r.producers = append(r.producers, must(river.NewClient(riverpgxv5.New(pool), &river.Config{Logger: quiet})))
	}
	must(must(rivermigrate.New(riverpgxv5.New(r.pools[0]), &rivermigrate.Config{Logger: quiet})).
		Migrate(ctx, rivermigrate.DirectionUp, nil))
	return r
}

func (r *withRiver) enqueue(job payload, caller int) {
	must(cmp.Or(r.pickingUp, r.producers[caller%len(r.producers)]).Insert(ctx, job, nil))
}

func (r *withRiver) enqueueMany(jobs []payload) {
	batch := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		batch[i].Args = job
	}
	must(r.producers[0].InsertManyFast(ctx, batch))
}

func (r *withRiver) work(workload string, jobs *ledger) func() {
	if workload == "latency" {
		client := startWorkers(r.pools[0], jobs, 1, river.FetchCooldownMin, 100*time.Millisecond)
		r.pickingUp = client
		return func() {
			r.pickingUp = nil
			check(client.Stop(ctx))
		}
	}
	count, cooldownMs := callers/r.Instances, r.setting("workCooldown", 1)
	if workload == "drain" {
		count, cooldownMs = r.setting("workers", 5000), r.setting("drainCooldown", 1)
	}
	cooldown := time.Duration(cooldownMs) * time.Millisecond
	clients := make([]*river.Client[pgx.Tx], len(r.pools))
	inParallel(len(clients), func(i int) { clients[i] = startWorkers(r.pools[i], jobs, count, cooldown, cooldown) })
	return func() { inParallel(len(clients), func(i int) { check(clients[i].Stop(ctx)) }) }
}

func startWorkers(pool *pgxpool.Pool, jobs *ledger, count int, cooldown, poll time.Duration) *river.Client[pgx.Tx] {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[payload]) error {
		jobs.see(job.Args)
		return nil
	}))
	client := must(river.NewClient(riverpgxv5.New(pool), &river.Config{
		Logger:            quiet,
		Workers:           workers,
		FetchCooldown:     cooldown,
		FetchPollInterval: poll,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: count}},
	}))
	check(client.Start(ctx))
	return client
}

func (r *withRiver) unfinished() (count int) {
	check(r.pools[0].QueryRow(ctx, "select count(*) from river_job where state <> 'completed'").Scan(&count))
	return count
}
