package leasehold

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"

	"leasehold/api"
)

var errNoWorker = errors.New("leasehold: this Job does not come from a worker; in a test, use leaseholdtest.Run")

// A journal has an attempt's recorded steps, and keeps order among its steps and waits in different goroutines.
type journal struct {
	attempt *attempt
	suspender

	mu       sync.Mutex
	recorded map[string]api.Step
	// replayEndsAt is the last step that the claim brought, until this run has caught up.
	replayEndsAt string
	// uses has the number that each name of this run has come to.
	uses map[string]int
	// inFlight counts the steps that are running or being recorded, and begun all steps and waits so far.
	inFlight, begun int
	// waits are in the order of their arrival. The first has the turn.
	waits []*wait
	// setbacks are in the order of their times.
	setbacks []setback
	// isShut keeps new steps back while the service is asked to suspend the job.
	isShut bool
	// changed is closed at the next change. It is nil while nobody listens.
	changed chan struct{}
}

// nextStep begins every step, wait and call. It gives the name under which that is recorded.
func (job *Job) nextStep(ctx context.Context, name string) (*journal, string, error) {
	a := job.notesOr(nil).attempt
	if a == nil {
		return nil, "", errNoWorker
	} else if err := a.requireLease("steps, waits or calls"); err != nil {
		return nil, "", err
	} else if a.isInBatch.Load() {
		return nil, "", forGood("invalid_request", "A batch handler has no steps, but this one made the step %q.", name)
	}
	j := a.openJournal()
	if a.suspension() != "" {
		return nil, "", j.tellOfSuspension()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.inFlight > 0 && j.isInsideStep(ctx) {
		return nil, "", forGood("nested_step", "The step %q was made inside another step. Make it before or after.", name)
	}
	j.forgetSetbacks()
	// JSON would change such bytes, and a replay would not find the name.
	return j, j.number(strings.ToValidUTF8(name, "\uFFFD")), nil
}

func (a *attempt) openJournal() *journal {
	if a.journal.Load() == nil {
		j := &journal{attempt: a, recorded: map[string]api.Step{}, uses: map[string]int{}}
		j.asking = make(chan struct{}, 1)
		for _, step := range orZero(a.job.Steps) {
			j.recorded[step.Name], j.replayEndsAt = step, step.Name
		}
		a.journal.CompareAndSwap(nil, j)
	}
	return a.journal.Load()
}

// number needs the lock.
func (j *journal) number(name string) string {
	numbered := name
	for j.uses[numbered] > 0 {
		j.uses[name]++
		numbered = name + "#" + strconv.Itoa(j.uses[name])
	}
	j.uses[numbered] = 1
	return numbered
}

// rewind is for a hook that runs the handler again, which is then a replay.
func (j *journal) rewind() { j.change(func() { clear(j.uses) }) }

func (j *journal) find(name string) (step api.Step, isRecorded bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	step, isRecorded = j.recorded[name]
	return step, isRecorded
}

// reach is find for the step or wait that the handler has come to.
func (j *journal) reach(name string, isWait bool) (step api.Step, isRecorded bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	step, isRecorded = j.recorded[name]
	if l := j.attempt.jobLog.Load(); l != nil && isRecorded && isWait && j.replayEndsAt != "" {
		// The run that waited here has sent these lines.
		l.lines.Clear()
	}
	if !isRecorded || name == j.replayEndsAt {
		j.replayEndsAt = ""
	}
	return step, isRecorded
}

// once gives the recorded step, which it first makes if there is none.
func (j *journal) once(ctx context.Context, name string, build stepBuilder) (api.Step, error) {
	if step, isRecorded := j.reach(name, false); isRecorded {
		return step, nil
	}
	if err := j.when(ctx, func() bool { return !j.isShut }, func() { j.inFlight++; j.begun++ }); err != nil {
		return api.Step{}, err
	}
	defer j.change(func() { j.inFlight-- })
	step, err := runStep(context.WithValue(ctx, j, name), build)
	var recorded api.Step
	if step.Name = name; err == nil {
		recorded, err = j.record(step)
	}
	if err != nil {
		j.addSetback(name, err)
	}
	return recorded, err
}

// record heeds no context, since work that is done should not be done again.
func (j *journal) record(step api.NewStep) (api.Step, error) {
	a := j.attempt
	item := api.StepsItem{ID: a.job.ID, LeaseToken: a.job.LeaseToken, Steps: []api.NewStep{step}}
	answer, err := a.service.steps.add(item).wait()
	if err != nil {
		return api.Step{}, a.stepError(step.Name, err)
	} else if len(answer.Steps) != 1 {
		return api.Step{}, errNoStep
	}
	if answer.CancelRequested {
		a.stop(ErrCancelled)
	}
	j.change(func() { j.recorded[step.Name] = answer.Steps[0] })
	return answer.Steps[0], nil
}

func (j *journal) change(edit func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if edit(); j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}

// when waits until the condition holds, and acts under the same lock. It gives up if the handler is to stop.
func (j *journal) when(ctx context.Context, holds func() bool, act func()) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for {
		if j.attempt.suspension() != "" {
			return j.tellOfSuspension()
		} else if cause := cmp.Or(context.Cause(j.attempt.ctx), context.Cause(ctx)); cause != nil {
			return cause
		} else if holds() {
			act()
			return nil
		}
		if j.changed == nil {
			j.changed = make(chan struct{})
		}
		changed := j.changed
		j.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		case <-j.attempt.ctx.Done():
		}
		j.mu.Lock()
	}
}
