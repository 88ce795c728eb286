package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"leasehold"
)

type text struct {
	Line string `json:"line"`
}

type tally struct {
	Words int    `json:"words"`
	By    string `json:"by"`
}

var countWords = leasehold.Task[text, tally]{Name: "count", Queue: "words"}

func count(_ context.Context, _ *leasehold.Job, payload text) (tally, error) {
	return tally{Words: len(strings.Fields(payload.Line)), By: "Go"}, nil
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	worker := leasehold.Worker{Tasks: []leasehold.TaskHandler{countWords.Handle(count)}}
	if err := worker.Run(ctx); err != nil {
		log.Fatal(err)
	}
}
