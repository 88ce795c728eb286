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
	// One for each instance.
	pools   []*pgxpool.Pool
	stocked *ledger
}

func (p *player) take(s step) outcome {
	var producers []*river.Client[pgx.Tx]
	for _, pool := range p.pools {
		producers = append(producers, newProducer(pool))
	}
	switch s.Name {
	case "stock":
		return p.stock(producers[0], s.Jobs)
	case "enqueue":
		return p.enqueueFor(s.Seconds, callers, func(jobs *ledger, caller int) {
			must(producers[caller%len(producers)].Insert(ctx, jobs.next(), nil))
		})
	case "bulk":
		return p.enqueueFor(s.Seconds, bulkCallers, func(jobs *ledger, _ int) { insertMany(producers[0], jobs, bulkJobs) })
	case "latency":
		return p.pickUp(s.Jobs, s.Seconds)
	case "drain":
		return p.workOff(p.setting("workers", 5000), p.setting("drainCooldown", 1))
	default:
		return p.workOff(callers/p.Instances, p.setting("workCooldown", 1))
	}
}

func inParallel(count int, loop func(index int)) {
	var group sync.WaitGroup
	for index := range count {
		group.Go(func() { loop(index) })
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
	check(p.pools[0].QueryRow(ctx, "select count(*) from river_job where state <> 'completed'").Scan(&count))
	return count
}

func (p *player) stock(producer *river.Client[pgx.Tx], count int) outcome {
	p.stocked = &ledger{}
	start := time.Now()
	var taken atomic.Int64
	inParallel(bulkCallers, func(int) {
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

func (p *player) enqueueFor(seconds float64, count int, call func(*ledger, int)) outcome {
	jobs, before := &ledger{}, p.unfinished()
	start := time.Now()
	inParallel(count, func(caller int) {
		for time.Since(start).Seconds() < seconds {
			call(jobs, caller)
		}
	})
	took := time.Since(start).Seconds()
	stored := p.unfinished() - before
	if stored != len(jobs.deliveries) {
		log.Fatalf("%d jobs were sent, and %d stored.", len(jobs.deliveries), stored)
	}
	return outcome{Jobs: stored, Seconds: took}
}

// finish stops the clients, which makes them write their last completions without waiting for
// their timers, and returns the moment by which all were committed.
func (p *player) finish(clients ...*river.Client[pgx.Tx]) time.Time {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	for _, client := range clients {
		stopping.Go(func() { check(client.Stop(ctx)) })
	}
	for {
		asked := time.Now()
		if p.unfinished() == 0 {
			return asked
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (p *player) workOff(workers, cooldownMs int) outcome {
	cooldown := time.Duration(cooldownMs) * time.Millisecond
	clients := make([]*river.Client[pgx.Tx], len(p.pools))
	p.stocked.starting.Add(1)
	inParallel(len(clients), func(i int) { clients[i] = startWorkers(p.pools[i], p.stocked, workers, cooldown, cooldown) })
	start := time.Now()
	p.stocked.starting.Done()
	p.stocked.unseen.Wait()
	return outcome{Jobs: len(p.stocked.deliveries), Seconds: p.finish(clients...).Sub(start).Seconds()}
}

func (p *player) pickUp(fewest int, seconds float64) outcome {
	jobs := &ledger{}
	client := startWorkers(p.pools[0], jobs, 1, river.FetchCooldownMin, 100*time.Millisecond)
	sample := func() float64 {
		time.Sleep(time.Duration(p.IdleMs) * time.Millisecond)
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
