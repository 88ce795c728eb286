package main

import (
	"crypto/rand"
	"log"
	"strings"
	"sync"
)

type payload struct {
	N    int    `json:"n"`
	Text string `json:"text"`
}

// filler brings a payload's JSON to about 200 bytes.
var filler = strings.Repeat(rand.Text(), 7)[:180]

// ledger numbers the jobs of a run, and proves that each was delivered once.
type ledger struct {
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

func (l *ledger) take(count int) []payload {
	jobs := make([]payload, count)
	for i := range jobs {
		jobs[i] = l.next()
	}
	return jobs
}

// see is all that a handler does.
func (l *ledger) see(job payload) {
	l.starting.Wait()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.deliveries[job.N]++; l.deliveries[job.N] > 1 {
		log.Fatalf("Job %d was delivered twice.", job.N)
	}
	l.unseen.Done()
}
