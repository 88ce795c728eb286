// Takes a job through its life with the client that ogen generates into ./api, and prints the job's id.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"ogen/api"
)

type environment struct{}

func (environment) ApiKey(context.Context, api.OperationName) (api.ApiKey, error) {
	return api.ApiKey{Token: os.Getenv("LEASEHOLD_KEY")}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	client := must(api.NewClient(os.Getenv("LEASEHOLD_URL"), environment{}))

	job := &api.NewJob{Type: api.NewOptString("welcome"), Payload: []byte(`{"to":"ada@example.com"}`)}
	id := must(client.EnqueueJob(ctx, job, api.EnqueueJobParams{Queue: "emails"})).(*api.EnqueuedJob).ID
	claimed := must(client.ClaimJobs(ctx, &api.ClaimRequest{Queues: []string{"emails"}})).(*api.ClaimResponse).Jobs[0]
	completion := &api.CompleteRequest{LeaseToken: claimed.LeaseToken, Result: claimed.Payload}
	must(client.CompleteJob(ctx, completion, api.CompleteJobParams{ID: id}))
	fmt.Print(must(client.GetJob(ctx, api.GetJobParams{ID: id})).(*api.Job).ID)
}
