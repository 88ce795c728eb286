package leasehold

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"
)

// Health is a worker's state, for a liveness probe.
type Health struct {
	// OK is false once the worker has stopped, or while stuck handlers that were not replaced hold half or more
	// of its slots or its capacity.
	OK bool `json:"ok"`
	// Running counts the handlers that have not returned, and Stuck those of them that should have.
	Running int `json:"running"`
	Stuck   int `json:"stuck"`
	// Connected is false while the service does not answer. That leaves OK true, as a restart would not help.
	Connected bool `json:"connected"`
}

// Health tells how the worker is doing.
func (r *Running) Health() Health {
	now := r.slots.tally()
	isStopping := r.working.Err() != nil
	return Health{
		OK:        !isClosed(r.ended) && (isStopping || !now.isClogged),
		Running:   now.running,
		Stuck:     now.stuck,
		Connected: !r.service.isAway.Load(),
	}
}

// ServeHTTP answers with the worker's [Health] as JSON, under the status 200 or 503.
func (r *Running) ServeHTTP(response http.ResponseWriter, _ *http.Request) {
	health := r.Health()
	response.Header().Set("Content-Type", "application/json")
	if !health.OK {
		response.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(response).Encode(health)
}

func (r *Running) serveHealth() (stop func(), err error) {
	if r.settings.HealthAddr == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", r.settings.HealthAddr)
	if err != nil {
		return nil, fmt.Errorf("leasehold: cannot serve the health check at HealthAddr: %w", err)
	}
	server := &http.Server{Handler: r, ReadTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	// Serve may not have taken the listener over yet.
	return func() { _, _ = server.Close(), listener.Close() }, nil
}
