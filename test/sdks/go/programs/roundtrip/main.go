package main

import (
	"context"
	"encoding/json"
	"fmt"

	"leasehold"
	"leasehold/api"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	client := must(leasehold.NewClient("", ""))

	newJob := api.NewJob{Type: new("welcome"), Payload: json.RawMessage(`{"to": "zoë@example.com"}`)}
	id := must(client.EnqueueJobWithResponse(ctx, "emails", newJob)).JSON200.ID
	claimed := must(client.ClaimJobsWithResponse(ctx, api.ClaimRequest{Queues: []string{"emails"}})).JSON200.Jobs[0]

	heartbeat := api.HeartbeatRequest{LeaseToken: claimed.LeaseToken, Progress: json.RawMessage(`{"percent": 50}`)}
	lease := must(client.HeartbeatJobWithResponse(ctx, id, heartbeat)).JSON200
	stale := must(client.CompleteJobWithResponse(ctx, id, api.CompleteRequest{LeaseToken: "stale"}))
	completion := api.CompleteRequest{LeaseToken: claimed.LeaseToken, Result: json.RawMessage(`{"sent": true}`)}
	must(client.CompleteJobWithResponse(ctx, id, completion))

	job := must(client.GetJobWithResponse(ctx, id, nil)).JSON200
	queue := must(client.PatchQueueWithResponse(ctx, "emails", api.QueuePatch{Concurrency: new(7)})).JSON200

	fmt.Printf("%s\n", must(json.Marshal(map[string]any{
		"id":              id,
		"payload":         claimed.Payload,
		"attempt":         claimed.Attempt,
		"cancelRequested": lease.CancelRequested,
		"conflict":        map[string]any{"status": stale.StatusCode(), "code": stale.ApplicationProblemJSON409.Code},
		"state":           job.State,
		"result":          job.Result,
		"concurrency":     queue.Concurrency,
	})))
}
