package leasehold

import (
	"context"
	"encoding/json"
	"sync"

	"leasehold/api"
)

// A Handler does a job and returns its result, which is encoded as JSON. It should return soon after ctx
// ends: with an error to give the job up, or with nil if the work got done after all.
type Handler func(ctx context.Context, job *Job) (result any, err error)

// Job is one attempt at a job. Payload and Checkpoint are the JSON text as it was sent.
// Its methods are safe for concurrent use.
type Job struct {
	api.ClaimedJob

	once  sync.Once
	notes *notes
}

// ReportProgress shows a value to whoever watches the job. It is sent within a second.
func (j *Job) ReportProgress(progress any) error {
	text, err := json.Marshal(progress)
	if err == nil {
		j.notesOr(nil).write("ReportProgress", func(n *notes) { n.news.Progress, n.progress = text, text })
	}
	return err
}

// SaveCheckpoint keeps a value for later attempts. It is sent within a second, and with a fail or release.
func (j *Job) SaveCheckpoint(checkpoint any) error {
	if err := j.notesOr(nil).attempt.requireLease("checkpoint"); err != nil {
		return err
	}
	text, err := json.Marshal(checkpoint)
	if err == nil {
		j.notesOr(nil).write("SaveCheckpoint", func(n *notes) { n.news.Checkpoint, n.checkpoint = text, text })
	}
	return err
}

// AddChildren enqueues jobs when this one completes, in the same commit. If one of them cannot be stored, this
// job fails for good.
func (j *Job) AddChildren(children ...NewJob) {
	checked, err := toChildren(children)
	if err != nil {
		err = refusedResult("invalid_result", "A child cannot be sent: "+err.Error())
	}
	j.notesOr(nil).addChildren(checked, err)
}

// AddChild is [Job.AddChildren] for one job in the generated client's type.
func (j *Job) AddChild(given api.ChildJob) {
	// A copy, since the handler may go on to change what it points to.
	var own api.ChildJob
	text, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(text, &own)
	}
	if err != nil {
		err = refusedResult("invalid_request", notJSON(err))
	}
	j.notesOr(nil).addChildren([]child{{wire: own}}, err)
}

// Go runs work in a goroutine that is part of the attempt. A panic in one started by a go statement ends the
// whole process; here it fails only this job. The first error or panic ends the handler's context and counts as
// the handler's. The attempt lasts until every such goroutine has returned.
func (j *Job) Go(work func() error) {
	n := j.notesOr(nil)
	n.goroutines.start(work, func(err error) {
		n.log.warn("a goroutine failed while its job's handler was not running", "job", n.jobID, "error", describe(err).message)
	})
}

// Wait waits for the goroutines of [Job.Go], and hands their first error to the handler.
func (j *Job) Wait() error { return j.notesOr(nil).goroutines.wait() }

// notesOr also serves a Job that a program made itself, as a test of a handler may.
func (j *Job) notesOr(fallback *notes) *notes {
	j.once.Do(func() {
		if j.notes == nil && fallback == nil {
			j.notes = &notes{}
		} else if j.notes == nil {
			j.notes = fallback
		}
	})
	return j.notes
}
