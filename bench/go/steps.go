package main

import (
	"log"
	"sync"
	"sync/atomic"
	"time"
)

const (
	callers           = 64
	bulkCallers       = 4
	bulkJobs          = 1000
	unrecordedPickUps = 10
)

// player does at each step what the Node contenders do in ../src/peers/steps.ts.
type player struct {
	contender
	idleMs  int
	stocked *ledger
}

func (p *player) take(s step) outcome {
	switch s.Name {
	case "stock":
		return p.stock(s.Jobs)
	case "enqueue":
		return p.enqueueFor(s.Seconds, callers, func(jobs *ledger, caller int) { p.enqueue(jobs.next(), caller) })
	case "bulk":
		return p.enqueueFor(s.Seconds, bulkCallers, func(jobs *ledger, _ int) { p.enqueueMany(jobs.take(bulkJobs)) })
	case "latency":
		return p.pickUp(s.Jobs, s.Seconds)
	default:
		return p.workOff(s.Name)
	}
}

func inParallel(count int, loop func(index int)) {
	var group sync.WaitGroup
	for index := range count {
		group.Go(func() { loop(index) })
	}
	group.Wait()
}

func (p *player) stock(count int) outcome {
	p.stocked = &ledger{}
	start := time.Now()
	var taken atomic.Int64
	inParallel(bulkCallers, func(int) {
		for {
			size := min(bulkJobs, count-int(taken.Add(bulkJobs)-bulkJobs))
			if size <= 0 {
				return
			}
			p.enqueueMany(p.stocked.take(size))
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

// finish stops the workers, which makes them write their last completions without waiting for
// any timer, and returns the moment by which all were committed.
func (p *player) finish(stop func()) time.Time {
	var stopping sync.WaitGroup
	defer stopping.Wait()
	stopping.Go(stop)
	for {
		asked := time.Now()
		if p.unfinished() == 0 {
			return asked
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (p *player) workOff(workload string) outcome {
	p.stocked.starting.Add(1)
	stop := p.work(workload, p.stocked)
	start := time.Now()
	p.stocked.starting.Done()
	p.stocked.unseen.Wait()
	return outcome{Jobs: len(p.stocked.deliveries), Seconds: p.finish(stop).Sub(start).Seconds()}
}

func (p *player) pickUp(fewest int, seconds float64) outcome {
	jobs := &ledger{}
	stop := p.work("latency", jobs)
	sample := func() float64 {
		time.Sleep(time.Duration(p.idleMs) * time.Millisecond)
		job, start := jobs.next(), time.Now()
		var inserting sync.WaitGroup
		defer inserting.Wait()
		inserting.Go(func() { p.enqueue(job, 0) })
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
	p.finish(stop)
	return outcome{len(times), took, times}
}
