package leasehold

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"time"

	"leasehold/push"
)

const (
	// maxBodyBytes has room for a payload and a checkpoint at the service's default limits.
	maxBodyBytes = 4 << 20
	// longestRetryAfter is the most that the service holds a group or a queue.
	longestRetryAfter = time.Hour
)

// A Receiver is an [http.Handler] that serves a worker's handlers to a queue that pushes its jobs.
type Receiver struct {
	// MaxBodyBytes is the size over which a request is refused before it is verified. The default is 4 MiB.
	MaxBodyBytes int64

	verifier *push.Verifier
	// worker is never started, so it has only its settings and its log.
	worker *Running
}

// NewReceiver takes the handlers, the middleware and the Logger of a worker, which need not run. Any of the
// secrets may have signed a delivery.
func NewReceiver(worker Worker, secrets ...string) (*Receiver, error) {
	verifier, err := push.NewVerifier(secrets...)
	if err = cmp.Or(err, worker.applyDefaults()); err != nil {
		return nil, err
	}
	return &Receiver{verifier: verifier, worker: &Running{settings: worker, log: logger{worker.Logger}}}, nil
}

// ServeHTTP runs one delivery. The handler's context carries the values of the request's.
func (r *Receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Jobs come by POST.", http.StatusMethodNotAllowed)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, cmp.Or(r.MaxBodyBytes, maxBodyBytes)))
	if over, isOver := errors.AsType[*http.MaxBytesError](err); isOver {
		http.Error(w, fmt.Sprintf("The body is over this receiver's limit of %d bytes.", over.Limit), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "The request could not be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	delivery, err := r.verifier.Verify(body, request.Header)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}
	e, wasStopped := r.worker.runPushed(request.Context(), delivery)
	answerWith(w, e, wasStopped)
}

// answerWith tells the service, by the status, what became of the job.
func answerWith(w http.ResponseWriter, e ending, wasStopped bool) {
	switch f := e.fault; {
	case f == nil:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(e.result)
	// A release that is joined to a refused checkpoint would start the job from the top, for ever.
	case f.release != nil && f.failure.Code != noLease:
		// Without a delay, the job would come straight back, for ever.
		delay := min(max(f.release.Delay, time.Second), longestRetryAfter)
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(delay.Seconds()))))
		http.Error(w, "The job was handed back.", http.StatusTooManyRequests)
	case f.failure.Permanent && !wasStopped:
		http.Error(w, textOf(f), http.StatusGone)
	default:
		http.Error(w, textOf(f), http.StatusInternalServerError)
	}
}

// textOf puts the stack last, since the service keeps the start of the text.
func textOf(f *fault) string {
	text := f.message
	if f.failure.Code != "" {
		text += " (" + trim(f.failure.Code) + ")"
	}
	if f.failure.stack != "" {
		text += "\n\n" + trim(f.failure.stack)
	}
	return text
}
