// The worker under test:  worker SETTINGS
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"leasehold"
)

func main() {
	var settings struct {
		Queue                         string
		Concurrency                   int
		Grace, PollInterval, Cooldown float64
	}
	if err := json.Unmarshal([]byte(os.Args[1]), &settings); err != nil {
		log.Fatal(err)
	}
	seconds := func(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	worker := leasehold.Worker{
		Queues:       []string{settings.Queue},
		Handlers:     handlers,
		Concurrency:  settings.Concurrency,
		Grace:        seconds(settings.Grace),
		PollInterval: seconds(settings.PollInterval),
		Cooldown:     seconds(settings.Cooldown),
	}
	if err := worker.Run(ctx); err != nil {
		log.Fatal(err)
	}
}
