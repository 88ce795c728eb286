package leasehold

import (
	"context"
	"sync"
)

// helpers are the goroutines that a handler has started with Job.Go. A sync.WaitGroup would not do: it may
// panic if a stray goroutine adds to it while another waits.
type helpers struct {
	mu      sync.Mutex
	running int
	// idle is closed when running falls to zero.
	idle chan struct{}
	// err is the first failure that nobody has been handed yet.
	err error
	// cancel ends the handler's context. It is nil unless the handler is running.
	cancel context.CancelCauseFunc
}

// around runs a handler, and does not return or unwind before its goroutines have ended.
func (h *helpers) around(ctx context.Context, job *Job, handler Handler) (result any, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	h.setCancel(cancel)
	defer h.setCancel(nil)
	defer func() { err = h.wait() }()
	h.run(func() (err error) {
		result, err = handler(ctx, job)
		return err
	}, func(error) {})
	return result, nil
}

func (h *helpers) setCancel(cancel context.CancelCauseFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.cancel = cancel
}

// start calls unheard with an error that comes when no handler is running.
func (h *helpers) start(work func() error, unheard func(error)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.running++; h.running == 1 {
		h.idle = make(chan struct{})
	}
	go func() {
		defer func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			if h.running--; h.running == 0 {
				close(h.idle)
			}
		}()
		h.run(work, unheard)
	}()
}

func (h *helpers) run(work func() error, unheard func(error)) {
	// This stands if work calls runtime.Goexit.
	err := goexited.err
	defer func() {
		if err != nil && !h.fail(err) {
			unheard(err)
		}
	}()
	err = contain(work)
}

func (h *helpers) fail(err error) (isHeard bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.err == nil {
		h.err = err
	}
	if h.cancel != nil {
		h.cancel(err)
	}
	return h.cancel != nil
}

func (h *helpers) wait() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for h.running > 0 {
		idle := h.idle
		h.mu.Unlock()
		<-idle
		h.mu.Lock()
	}
	err, h.err = h.err, nil
	return err
}
