// River's turn in the benchmark. It reads the same assignment and prints the same
// progress lines as the Node contenders (../src/peers/contender.ts).
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type assignment struct {
	DatabaseURL string
	Workloads   []string
	Jobs        int
	SingleJobs  int
	Seconds     float64
	Samples     int
	Tune        map[string]int
}

type progress struct {
	Workload string    `json:"workload"`
	Values   []float64 `json:"values,omitempty"`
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

func (a assignment) run(pool *pgxpool.Pool, report func(progress)) {
	measure := func(workload string, action func() []float64) {
		report(progress{Workload: workload})
		report(progress{workload, action()})
	}
	asked := func(workload string) bool { return slices.Contains(a.Workloads, workload) }

	if asked("latency") {
		measure("latency", func() []float64 { return pickUp(pool, a.Samples) })
	}
	if asked("enqueue") || asked("work") {
		jobs := &ledger{}
		measure("enqueue", func() []float64 { return enqueueSingly(pool, jobs, a.Seconds) })
		enqueueInBulk(pool, jobs, a.SingleJobs-len(jobs.deliveries))
		must(pool.Exec(ctx, "vacuum analyze"))
		measure("work", func() []float64 { return workOff(pool, jobs, callers, a.setting("workCooldown", 1)) })
	}
	if asked("bulk") || asked("drain") {
		jobs := &ledger{}
		measure("bulk", func() []float64 { return enqueueInBulk(pool, jobs, a.Jobs) })
		must(pool.Exec(ctx, "vacuum analyze"))
		measure("drain", func() []float64 {
			return workOff(pool, jobs, a.setting("workers", 5000), a.setting("drainCooldown", 1))
		})
	}
}

func main() {
	var task assignment
	check(json.Unmarshal([]byte(os.Args[1]), &task))
	config := must(pgxpool.ParseConfig(task.DatabaseURL))
	config.MaxConns = int32(task.setting("pool", 25))
	pool := must(pgxpool.NewWithConfig(ctx, config))
	must(must(rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: quiet})).
		Migrate(ctx, rivermigrate.DirectionUp, nil))

	warmUp := task
	warmUp.Jobs, warmUp.Seconds, warmUp.Samples = task.Jobs/25+1, task.Seconds/5, 1
	warmUp.SingleJobs = 0
	warmUp.run(pool, func(progress) {})
	task.run(pool, func(line progress) { fmt.Println(string(must(json.Marshal(line)))) })
}
