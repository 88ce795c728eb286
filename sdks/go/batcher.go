package leasehold

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
)

const (
	maxJobs      = 1000
	batchBytes   = 4 << 20
	requestBytes = 31 << 20
)

// A batcher sends an item at once when idle, and gathers items while a call is in flight.
type batcher[Item any] struct {
	send func(items []Item) ([]verdict, error)

	mu      sync.Mutex
	waiting []entry[Item]
	sending bool
}

// verdict is what a worker reads from a job's result in any of the four batch calls.
type verdict struct {
	Refusal
	OK              bool `json:"ok"`
	CancelRequested bool `json:"cancelRequested"`
}

type entry[Item any] struct {
	item   Item
	size   int
	answer func(verdict, error)
}

func (b *batcher[Item]) do(ctx context.Context, item Item) (verdict, error) {
	text, err := json.Marshal(item)
	if err != nil {
		return verdict{}, &Refusal{"invalid_request", "It cannot be sent as JSON: " + err.Error()}
	}
	// The service may hang up on such a body, which would look like an outage and be retried for ever.
	if len(text) > requestBytes {
		return verdict{}, &Refusal{"too_large", fmt.Sprintf("%d bytes do not fit in a request.", len(text))}
	}

	var result verdict
	done := make(chan error, 1)
	b.add(entry[Item]{item, len(text), func(v verdict, err error) {
		result = v
		done <- err
	}})
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return verdict{}, ctx.Err()
	}
}

func (b *batcher[Item]) add(e entry[Item]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting = append(b.waiting, e)
	if !b.sending {
		b.sending = true
		go func() {
			for batch := b.take(); len(batch) > 0; batch = b.take() {
				b.deliver(batch)
			}
		}()
	}
}

func (b *batcher[Item]) take() (batch []entry[Item]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	count, size := 0, 0
	for ; count < min(len(b.waiting), maxJobs); count++ {
		if size += b.waiting[count].size; count > 0 && size > batchBytes {
			break
		}
	}
	batch, b.waiting = b.waiting[:count], b.waiting[count:]
	b.sending = count > 0
	return batch
}

func (b *batcher[Item]) deliver(batch []entry[Item]) {
	items := make([]Item, len(batch))
	for i, e := range batch {
		items[i] = e.item
	}
	verdicts, err := b.send(items)
	if err == nil && len(verdicts) != len(batch) {
		err = fmt.Errorf("leasehold: got %d results for %d jobs", len(verdicts), len(batch))
	}
	if len(batch) > 1 && requestAtFault(err) != nil {
		// One bad item has the whole call refused. Halving finds it and spares the others.
		b.deliver(batch[:len(batch)/2])
		b.deliver(batch[len(batch)/2:])
		return
	}
	for i, e := range batch {
		switch {
		case err != nil:
			e.answer(verdict{}, err)
		case !verdicts[i].OK:
			e.answer(verdict{}, &verdicts[i].Refusal)
		default:
			e.answer(verdicts[i], nil)
		}
	}
}
