package leasehold

import (
	"runtime"
	"sync"
	"time"
)

const (
	mergedJobs = 500
	// Well under the mebibyte that proxies commonly allow.
	mergedBytes = 256 << 10
	// longestHold is how long calls wait behind a request that is not answered.
	longestHold = 250 * time.Millisecond
)

// A merger lets enqueues share requests. It sends at once when idle, and gathers while a request is in flight.
type merger struct {
	sender *sender

	mu      sync.Mutex
	waiting []*enqueueCall
	sending bool
}

func (m *merger) add(call *enqueueCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waiting = append(m.waiting, call)
	if !m.sending {
		m.sending = true
		go m.drain()
	}
}

func (m *merger) drain() {
	for {
		letOthersJoin(m.count)
		calls := m.take()
		if len(calls) == 0 {
			return
		}
		way := make(chan struct{})
		go m.sender.send(calls, sync.OnceFunc(func() { close(way) }))
		select {
		case <-way:
			letReturn(calls)
		case <-time.After(longestHold):
			m.overtake()
		}
	}
}

// letReturn waits until the callers who were just answered have woken. Many call again at once, and would
// otherwise miss the next request and leave it half empty.
func letReturn(calls []*enqueueCall) {
	for _, call := range calls {
		if isClosed(call.done) {
			<-call.returned
		}
	}
}

// overtake sends all that a slow request has held up.
func (m *merger) overtake() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.waiting) > 0 {
		go m.sender.send(m.cut(), func() {})
	}
}

func (m *merger) take() []*enqueueCall {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sending = len(m.waiting) > 0
	return m.cut()
}

func (m *merger) cut() []*enqueueCall {
	return cutBatch(&m.waiting, mergedJobs, mergedBytes, func(call *enqueueCall) int { return call.size })
}

func (m *merger) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.waiting)
}

// cutBatch takes from the head of a line as much as fits in one request. A large item goes alone.
func cutBatch[Item any](line *[]Item, most, mostBytes int, sizeOf func(Item) int) []Item {
	count, size := 0, 0
	for ; count < min(len(*line), most); count++ {
		if size += sizeOf((*line)[count]); count > 0 && size > mostBytes {
			break
		}
	}
	batch := append([]Item(nil), (*line)[:count]...)
	clear((*line)[:count])
	*line = (*line)[count:]
	return batch
}

// letOthersJoin gives way to goroutines that are ready to run, for as long as they add to count. What they
// add then shares a request, and nothing waits for a timer.
func letOthersJoin(count func() int) {
	const mostTurns = 20
	before := -1
	for turn := 0; turn < mostTurns && count() > before; turn++ {
		before = count()
		runtime.Gosched()
	}
}
