package leasehold

import (
	"context"
	"fmt"

	"leasehold/api"
	"leasehold/internal/fit"
)

// Inputs reads the job's dependencies and its steps' children as they are now, oldest first. [Task.ResultOf]
// gives the result of one its type.
func (j *Job) Inputs(ctx context.Context) ([]api.JobInput, error) {
	a := j.notesOr(nil).attempt
	if a == nil {
		return nil, errNoWorker
	} else if err := a.requireLease("inputs"); err != nil {
		return nil, err
	} else if a.suspension() != "" {
		return nil, a.journal.Load().tellOfSuspension()
	}
	inputs := []api.JobInput{}
	for request := (api.InputsRequest{LeaseToken: a.job.LeaseToken}); ; {
		page, err := a.service.inputs(ctx, a.job.ID, request)
		if err != nil {
			return nil, a.leaseError(err)
		}
		inputs = append(inputs, page.Jobs...)
		if request.Cursor = page.NextCursor; request.Cursor == nil {
			return inputs, nil
		}
	}
}

// ResultOf reads one of [Job.Inputs] as a job of the task. If that failed or was cancelled, the error is a
// [*ChildFailed].
func (t Task[Payload, Result]) ResultOf(input api.JobInput) (result Result, err error) {
	switch input.State {
	case api.JobStateCompleted:
		if result, err = fit.Decode[Result]("result", input.Result); err != nil {
			err = forGood("invalid_result", "Job %s does not fit the task %q: %w", input.ID, t.Name, err)
		}
		return result, err
	case api.JobStateFailed, api.JobStateCancelled:
		return result, failureOf(input)
	}
	return result, fmt.Errorf("leasehold: job %s is %s, and has no result yet", input.ID, input.State)
}

func failureOf(job api.JobInput) *ChildFailed {
	last := orZero(job.Error)
	return &ChildFailed{ID: job.ID, State: job.State, Message: last.Message, Code: orZero(last.Code)}
}

// fillFromInputs adds the results and errors for which a wait's record had no room.
func (j *Job) fillFromInputs(ctx context.Context, jobs []api.JobInput) error {
	inputs, err := j.Inputs(ctx)
	byID := map[string]api.JobInput{}
	for _, input := range inputs {
		byID[input.ID] = input
	}
	for index, job := range jobs {
		jobs[index].Result, jobs[index].Error = byID[job.ID].Result, byID[job.ID].Error
	}
	return err
}
