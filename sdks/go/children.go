package leasehold

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"leasehold/api"
)

// metadataBytes is the service's limit.
const metadataBytes = 4096

// A child is a job that a handler has given, and that has not passed the enqueue hooks yet.
type child struct {
	wire     api.ChildJob
	inherits bool
}

func toChildren(jobs []NewJob) ([]child, error) {
	wires, err := allToWire(jobs)
	children := make([]child, len(wires))
	for index, wire := range wires {
		children[index] = child{wire, jobs[index].Inherit}
	}
	return children, err
}

// adoptChildren takes over the children that were added for the completion.
func (a *attempt) adoptChildren(ctx context.Context) error {
	children, err := a.notes.takeChildren()
	if err != nil {
		return err
	}
	return a.passHooks(ctx, children, a.notes.adopt)
}

// passHooks hands adopt the children as the enqueue hooks leave them.
func (a *attempt) passHooks(ctx context.Context, children []child, adopt func([]api.ChildJob)) error {
	if len(children) == 0 {
		return nil
	} else if err := a.requireLease("children"); err != nil {
		return err
	}
	wires := make([]api.ChildJob, len(children))
	for index, child := range children {
		wires[index] = child.wire
		wires[index].Queue = cmp.Or(child.wire.Queue, new(a.job.Queue))
	}
	layers := a.settings.Middleware
	if slices.ContainsFunc(children, func(c child) bool { return c.inherits }) {
		layers = slices.Concat([]Middleware{markHeirs(children)}, layers, []Middleware{{Enqueue: a.bequeath}})
	}
	_, err := enqueueThrough(ctx, layers, ViaChild, wires, func(_ context.Context, jobs []api.ChildJob) ([]Enqueued, error) {
		adopt(jobs)
		return nil, nil
	})
	return err
}

// markHeirs comes before the program's hooks. The marks stay with the jobs, however those rearrange them.
func markHeirs(children []child) Middleware {
	return Middleware{Enqueue: func(ctx context.Context, call EnqueueCall, next Enqueuer) ([]Enqueued, error) {
		for index, child := range children {
			call.Jobs[index].Inherit, call.Jobs[index].hasOwnMetadata = child.inherits, child.wire.Metadata != nil
		}
		return next(ctx, call)
	}}
}

// bequeath comes after the program's hooks. The service's own inherit would apply to all children or none, and would
// take a traceparent that a hook has added for metadata of the child's own.
func (a *attempt) bequeath(ctx context.Context, call EnqueueCall, next Enqueuer) ([]Enqueued, error) {
	call.Jobs = slices.Clone(call.Jobs)
	for index := range call.Jobs {
		heir := &call.Jobs[index]
		if !heir.Inherit {
			continue
		}
		heir.Group, heir.Priority = cmp.Or(heir.Group, orZero(a.job.Group)), cmp.Or(heir.Priority, a.job.Priority)
		if tags := orZero(a.job.Tags); heir.Tags == nil && len(tags) > 0 {
			heir.Tags = tags
		}
		if inherited := orZero(a.job.Metadata); !heir.hasOwnMetadata && len(inherited) > 0 && fitsMetadata(inherited) {
			heir.Metadata = addIfRoom(inherited, heir.Metadata)
		}
	}
	return next(ctx, call)
}

func addIfRoom(metadata, added map[string]string) map[string]string {
	merged := maps.Clone(metadata)
	maps.Copy(merged, added)
	if !fitsMetadata(merged) {
		return metadata
	}
	return merged
}

// fitsMetadata may be false even for a job's own, if it came as an SQS message.
func fitsMetadata(metadata map[string]string) bool {
	text, _ := marshal(metadata)
	return len(text) <= metadataBytes
}
