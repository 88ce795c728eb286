package leasehold

import (
	"math"
	"sync"
	"time"
)

const (
	// With slower laps, waiting for a claim costs the slots too little to be worth leasing early.
	longestLap = 200 * time.Millisecond
	// longestWait is how long a job that was claimed ahead waits for a slot before it goes back.
	longestWait = 2 * longestLap
	// A slot may sit out the claim in flight and then its own. The third is for jobs that end in bunches.
	claimsCovered = 3
	leastSlots    = 4
	mostAhead     = 500
)

// pace judges how many jobs to claim ahead, for the slots that will come free while claims are on their way.
// A lap is the time in which as many jobs end as there are slots.
type pace struct {
	mayClaimAhead bool
	slots         int

	mu         sync.Mutex
	hasBacklog bool
	// claim is a moving average of how long one takes.
	claim, lap time.Duration
	lapBegan   time.Time
	endedInLap int
}

func newPace(w *Worker) *pace {
	isTold := w.Prefetch != 0 || w.Capacity > 0 || w.PollInterval > 0 || w.Cooldown > 0
	mayClaimAhead := !isTold && w.Concurrency >= leastSlots
	return &pace{mayClaimAhead: mayClaimAhead, slots: w.Concurrency, lap: longestLap, lapBegan: time.Now()}
}

func (p *pace) ahead() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.mayClaimAhead || !p.hasBacklog {
		return 0
	}
	// The lap under way counts once it is the slower one, so jobs that turn long are noticed before they end.
	lap := max(p.lap, time.Since(p.lapBegan), 1)
	if lap >= longestLap {
		return 0
	}
	needed := math.Ceil(float64(p.slots) * claimsCovered * p.claim.Seconds() / lap.Seconds())
	return int(min(needed, float64(p.slots), mostAhead))
}

// patience is how long a claim may wait for more slots to come free. The jobs claimed ahead cover that time.
func (p *pace) patience() time.Duration {
	if p.ahead() == 0 {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.claim / 4
}

func (p *pace) jobEnded() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.endedInLap++; p.endedInLap == p.slots {
		p.lap, p.lapBegan, p.endedInLap = time.Since(p.lapBegan), time.Now(), 0
	}
}

// answered notes a claim. The time of a long poll says nothing of the service's speed.
func (p *pace) answered(isFull, wasLongPoll bool, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hasBacklog = isFull
	// One that sat out an outage must not sway the average for long.
	switch took = min(took, longestLap); {
	case wasLongPoll:
	case p.claim == 0:
		p.claim = took
	default:
		p.claim += (took - p.claim) / 5
	}
}
