package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"time"

	"leasehold"
	"leasehold/api"
)

type appError struct{ text string }

func (e *appError) Error() string { return e.text }

// unruly is an error whose methods do what it is told to.
type unruly struct {
	Text                          string
	onError, onUnwrap, onIs, onAs func()
}

func (u unruly) Error() string { call(u.onError); return u.Text }
func (u unruly) Unwrap() error { call(u.onUnwrap); return nil }
func (u unruly) Is(error) bool { call(u.onIs); return false }
func (u unruly) As(any) bool   { call(u.onAs); return false }

// marshaler is a result whose MarshalJSON does what it is told to.
type marshaler func()

func (m marshaler) MarshalJSON() ([]byte, error) { m(); return []byte("{"), nil }

func call(method func()) {
	if method != nil {
		method()
	}
}

func explode() { panic("boom") }
func block()   { select {} }

type misdeed func(job *leasehold.Job) (any, error)

func failing(err error) misdeed    { return func(*leasehold.Job) (any, error) { return "ok", err } }
func returning(result any) misdeed { return func(*leasehold.Job) (any, error) { return result, nil } }
func panicking(value any) misdeed  { return func(*leasehold.Job) (any, error) { panic(value) } }

func doing(deed func(job *leasehold.Job)) misdeed {
	return func(job *leasehold.Job) (any, error) { deed(job); return "ok", nil }
}

func inGoroutine(deed func()) misdeed {
	return doing(func(job *leasehold.Job) { job.Go(func() error { deed(); return nil }) })
}

func cyclicMap() map[string]any {
	value := map[string]any{}
	value["self"] = value
	return value
}

func selfWrapping() error {
	failure := &leasehold.Failure{Code: "ouroboros"}
	failure.Err = failure
	return failure
}

var lastJob *leasehold.Job

var misdeeds = map[string]misdeed{
	"nil error":                 failing((*appError)(nil)),
	"nil Failure":               failing((*leasehold.Failure)(nil)),
	"nil Release within":        failing(fmt.Errorf("boom: %w", (*leasehold.Release)(nil))),
	"nil error in a Failure":    failing(&leasehold.Failure{Err: (*appError)(nil), Code: "kept"}),
	"Error panics":              failing(unruly{Text: "a clue", onError: explode}),
	"Error blocks":              failing(unruly{onError: block}),
	"Error exits":               failing(unruly{onError: runtime.Goexit}),
	"Unwrap panics":             failing(unruly{Text: "a clue", onUnwrap: explode}),
	"Is panics":                 failing(unruly{Text: "a clue", onIs: explode}),
	"As panics":                 failing(unruly{Text: "a clue", onAs: explode}),
	"error wraps itself":        failing(errors.Join(selfWrapping())),
	"huge error":                func(*leasehold.Job) (any, error) { return nil, errors.New(strings.Repeat("boom", 10<<20)) },
	"error with a line break":   failing(errors.New("one\n\x1b[2Jtwo")),
	"retry after ages":          failing(&leasehold.Failure{Err: errors.New("boom"), RetryAfter: math.MaxInt64}),
	"unknown hold":              failing(&leasehold.Release{Hold: "world"}),
	"panic with nil":            panicking(nil),
	"panic with a cycle":        panicking(cyclicMap()),
	"panic with a broken error": panicking(selfWrapping()),
	"Goexit":                    doing(func(*leasehold.Job) { runtime.Goexit() }),
	"cyclic result":             returning(cyclicMap()),
	"deep result":               returning(json.RawMessage(strings.Repeat("[", 300) + strings.Repeat("]", 300))),
	"MarshalJSON lies":          returning(marshaler(func() {})),
	"MarshalJSON panics":        returning(marshaler(explode)),
	"MarshalJSON blocks":        returning(marshaler(block)),
	"goroutine panics":          inGoroutine(explode),
	"goroutine exits":           inGoroutine(runtime.Goexit),
	"changes the job": doing(func(job *leasehold.Job) {
		*job.Type = "another"
		job.ClaimedJob = api.ClaimedJob{ID: "0", Cost: -5}
	}),
	"wipes the job":    doing(func(job *leasehold.Job) { *job = leasehold.Job{} }),
	"keeps the job":    doing(func(job *leasehold.Job) { lastJob = job }),
	"uses an old job":  doing(func(*leasehold.Job) { lastJob.AddChild(api.ChildJob{}) }),
	"child with a NaN": doing(func(job *leasehold.Job) { job.AddChildren(leasehold.NewJob{Payload: math.NaN()}) }),
	"child out of range": doing(func(job *leasehold.Job) {
		job.AddChildren(leasehold.NewJob{Options: leasehold.Options{Timeout: -time.Second}})
	}),
	"huge checkpoint": func(job *leasehold.Job) (any, error) {
		return nil, errors.Join(job.SaveCheckpoint(strings.Repeat("x", 2<<20)), errors.New("boom"))
	},
}

func misbehave(_ context.Context, job *leasehold.Job) (any, error) {
	var name string
	if err := json.Unmarshal(job.Payload, &name); err != nil {
		return nil, err
	}
	return misdeeds[name](job)
}
