package leasehold

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"leasehold/api"
	"leasehold/internal/joblog"
)

const (
	// After a refusal, another instance may take the lines.
	logRetryDelay = 5 * time.Second
	// logCatchUp is the longest that a report or a wait is held back for the lines before it.
	logCatchUp = 2 * time.Second
)

// Logger writes to the job's log in the service, within a second, at every level from Debug. It never waits for
// that, and cannot fail the job. For a Job that the program made itself, it is [slog.Default], and for a
// pushed job the worker's own Logger.
func (j *Job) Logger() *slog.Logger {
	a := j.notesOr(nil).attempt
	if a == nil {
		return slog.Default()
	} else if a.pushed != nil {
		return a.log.With("job", a.job.ID)
	}
	if a.jobLog.Load() == nil {
		l := &jobLog{attempt: a, turn: make(chan struct{}, 1)}
		l.logger = joblog.NewLogger(l.add)
		a.jobLog.CompareAndSwap(nil, l)
	}
	return a.jobLog.Load().logger
}

// A jobLog sends an attempt's lines in heartbeats of their own, so that they hold up no renewal.
type jobLog struct {
	attempt *attempt
	logger  *slog.Logger
	lines   joblog.Buffer
	// turn is full while a heartbeat has lines. One at a time keeps them in order.
	turn     chan struct{}
	hasBegun atomic.Bool
	// pauses counts the reports and waits that are to carry the lines instead.
	pauses atomic.Int32
}

func (l *jobLog) add(line api.NewLogLine) {
	if !l.isOver() {
		if l.lines.Add(line); !l.hasBegun.Swap(true) {
			go l.keepSending()
		}
	}
}

func (l *jobLog) isOver() bool { return l.attempt.lease.isDropped() || l.attempt.isLost.Load() }

func (l *jobLog) keepSending() {
	for delay := newsDelay; !l.isOver(); {
		select {
		case <-time.After(delay):
		case <-l.attempt.lease.dropped:
			return
		}
		l.turn <- struct{}{}
		if delay = newsDelay; l.pauses.Load() == 0 && !l.send() {
			delay = logRetryDelay
		}
		<-l.turn
	}
}

// send needs the turn. It reports whether all went well.
func (l *jobLog) send() bool {
	a, parcel := l.attempt, l.lines.Oldest()
	if len(parcel.Lines) == 0 || l.isOver() {
		return !l.isOver()
	}
	answer, err := a.service.logs.add(api.HeartbeatItem{ID: a.job.ID, LeaseToken: a.job.LeaseToken, Log: &parcel.Lines}).wait()
	if err == nil {
		l.lines.Forget(parcel)
	} else if !isRefusedContent(err) {
		a.lease.lose(err, 0)
	}
	if answer.CancelRequested && !l.isOver() {
		a.stop(ErrCancelled)
	}
	return err == nil
}

// pause stops the heartbeats, once they have left no more than a report or a wait can carry.
func (l *jobLog) pause() (resume func()) {
	l.pauses.Add(1)
	patience := logCatchUp
	// The report must still arrive before the time-out.
	if lease := l.attempt.lease; !lease.timeoutAt.IsZero() {
		patience = min(patience, lease.timeoutAt.Sub(lease.now())/2)
	}
	limit, caughtUp := context.WithTimeout(context.Background(), patience)
	go func() {
		defer caughtUp()
		l.turn <- struct{}{}
		for limit.Err() == nil && !l.lines.FitsInACall() && l.send() {
		}
		<-l.turn
	}()
	<-limit.Done()
	return func() { l.pauses.Add(-1) }
}

// lastLines are for the attempt's report, or nil.
func (a *attempt) lastLines() *[]api.NewLogLine {
	if l := a.jobLog.Load(); l != nil {
		if lines := l.lines.Newest().Lines; len(lines) > 0 {
			return &lines
		}
	}
	return nil
}

// sheddingLog repeats a batch without its lines, if they may be why it was refused.
func sheddingLog[Item any](s *service, logOf func(*Item) **[]api.NewLogLine, send sendItems[Item]) sendItems[Item] {
	return func(items []Item) ([]verdict, error) {
		verdicts, refusal := send(items)
		hasLog := func(item Item) bool { return *logOf(&item) != nil }
		if !isRefusedContent(refusal) || len(items) > 1 && !knowsNoLog(refusal) || !slices.ContainsFunc(items, hasLog) {
			return verdicts, refusal
		}
		for index := range items {
			*logOf(&items[index]) = nil
		}
		verdicts, err := send(items)
		if err == nil {
			s.warnOfLostLog(refusal)
		}
		return verdicts, err
	}
}

// warnOfLostLog does so once, since an older service refuses the lines of every job.
func (s *service) warnOfLostLog(refusal error) {
	if !s.hasLostLog.Swap(true) {
		s.log.warn("a job could not send its log", "error", refusal)
	}
}

// knowsNoLog reports whether an instance from before jobs had logs refused a call for its lines.
func knowsNoLog(err error) bool {
	refusal, ok := err.(*Refusal)
	return ok && strings.Contains(refusal.Detail, "log is not a known field")
}
