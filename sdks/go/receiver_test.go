package leasehold_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"leasehold"
	"leasehold/push"
)

const pushKey = "a key of thirty-two bytes, or so"

var pushSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(pushKey))

func pushed() *http.Request {
	body, now := `{"id": "7", "queue": "work", "payload": 9007199254740993}`, fmt.Sprint(time.Now().Unix())
	mac := hmac.New(sha256.New, []byte(pushKey))
	fmt.Fprintf(mac, "msg_1.%s.%s", now, body)
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	request.Header.Set("webhook-id", "msg_1")
	request.Header.Set("webhook-timestamp", now)
	request.Header.Set("webhook-signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return request
}

func TestADeliveryGivesItsJobAndItsID(t *testing.T) {
	request := pushed()
	body, _ := io.ReadAll(request.Body)
	verifier, _ := push.NewVerifier(pushSecret + "\n")
	delivery, err := verifier.Verify(body, request.Header)
	if err != nil || delivery.ID != "msg_1" || string(delivery.Job.Payload) != "9007199254740993" {
		t.Errorf("got %+v and %v", delivery, err)
	}
	if _, err := new(push.Verifier).Verify(body, request.Header); !errors.Is(err, push.ErrInvalidDelivery) {
		t.Errorf("a verifier without a secret gave %v", err)
	}
}

func TestAMissingOrMalformedSecretIsRefusedAtOnce(t *testing.T) {
	worker := leasehold.Worker{Tasks: []leasehold.TaskHandler{divide.Handle(halve)}}
	for _, secrets := range [][]string{nil, {""}, {pushSecret, ""}, {"whsec_"}, {"whsec_c2hvcnQ="}, {pushSecret[6:]}} {
		if _, err := leasehold.NewReceiver(worker, secrets...); err == nil || !strings.Contains(err.Error(), "push secret") {
			t.Errorf("%q gave %v", secrets, err)
		}
	}
}

func TestAReceiverAnswersHoweverItsHandlerEnds(t *testing.T) {
	for want, work := range map[string]func(context.Context, *leasehold.Job) error{
		"200  null": func(_ context.Context, job *leasehold.Job) error { return job.ReportProgress(1) },
		"429 1 ":    func(context.Context, *leasehold.Job) error { return &leasehold.Release{} },
		"429 2 ":    func(context.Context, *leasehold.Job) error { return &leasehold.Release{Delay: 1200 * time.Millisecond} },
		"410  A pushed job has no lease": func(ctx context.Context, job *leasehold.Job) error {
			_, err := job.Inputs(ctx)
			return err
		},
		"500  the handler ended its goroutine": func(context.Context, *leasehold.Job) error { runtime.Goexit(); return nil },
	} {
		handler := func(ctx context.Context, job *leasehold.Job) (any, error) { return nil, work(ctx, job) }
		receiver, _ := leasehold.NewReceiver(leasehold.Worker{Handlers: map[string]leasehold.Handler{"": handler}}, pushSecret)
		answer := httptest.NewRecorder()
		receiver.ServeHTTP(answer, pushed())
		if got := fmt.Sprintf("%d %s %s", answer.Code, answer.Header().Get("Retry-After"), answer.Body); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}
