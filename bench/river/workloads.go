package main

import (
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	callers = 64
	idle    = 8 * time.Millisecond
)

var quiet = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))

// newProducer keeps the default cooldown, which also thins out its notifications.
func newProducer(pool *pgxpool.Pool) *river.Client[pgx.Tx] {
	return must(river.NewClient(riverpgxv5.New(pool), &river.Config{Logger: quiet}))
}

func startWorkers(pool *pgxpool.Pool, jobs *ledger, count int, cooldown, poll time.Duration) *river.Client[pgx.Tx] {
	workers := river.NewWorkers()
	river.AddWorker(workers, jobs)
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

func rateOfParallel(jobs *ledger, count int, loop func()) []float64 {
	start := time.Now()
	var group sync.WaitGroup
	for range count {
		group.Go(loop)
	}
	group.Wait()
	return []float64{float64(len(jobs.deliveries)) / time.Since(start).Seconds()}
}

func enqueueInBulk(pool *pgxpool.Pool, jobs *ledger, count int) []float64 {
	client := newProducer(pool)
	var taken atomic.Int64
	return rateOfParallel(jobs, 4, func() {
		for {
			size := min(1000, count-int(taken.Add(1000)-1000))
			if size <= 0 {
				return
			}
			batch := make([]river.InsertManyParams, size)
			for i := range batch {
				batch[i].Args = jobs.next()
			}
			must(client.InsertManyFast(ctx, batch))
		}
	})
}

func enqueueSingly(pool *pgxpool.Pool, jobs *ledger, seconds float64) []float64 {
	client := newProducer(pool)
	start := time.Now()
	return rateOfParallel(jobs, callers, func() {
		for time.Since(start).Seconds() < seconds {
			must(client.Insert(ctx, jobs.next(), nil))
		}
	})
}

// finish stops the client, which makes it write its last completions without waiting for
// its timer, and returns the moment by which all were committed.
func finish(pool *pgxpool.Pool, client *river.Client[pgx.Tx]) time.Time {
	stopped := make(chan error)
	go func() { stopped <- client.Stop(ctx) }()
	for {
		asked := time.Now()
		var unfinished bool
		const query = "select exists (select from river_job where state <> 'completed')"
		check(pool.QueryRow(ctx, query).Scan(&unfinished))
		if !unfinished {
			check(<-stopped)
			return asked
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func workOff(pool *pgxpool.Pool, jobs *ledger, workers, cooldownMs int) []float64 {
	cooldown := time.Duration(cooldownMs) * time.Millisecond
	client := startWorkers(pool, jobs, workers, cooldown, cooldown)
	start := time.Now()
	jobs.unseen.Wait()
	return []float64{float64(len(jobs.deliveries)) / finish(pool, client).Sub(start).Seconds()}
}

func pickUp(pool *pgxpool.Pool, samples int) []float64 {
	jobs := &ledger{}
	client := startWorkers(pool, jobs, 1, river.FetchCooldownMin, 100*time.Millisecond)
	var times []float64
	for range samples + 10 {
		time.Sleep(idle)
		job, start := jobs.next(), time.Now()
		inserted := make(chan error)
		go func() {
			_, err := client.Insert(ctx, job, nil)
			check(err)
			close(inserted)
		}()
		jobs.unseen.Wait()
		times = append(times, time.Since(start).Seconds()*1000)
		<-inserted
	}
	finish(pool, client)
	return times[10:]
}
