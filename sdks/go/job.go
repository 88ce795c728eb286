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

	mu         sync.Mutex
	unsent     api.HeartbeatItem
	checkpoint json.RawMessage
	children   []api.ChildJob
}

// ReportProgress shows a value to whoever watches the job. It is sent within a second.
func (j *Job) ReportProgress(progress any) error {
	text, err := json.Marshal(progress)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unsent.Progress = text
	return nil
}

// SaveCheckpoint keeps a value for later attempts. It is sent within a second, and with a fail or release.
func (j *Job) SaveCheckpoint(checkpoint any) error {
	text, err := json.Marshal(checkpoint)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.unsent.Checkpoint, j.checkpoint = text, text
	return nil
}

// AddChild enqueues a job when this one completes, in the same commit.
func (j *Job) AddChild(child api.ChildJob) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.children = append(j.children, child)
}

// nextHeartbeat carries what the handler has noted since the last one.
func (j *Job) nextHeartbeat() (item api.HeartbeatItem, hasNews bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	item, j.unsent = j.unsent, api.HeartbeatItem{}
	item.ID, item.LeaseToken = j.ID, j.LeaseToken
	return item, item.Progress != nil || item.Checkpoint != nil
}

func (j *Job) saved() (checkpoint json.RawMessage, children []api.ChildJob) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.checkpoint, j.children
}
