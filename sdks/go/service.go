package leasehold

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"time"

	"leasehold/api"
)

const (
	// Short enough that a heartbeat into a dead connection is repeated before a 30 s lease runs out.
	callTimeout  = 15 * time.Second
	firstBackoff = 100 * time.Millisecond
	lastBackoff  = 2 * time.Second
)

// service makes a worker's calls. Each is repeated until it is answered or refused, or its context ends.
type service struct {
	client    api.ClientInterface
	log       *slog.Logger
	heartbeat batcher[api.HeartbeatItem]
	complete  batcher[api.CompleteItem]
	fail      batcher[api.FailItem]
	release   batcher[api.ReleaseItem]
}

// operation is a method of the generated client.
type operation[Body any] func(context.Context, Body, ...api.RequestEditorFn) (*http.Response, error)

// newService's ctx bounds the batch calls, which belong to no single job.
func newService(ctx context.Context, client api.ClientInterface, log *slog.Logger) *service {
	s := &service{client: client, log: log}
	s.heartbeat.send = func(jobs []api.HeartbeatItem) ([]verdict, error) {
		return sendBatch(ctx, log, client.HeartbeatJobs, api.HeartbeatBatchRequest{Jobs: jobs})
	}
	s.complete.send = func(jobs []api.CompleteItem) ([]verdict, error) {
		return sendBatch(ctx, log, client.CompleteJobs, api.CompleteBatchRequest{Jobs: jobs})
	}
	s.fail.send = func(jobs []api.FailItem) ([]verdict, error) {
		return sendBatch(ctx, log, client.FailJobs, api.FailBatchRequest{Jobs: jobs})
	}
	s.release.send = func(jobs []api.ReleaseItem) ([]verdict, error) {
		return sendBatch(ctx, log, client.ReleaseJobs, api.ReleaseBatchRequest{Jobs: jobs})
	}
	return s
}

func (s *service) claim(ctx context.Context, request api.ClaimRequest) ([]api.ClaimedJob, error) {
	var answer api.ClaimResponse
	err := persist(ctx, s.log, func() (bool, error) {
		return call(ctx, seconds(*request.WaitSeconds)+callTimeout, s.client.ClaimJobs, request, &answer)
	})
	return answer.Jobs, err
}

func sendBatch[Body any](ctx context.Context, log *slog.Logger, op operation[Body], body Body) ([]verdict, error) {
	var answer struct{ Results []verdict }
	err := persist(ctx, log, func() (bool, error) { return call(ctx, callTimeout, op, body, &answer) })
	return answer.Results, err
}

func persist(ctx context.Context, log *slog.Logger, try func() (answered bool, err error)) error {
	for backoff := firstBackoff; ctx.Err() == nil; backoff = min(2*backoff, lastBackoff) {
		answered, err := try()
		if answered {
			return err
		}
		if backoff == firstBackoff && ctx.Err() == nil {
			log.Warn("the service is not answering; trying until it does", "error", err)
		}
		sleep(ctx, backoff/2+rand.N(backoff/2))
	}
	return ctx.Err()
}

func call[Body any](
	ctx context.Context, timeout time.Duration, op operation[Body], body Body, answer any,
) (answered bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := op(ctx, body)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return false, err
	}

	status := response.StatusCode
	if status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout {
		return false, fmt.Errorf("status %s", response.Status)
	}
	if status == http.StatusOK && json.Unmarshal(text, answer) == nil {
		return true, nil
	}
	var refusal Refusal
	if json.Unmarshal(text, &refusal) != nil || refusal.Code == "" {
		detail := response.Request.URL.Redacted() + " did not answer as Leasehold does."
		refusal = Refusal{fmt.Sprintf("http_%d", status), detail}
	}
	return true, &refusal
}

// sleep reports whether ctx outlasted the duration.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }
