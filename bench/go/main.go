// A Go contender's turn in the benchmark:  program river|leasehold ASSIGNMENT
//
// It reads the same assignment and steps, and prints the same outcomes, as the Node contenders
// (../src/peers/contender.ts).
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
)

type assignment struct {
	DatabaseURL string
	ServerURL   string
	Key         string
	Instances   int
	IdleMs      int
	Tune        map[string]int
}

type step struct {
	Name    string
	Jobs    int
	Seconds float64
}

type outcome struct {
	Jobs     int       `json:"jobs"`
	Seconds  float64   `json:"seconds"`
	PickUpMs []float64 `json:"pickUpMs,omitempty"`
}

type contender interface {
	// enqueue sends one job for the producer of that number.
	enqueue(job payload, caller int)
	enqueueMany(jobs []payload)
	// work starts workers with the settings for the workload, and returns the way to stop them.
	work(workload string, jobs *ledger) (stop func())
	// unfinished asks the store itself how many jobs it has whose completion is not committed.
	unfinished() int
}

var ctx = context.Background()

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (a assignment) setting(name string, otherwise int) int {
	if value, ok := a.Tune[name]; ok {
		return value
	}
	return otherwise
}

func main() {
	var task assignment
	check(json.Unmarshal([]byte(os.Args[2]), &task))
	open := map[string]func(assignment) contender{"river": openRiver, "leasehold": openLeasehold}[os.Args[1]]
	player := &player{contender: open(task), idleMs: task.IdleMs}

	for steps := json.NewDecoder(os.Stdin); steps.More(); {
		var next step
		check(steps.Decode(&next))
		check(json.NewEncoder(os.Stdout).Encode(player.take(next)))
	}
}
