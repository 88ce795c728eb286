package leasehold

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"leasehold/internal/inspect"
)

// textBytes is more than the service keeps of an error.
const textBytes = 16_000

// A fault is a handler's error as plain data. Nothing need call the error's methods again.
type fault struct {
	// err is the error, or a stand-in if its methods cannot be trusted.
	err     error
	message string
	failure Failure
	release *Release
	// isDeliberate means that the handler chose to fail the job, with a Failure.
	isDeliberate bool
}

var goexited = accident(errors.New("the handler ended its goroutine"), "")

func accident(err error, code string) *fault {
	return describe(&Failure{Err: err, Code: code, isAccident: true})
}

// describe does not panic, whatever the error's methods do. It may block if they do.
func describe(err error) *fault {
	f := &fault{err: err}
	isSound := false
	panicked := contain(func() error {
		if inspect.WrapsItself(err) {
			return nil
		}
		if failure, _ := errors.AsType[*Failure](err); failure != nil {
			f.failure, f.isDeliberate = *failure, !failure.isAccident
		}
		if release, _ := errors.AsType[*Release](err); release != nil {
			f.release = new(*release)
		}
		f.message, isSound = trim(err.Error()), true
		return nil
	})
	if isSound {
		return f
	}

	f.message = "the error wraps itself: "
	if panicked != nil {
		f.message = "a method of the error panicked: "
	}
	f.message = trim(f.message + inspect.Dump(withinFailure(err)))
	standIn := f.failure
	standIn.Err, standIn.isAccident = errors.New(f.message), !f.isDeliberate
	f.err = &standIn
	return f
}

// withinFailure takes off one Failure, whose own fields would say nothing of the broken error within.
func withinFailure(err error) error {
	if failure, ok := err.(*Failure); ok && failure != nil && failure.Err != nil {
		return failure.Err
	}
	return err
}

// contain turns a panic into a Failure, and a nil pointer in an error into nil.
func contain(work func() error) (err error) {
	hasReturned := false
	defer func() {
		// What recover gives does not tell: under GODEBUG=panicnil=1 it can be nil.
		if !hasReturned {
			err = &Failure{Err: &panicError{recover()}, Code: "panic", stack: string(debug.Stack()), isAccident: true}
		}
	}()
	err = work()
	hasReturned = true
	if inspect.IsNil(err) {
		return nil
	}
	return err
}

// A panicError shows its value only when asked, because that may panic or block in turn.
type panicError struct{ value any }

func (p *panicError) Error() string { return fmt.Sprint("panic: ", inspect.Show(p.value)) }

func trim(text string) string { return text[:min(len(text), textBytes)] }

// A logger is one whose panic costs no job.
type logger struct{ *slog.Logger }

func (l logger) warn(message string, attributes ...any) {
	if l.Logger != nil {
		_ = contain(func() error { l.Warn(message, attributes...); return nil })
	}
}
