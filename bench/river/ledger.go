package main

import (
	"context"
	"crypto/rand"
	"log"
	"strings"
	"sync"

	"github.com/riverqueue/river"
)

type payload struct {
	N    int    `json:"n"`
	Text string `json:"text"`
}

func (payload) Kind() string { return "bench" }

// filler brings a payload's JSON to about 200 bytes.
var filler = strings.Repeat(rand.Text(), 7)[:180]

// ledger numbers the jobs of a run, works them, and proves that each was delivered once.
type ledger struct {
	river.WorkerDefaults[payload]
	mutex      sync.Mutex
	deliveries []int
	unseen     sync.WaitGroup
	// Handlers wait for this, since a library's start-up is not timed.
	starting sync.WaitGroup
}

func (l *ledger) next() payload {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.deliveries = append(l.deliveries, 0)
	l.unseen.Add(1)
	return payload{len(l.deliveries) - 1, filler}
}

func (l *ledger) Work(_ context.Context, job *river.Job[payload]) error {
	l.starting.Wait()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.deliveries[job.Args.N]++; l.deliveries[job.Args.N] > 1 {
		log.Fatalf("Job %d was delivered twice.", job.Args.N)
	}
	l.unseen.Done()
	return nil
}
