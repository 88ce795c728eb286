package leasehold_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"leasehold"
	"leasehold/internal/memory"
	"leasehold/leaseholdtest"
)

// A wire lets a test hold or answer requests on their way to a store. Under synctest, time passes only when
// every goroutine is blocked, and then at once.
type wire struct {
	store  *memory.Store
	bodies chan string
	before func(body string) *http.Response
}

func (w *wire) Do(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(cmp.Or[io.ReadCloser](request.Body, http.NoBody))
	w.bodies <- string(body)
	if response := w.before(string(body)); response != nil {
		return response, nil
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return w.store.Do(request)
}

func connect(t *testing.T, before func(body string) *http.Response) (*leasehold.Client, *wire) {
	w := &wire{store: memory.NewStore(), bodies: make(chan string, 100), before: before}
	client, err := leasehold.New(leasehold.Config{HTTPClient: w})
	if err != nil {
		t.Fatal(err)
	}
	return client, w
}

func answer(status int, text string) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(text))}
}

// begin starts an enqueue, and returns once it can get no further.
func begin(ctx context.Context, client *leasehold.Client, name string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := client.Enqueue(ctx, leasehold.NewJob{Queue: "q", Type: name})
		done <- err
	}()
	synctest.Wait()
	return done
}

func TestACallerWhoLeavesIsToldTheTruthAndHarmsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		client, w := connect(t, func(string) *http.Response { <-gate; return nil })
		early, leaveEarly := context.WithCancel(t.Context())
		late, leaveLate := context.WithCancel(t.Context())
		first := begin(t.Context(), client, "first")
		unsent, sent, stays := begin(early, client, "unsent"), begin(late, client, "sent"), begin(t.Context(), client, "stays")
		leaveEarly()
		synctest.Wait()
		gate <- struct{}{}
		synctest.Wait()
		leaveLate()

		for done, want := range map[<-chan error]bool{unsent: false, sent: true} {
			err := <-done
			if silence, _ := errors.AsType[*leasehold.NoAnswer](err); !errors.Is(err, context.Canceled) || silence.MayHaveArrived != want {
				t.Errorf("got %v, want MayHaveArrived %v", err, want)
			}
		}
		close(gate)
		if err := errors.Join(<-first, <-stays); err != nil || len(w.store.Records()) != 3 || len(w.bodies) != 2 {
			t.Errorf("got %v, and %d jobs in %d requests", err, len(w.store.Records()), len(w.bodies))
		}
	})
}

func TestASlowRequestIsOvertaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		defer close(gate)
		client, _ := connect(t, func(body string) *http.Response {
			if strings.Contains(body, "slow") {
				<-gate
			}
			return nil
		})
		begin(t.Context(), client, "slow")
		if err := <-begin(t.Context(), client, "quick"); err != nil {
			t.Error(err)
		}
	})
}

func TestAJobThatMetALockIsSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		locks := 2
		client, w := connect(t, func(string) *http.Response {
			if locks--; locks < 0 {
				return nil
			}
			return answer(http.StatusOK, `{"results":[{"ok":false,"code":"unavailable"}]}`)
		})
		if err := <-begin(t.Context(), client, "locked"); err != nil || len(w.store.Records()) != 1 {
			t.Errorf("got %v, and %d jobs", err, len(w.store.Records()))
		}
	})
}

func TestRetriesHeedRetryAfterAndEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, w := connect(t, func(string) *http.Response {
			response := answer(http.StatusServiceUnavailable, `{"code":"unavailable"}`)
			response.Header.Set("Retry-After", "6")
			return response
		})
		refusal, _ := errors.AsType[*leasehold.Refusal](<-begin(t.Context(), client, "late"))
		if refusal == nil || refusal.Status != http.StatusServiceUnavailable || len(w.bodies) != 3 {
			t.Errorf("got %v after %d tries, want 503 after those at 0, 6 and 12 s", refusal, len(w.bodies))
		}
	})
}

func TestACallerWhoseTimeRunsOutIsToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _ := connect(t, func(string) *http.Response { return answer(http.StatusBadGateway, "") })
		for name, call := range map[string]func(context.Context) error{
			"Enqueue": func(ctx context.Context) error { return <-begin(ctx, client, "late") },
			"Wait":    func(ctx context.Context) error { _, err := client.Wait(ctx, "1"); return err },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if err := call(ctx); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "http_502") {
				t.Errorf("%s gave %v", name, err)
			}
		}
	})
}

func TestARedirectIsNamed(t *testing.T) {
	for _, status := range []int{http.StatusMovedPermanently, http.StatusPermanentRedirect} {
		routes := http.NewServeMux()
		routes.Handle("/v1/", http.RedirectHandler("/moved", status))
		server := httptest.NewServer(routes)
		defer server.Close()
		client, _ := leasehold.New(leasehold.Config{URL: server.URL})
		_, err := client.Enqueue(t.Context(), leasehold.NewJob{Queue: "q"})
		refusal, _ := errors.AsType[*leasehold.Refusal](err)
		if refusal == nil || refusal.Status != status || !strings.Contains(refusal.Detail, "redirects to "+server.URL+"/moved") {
			t.Errorf("got %v for a %d", err, status)
		}
	}
}

func TestRawJSONIsSentAsItIs(t *testing.T) {
	client, w := connect(t, func(string) *http.Response { return nil })
	const payload = `{ "b": 1.0,  "a": "<" }`
	_, err := client.Enqueue(t.Context(), leasehold.NewJob{Queue: "q", Payload: json.RawMessage(payload)})
	if body := <-w.bodies; err != nil || !strings.Contains(body, payload) {
		t.Errorf("sent %s, and got %v", body, err)
	}
}

func TestAFieldsOwnEncodingIsUsed(t *testing.T) {
	type sum struct{ Total big.Int }
	queue, task := leaseholdtest.NewQueue(t), leasehold.Task[sum, struct{}]{Name: "sum", Queue: "q"}
	if _, err := task.Enqueue(t.Context(), queue.Client, sum{*big.NewInt(7)}); err != nil {
		t.Fatal(err)
	}
	leaseholdtest.RequireEnqueued(queue, task, sum{*big.NewInt(7)})
}

type share float64

func (s share) Validate() error {
	if s > 1 {
		return errors.New("more than the whole")
	}
	return nil
}

var divide = leasehold.Task[share, share]{Name: "divide", Queue: "q"}

func TestAPayloadThatDoesNotFitIsNotSent(t *testing.T) {
	queue := leaseholdtest.NewQueue(t)
	for _, job := range []leasehold.NewJob{
		divide.Job(2), divide.Job(share(math.NaN())), {Queue: "q", Payload: json.RawMessage(`1}, {"queue": "other"`)},
	} {
		if _, err := queue.Client.EnqueueBulk(t.Context(), divide.Job(1), job); !errors.Is(err, leasehold.ErrInvalidPayload) {
			t.Errorf("got %v for %v", err, job.Payload)
		}
	}
	if jobs := queue.Jobs(); len(jobs) > 0 {
		t.Errorf("stored %v", jobs)
	}
}

func TestACallsOptionsOverrideTheTasks(t *testing.T) {
	task := divide
	task.Options = leasehold.Options{Delay: time.Hour, Retry: leasehold.Retry{Strategy: "fixed", Base: new(time.Minute)}}
	const start = `{"queue":"q","retry":{"baseSeconds":`
	for want, options := range map[string]leasehold.Options{
		start + `0,"strategy":"fixed"},"type"`:                          {Delay: -1, Retry: leasehold.Retry{Base: new(time.Duration(0))}},
		start + `60,"strategy":"fixed"},"runAt":"2031-03-04T00:00:00Z"`: {RunAt: time.Date(2031, 3, 4, 0, 0, 0, 0, time.UTC)},
	} {
		if got, _ := json.Marshal(task.Job(1, options)); !strings.HasPrefix(string(got), want) {
			t.Errorf("got %s, want it to start with %s", got, want)
		}
	}
}

func TestALaterRefusalDoesNotHideThatAJobMayBeStored(t *testing.T) {
	for _, refusal := range []*http.Response{answer(401, `{"code":"unauthorized"}`), answer(403, "a proxy's page")} {
		synctest.Test(t, func(t *testing.T) {
			answers := make(chan *http.Response, 2)
			answers <- answer(http.StatusGatewayTimeout, "")
			answers <- refusal
			client, _ := connect(t, func(string) *http.Response { return <-answers })
			err := <-begin(t.Context(), client, "doubtful")
			silence, _ := errors.AsType[*leasehold.NoAnswer](err)
			cause, _ := errors.AsType[*leasehold.Refusal](err)
			if silence == nil || !silence.MayHaveArrived || cause.Status != refusal.StatusCode {
				t.Errorf("got %v", err)
			}
		})
	}
}
