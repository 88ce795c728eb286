package leasehold

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"leasehold/api"
)

const (
	defaultLinger = 50 * time.Millisecond
	// leastLinger keeps jobs together whose slots come free at about the same time.
	leastLinger = 10 * time.Millisecond
	// longestStraggle is how long a batch that is due waits for a job that is still in its middleware.
	longestStraggle = time.Second
)

// A gatherer collects a worker's jobs for one batch handler.
type gatherer struct {
	*Running
	task    string
	handler *batchHandler
	most    int

	mu sync.Mutex
	// open is nil while no job waits.
	open *batch
}

type batch struct {
	members []*member
	// dueAt is when its oldest job has lingered long enough.
	dueAt  time.Time
	closed chan struct{}
}

func newGatherers(r *Running) map[string]*gatherer {
	gatherers := map[string]*gatherer{}
	for _, task := range r.settings.Tasks {
		if task.batch != nil {
			most := min(task.batch.MaxJobs, r.settings.Concurrency)
			gatherers[task.Name] = &gatherer{Running: r, task: task.Name, handler: task.batch, most: most}
		}
	}
	return gatherers
}

// askForBatch has the service gather the jobs of a waiting claim, if no other handler would be kept waiting.
func (r *Running) askForBatch(request *api.ClaimRequest) {
	for _, g := range r.gatherers {
		if len(r.settings.Handlers) == 1 && g.handler.Linger > 0 {
			request.MinJobs = new(min(g.missing(), *request.MaxJobs))
			request.LingerSeconds = new(g.handler.Linger.Seconds())
		}
	}
}

// missing is how many more jobs would fill a batch, after those that have their slots.
func (g *gatherer) missing() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.most - (len(orZero(g.open).members)+g.stragglers())%g.most
}

// stragglers counts the task's jobs that have a slot and have not joined yet.
func (g *gatherer) stragglers() (count int) {
	for _, a := range g.slots.allRunning() {
		if orZero(a.job.Type) == g.task && !a.isInBatch.Load() && a.ctx.Err() == nil {
			count++
		}
	}
	return count
}

// join waits for the member's outcome.
func (g *gatherer) join(m *member) (any, error) {
	b := g.add(m)
	// This has the batch's watcher look again.
	g.slots.change(func() {})
	select {
	case <-m.done:
	case <-m.ctx.Done():
		g.mu.Lock()
		if g.open == b {
			b.dropStopped()
		}
		g.mu.Unlock()
		<-m.done
	}
	return m.result, m.err
}

func (g *gatherer) add(m *member) *batch {
	linger := cmp.Or(g.handler.Linger, defaultLinger)
	if createdAt := m.attempt.job.CreatedAt; createdAt != nil {
		linger -= max(m.attempt.lease.now().Sub(*createdAt), 0)
	}
	// Its time-out runs meanwhile, so half of that is kept for the handler.
	if timeoutAt := m.attempt.lease.timeoutAt; !timeoutAt.IsZero() {
		linger = min(linger, timeoutAt.Sub(m.attempt.lease.now())/2)
	}
	dueAt := time.Now().Add(max(linger, 0))

	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == nil {
		g.open = &batch{dueAt: dueAt, closed: make(chan struct{})}
		go g.watch(g.open)
	}
	b := g.open
	if b.members = append(b.members, m); dueAt.Before(b.dueAt) {
		b.dueAt = dueAt
	}
	if m.attempt.isInBatch.Store(true); len(b.members) == g.most {
		g.close()
	}
	return b
}

// watch closes a batch that does not fill up.
func (g *gatherer) watch(b *batch) {
	changed := g.slots.watch()
	defer g.slots.unwatch(changed)
	time.Sleep(leastLinger)
	// The stop of a worker changes its slots too.
	for wait := g.closeIfDue(b); wait > 0; wait = g.closeIfDue(b) {
		select {
		case <-changed:
		case <-time.After(wait):
		case <-b.closed:
		}
	}
}

// closeIfDue gives the time until the batch may next be due, or zero once it is closed.
func (g *gatherer) closeIfDue(b *batch) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open != b {
		return 0
	}
	wait := time.Until(b.dueAt)
	if wait > 0 && (g.claimsNothing || g.working.Err() != nil || g.slots.tally().isFull) {
		b.dueAt, wait = time.Now(), 0
	}
	if wait <= 0 && g.stragglers() > 0 {
		wait += longestStraggle
	}
	if wait <= 0 {
		g.close()
	}
	return max(wait, 0)
}

// close needs the lock.
func (g *gatherer) close() {
	b := g.open
	g.open = nil
	close(b.closed)
	if b.dropStopped(); len(b.members) > 0 {
		go g.handler.run(g.values, b.members)
	}
}

// dropStopped leaves out the jobs that were cancelled or lost.
func (b *batch) dropStopped() {
	b.members = slices.DeleteFunc(b.members, func(m *member) bool {
		if m.err = context.Cause(m.ctx); m.err == nil {
			return false
		}
		close(m.done)
		return true
	})
}
