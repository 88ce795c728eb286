// River's turn in the benchmark. It reads the same assignment and steps, and prints the
// same outcomes, as the Node contenders (../src/peers/contender.ts).
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type assignment struct {
	DatabaseURL string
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
	check(json.Unmarshal([]byte(os.Args[1]), &task))
	player := &player{assignment: task}
	for range task.Instances {
		config := must(pgxpool.ParseConfig(task.DatabaseURL))
		config.MaxConns = int32(task.setting("pool", 25))
		player.pools = append(player.pools, must(pgxpool.NewWithConfig(ctx, config)))
	}
	must(must(rivermigrate.New(riverpgxv5.New(player.pools[0]), &rivermigrate.Config{Logger: quiet})).
		Migrate(ctx, rivermigrate.DirectionUp, nil))

	for steps := json.NewDecoder(os.Stdin); steps.More(); {
		var next step
		check(steps.Decode(&next))
		check(json.NewEncoder(os.Stdout).Encode(player.take(next)))
	}
}
