// Package memory stands in for the service in tests. It keeps jobs in memory and answers the SDK's requests, so
// that the real client and the real worker run against it.
package memory

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"sync"
	"time"

	"leasehold/api"
)

// A Store holds jobs, and a clock that moves only when nothing is ready.
type Store struct {
	mu   sync.Mutex
	now  time.Time
	jobs []*job
	// line has the jobs that are ready or scheduled.
	line map[*job]struct{}
	// places counts the places in line that have been given out.
	places int
}

type job struct {
	Record
	// place orders the jobs that fell due at the same time.
	place int
	// attemptsBefore were made before the job was last replaced.
	attemptsBefore int
	holdsKey       bool

	dependencies, dependants, children []*job
	parent                             *job
	// predecessor held the unique key before, and must end first.
	predecessor *job
}

// NewStore returns an empty store, whose clock shows the present.
func NewStore() *Store { return &Store{now: time.Now().UTC(), line: map[*job]struct{}{}} }

// A Record is a job as it is now, and as it was enqueued or last replaced.
type Record struct {
	api.Job
	Given api.ChildJob
}

// Records lists every job, in the order of their enqueue.
func (s *Store) Records() []Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return recordsOf(s.jobs)
}

// Completion gives what a job's handler completed it with.
func (s *Store) Completion(id string) (result json.RawMessage, children []Record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.find(id)
	return j.Result, recordsOf(j.children)
}

func recordsOf(jobs []*job) []Record {
	records := make([]Record, len(jobs))
	for index, j := range jobs {
		records[index] = j.Record
	}
	return records
}

// Claim leases the next job of the queues, or of any queue if there are none. It moves the clock on if that
// job is not due yet, and returns nil if no job is left to run.
func (s *Store) Claim(queues []string) *api.ClaimedJob {
	s.mu.Lock()
	defer s.mu.Unlock()
	dueAt := func(j *job) time.Time { return later(j.RunAt, s.now) }
	var next *job
	for j := range s.line {
		if len(queues) > 0 && !slices.Contains(queues, j.Queue) {
			continue
		}
		if next == nil || cmp.Or(
			dueAt(j).Compare(dueAt(next)),
			slices.Index(queues, j.Queue)-slices.Index(queues, next.Queue),
			next.Priority-j.Priority,
			j.RunAt.Compare(next.RunAt),
			j.place-next.place,
		) < 0 {
			next = j
		}
	}
	if next == nil {
		return nil
	}
	s.now = dueAt(next)
	for j := range s.line {
		if !j.RunAt.After(s.now) {
			j.State = api.JobStateReady
		}
	}
	return s.lease(next)
}

// ClaimAs leases one job at once, as if it had come to this attempt with this checkpoint.
func (s *Store) ClaimAs(id string, attempt int, checkpoint json.RawMessage) *api.ClaimedJob {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.find(id)
	j.Attempt, j.Checkpoint = attempt-1, checkpoint
	return s.lease(j)
}

func (s *Store) lease(j *job) *api.ClaimedJob {
	const length = 30 * time.Second
	j.State, j.StartedAt = api.JobStateRunning, new(s.now)
	j.Attempt++
	delete(s.line, j)
	j.holdsKey = j.holdsKey && value(j.UniqueUntil) != "started"
	claimed := api.ClaimedJob{
		ID: j.ID, Queue: j.Queue, Type: j.Type, Payload: j.Payload, Group: j.Group, Cost: j.Cost, Metadata: j.Metadata,
		Attempt: j.Attempt, MaxAttempts: j.MaxAttempts, Checkpoint: j.Checkpoint,
		LeaseToken: "test", LeaseSeconds: length.Seconds(), LeaseExpiresAt: time.Now().Add(length),
	}
	// A trip through JSON, so that the handler gets a copy, and null where the service would give null.
	text, _ := json.Marshal(claimed)
	var own api.ClaimedJob
	_ = json.Unmarshal(text, &own)
	return &own
}

// lineUp makes a job due at a time. One in the past counts as now.
func (s *Store) lineUp(j *job, at time.Time) {
	s.places++
	s.line[j] = struct{}{}
	j.RunAt, j.place, j.State = later(at, s.now), s.places, api.JobStateReady
	if at.After(s.now) {
		j.State = api.JobStateScheduled
	}
}

func (s *Store) after(seconds float64) time.Time {
	return s.now.Add(time.Duration(seconds * float64(time.Second)))
}

func (s *Store) find(id string) *job {
	if number, _ := strconv.Atoi(id); number >= 1 && number <= len(s.jobs) && s.jobs[number-1].ID == id {
		return s.jobs[number-1]
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func value[T any](pointer *T) T {
	var zero T
	return valueOr(pointer, zero)
}

func valueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}
