// Package push verifies the deliveries of a queue that pushes its jobs, as Standard Webhooks defines it.
// To run a worker's handlers for them as well, use leasehold.NewReceiver.
package push

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"leasehold/api"
)

const (
	tolerance = 5 * time.Minute
	// leastKeyBytes is the shortest key that Standard Webhooks allows.
	leastKeyBytes = 24
)

// ErrInvalidDelivery is wrapped by the error for a request that is not a job which the service has just signed
// with one of the secrets.
var ErrInvalidDelivery = errors.New("leasehold: invalid delivery")

var (
	errNoSecret  = errors.New("leasehold: the push secret is missing; is its environment variable set?")
	errBadSecret = errors.New(`leasehold: the push secret is malformed; give it whole, as the service does: "whsec_" and base64`)
)

// A Delivery is a request that has been verified.
type Delivery struct {
	// ID is the webhook-id, which is the same on every attempt until a retry by hand.
	ID     string
	SentAt time.Time
	// Job has no LeaseToken and no Steps.
	Job api.ClaimedJob
}

// A Verifier checks signatures. It is safe for concurrent use, and its zero value refuses everything.
type Verifier struct{ keys [][]byte }

// NewVerifier takes a queue's push secret, or several, of which any may have signed.
func NewVerifier(secrets ...string) (*Verifier, error) {
	if len(secrets) == 0 || slices.Contains(secrets, "") {
		return nil, errNoSecret
	}
	verifier := &Verifier{}
	for _, secret := range secrets {
		encoded, hasPrefix := strings.CutPrefix(strings.TrimSpace(secret), "whsec_")
		key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !hasPrefix || err != nil || len(key) < leastKeyBytes {
			return nil, errBadSecret
		}
		verifier.keys = append(verifier.keys, key)
	}
	return verifier, nil
}

// Verify takes the body exactly as it came.
func (v *Verifier) Verify(body []byte, header http.Header) (Delivery, error) {
	for _, name := range []string{"webhook-id", "webhook-timestamp", "webhook-signature"} {
		if header.Get(name) == "" {
			return invalid("the header " + name + " is missing")
		}
	}
	id, timestamp := header.Get("webhook-id"), header.Get("webhook-timestamp")
	seconds, err := strconv.ParseUint(timestamp, 10, 40)
	delivery := Delivery{ID: id, SentAt: time.Unix(int64(seconds), 0)}
	if err != nil || time.Since(delivery.SentAt).Abs() > tolerance {
		return invalid("the webhook-timestamp is not within five minutes of this host's clock")
	}
	if !v.hasSigned(id+"."+timestamp+".", body, strings.Fields(header.Get("webhook-signature"))) {
		return invalid("no signature matches; check that the secret is this queue's push secret")
	}
	if json.Unmarshal(body, &delivery.Job) != nil || delivery.Job.ID == "" || delivery.Job.Queue == "" {
		return invalid("the body is signed, but is not a job")
	}
	return delivery, nil
}

func (v *Verifier) hasSigned(prefix string, body []byte, signatures []string) bool {
	for _, key := range v.keys {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(prefix))
		mac.Write(body)
		ours := base64.StdEncoding.AppendEncode([]byte("v1,"), mac.Sum(nil))
		if slices.ContainsFunc(signatures, func(theirs string) bool { return hmac.Equal(ours, []byte(theirs)) }) {
			return true
		}
	}
	return false
}

func invalid(reason string) (Delivery, error) {
	return Delivery{}, fmt.Errorf("%w: %s", ErrInvalidDelivery, reason)
}
