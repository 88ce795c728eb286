package main

import (
	"log"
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
	callers           = 64
	bulkCallers       = 4
	bulkJobs          = 1000
	unrecordedPickUps = 10
	idle              = 8 * time.Millisecond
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

// player does at each step what the Node contenders do in ../src/peers/steps.ts.
type player struct {
	assignment
	pool    *pgxpool.Pool
	stocked *ledger
}

func (p *player) take(s step) outcome {
	producer := newProducer(p.pool)
	switch s.Name {
	case "stock":
		return p.stock(s.Jobs)
	case "enqueue":
		return p.enqueueFor(s.Seconds, callers, func(jobs *ledger) { must(producer.Insert(ctx, jobs.next(), nil)) })
	case "bulk":
		return p.enqueueFor(s.Seconds, bulkCallers, func(jobs *ledger) { insertMany(producer, jobs, bulkJobs) })
	case "latency":
		return p.pickUp(s.Jobs, s.Seconds)
	case "drain":
		return p.workOff(p.setting("workers", 5000), p.setting("drainCooldown", 1))
	default:
		return p.workOff(callers, p.setting("workCooldown", 1))
	}
}

func inParallel(count int, loop func()) {
	var group sync.WaitGroup
	for range count {
		group.Go(loop)
	}
	group.Wait()
}

func insertMany(producer *river.Client[pgx.Tx], jobs *ledger, count int) {
	batch := make([]river.InsertManyParams, count)
	for i := range batch {
		batch[i].Args = jobs.next()
	}
	must(producer.InsertManyFast(ctx, batch))
}

func (p *player) unfinished() (count int) {
	check(p.pool.QueryRow(ctx, "select count(*) from river_job where state <> 'completed'").Scan(&count))
	return count
}

func (p *player) stock(count int) outcome {
	p.stocked = &ledger{}
	producer, start := newProducer(p.pool), time.Now()
	var taken atomic.Int64
	inParallel(bulkCallers, func() {
		for {
			size := min(bulkJobs, count-int(taken.Add(bulkJobs)-bulkJobs))
			if size <= 0 {
				return
			}
			insertMany(producer, p.stocked, size)
		}
	})
	return outcome{Jobs: count, Seconds: time.Since(start).Seconds()}
}

func (p *player) enqueueFor(seconds float64, count int, call func(*ledger)) outcome {
	jobs, before := &ledger{}, p.unfinished()
	start := time.Now()
	inParallel(count, func() {
		for time.Since(start).Seconds() < seconds {
			call(jobs)
		}
	})
	took := time.Since(start).Seconds()
	stored := p.unfinished() - before
	if stored != jobs.left() {
		log.Fatalf("%d jobs were sent, and %d stored.", jobs.left(), stored)
	}
	return outcome{Jobs: stored, Seconds: took}
}

// finish stops the client, which makes it write its last completions without waiting for
// its timer, and returns the moment by which all were committed.
func (p *player) finish(client *river.Client[pgx.Tx]) time.Time {
	stopped := make(chan error)
	go func() { stopped <- client.Stop(ctx) }()
	for {
		asked := time.Now()
		if p.unfinished() == 0 {
			check(<-stopped)
			return asked
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (p *player) workOff(workers, cooldownMs int) outcome {
	cooldown := time.Duration(cooldownMs) * time.Millisecond
	client := startWorkers(p.pool, p.stocked, workers, cooldown, cooldown)
	start, count := time.Now(), p.stocked.left()
	p.stocked.unseen.Wait()
	return outcome{Jobs: count, Seconds: p.finish(client).Sub(start).Seconds()}
}

func (p *player) pickUp(fewest int, seconds float64) outcome {
	jobs := &ledger{}
	client := startWorkers(p.pool, jobs, 1, river.FetchCooldownMin, 100*time.Millisecond)
	sample := func() float64 {
		time.Sleep(idle)
		job, start := jobs.next(), time.Now()
		var inserting sync.WaitGroup
		defer inserting.Wait()
		inserting.Go(func() { must(client.Insert(ctx, job, nil)) })
		jobs.unseen.Wait()
		return time.Since(start).Seconds() * 1000
	}
	for range unrecordedPickUps {
		sample()
	}
	var times []float64
	start := time.Now()
	for time.Since(start).Seconds() < seconds || len(times) < fewest {
		times = append(times, sample())
	}
	took := time.Since(start).Seconds()
	p.finish(client)
	return outcome{len(times), took, times}
}
