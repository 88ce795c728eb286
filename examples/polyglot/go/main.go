package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"leasehold"
)

func count(_ context.Context, job *leasehold.Job) (any, error) {
	var payload struct{ Line string }
	if err := json.Unmarshal(job.Payload, &payload); err != nil {
		return nil, &leasehold.Failure{Err: err, Permanent: true}
	}
	return map[string]any{"words": len(strings.Fields(payload.Line)), "by": "Go"}, nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	worker := leasehold.Worker{
		Queues:   []string{"words"},
		Handlers: map[string]leasehold.Handler{"count": count},
	}
	if err := worker.Run(ctx); err != nil {
		log.Fatal(err)
	}
}
