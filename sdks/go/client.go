// Package leasehold enqueues and works the jobs of a Leasehold service. Declare a [Task], enqueue it with a
// [Client] and handle it in a [Worker]. The rest of the HTTP API is in package api.
package leasehold

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"leasehold/api"
)

// Config holds a [Client]'s settings. All are optional.
type Config struct {
	// URL defaults to LEASEHOLD_URL, or else http://127.0.0.1:8080.
	URL string
	// Key defaults to LEASEHOLD_KEY.
	Key string
	// RetryFor is how long a failed call is repeated. The default is 15 s; below zero means one try.
	RetryFor time.Duration
	// RequestTimeout is the longest that one try may take. The default is 30 s.
	RequestTimeout time.Duration
	// HTTPClient is for a proxy or private certificates.
	HTTPClient api.HttpRequestDoer
	// Middleware wraps enqueues, and the handlers of workers that have this client as their Producer.
	// The first is outermost.
	Middleware []Middleware
}

// A Client enqueues jobs and follows them. It is safe for concurrent use, and enqueues that overlap share
// requests, so a process needs only one.
type Client struct {
	api        *api.ClientWithResponses
	config     Config
	sender     *sender
	merger     *merger
	queryValue queryValue
}

// New returns a client. It makes no connection until the first call.
func New(config Config) (*Client, error) {
	if config.RequestTimeout < 0 {
		return nil, fmt.Errorf("leasehold: RequestTimeout must not be negative, but is %v", config.RequestTimeout)
	}
	config.RetryFor = cmp.Or(config.RetryFor, 15*time.Second)
	config.RequestTimeout = cmp.Or(config.RequestTimeout, 30*time.Second)
	config.Middleware = slices.Clone(config.Middleware)
	if config.HTTPClient == nil {
		config.HTTPClient = sharedHTTPClient()
	}
	generated, err := NewClient(config.URL, config.Key, api.WithHTTPClient(config.HTTPClient))
	if err != nil {
		return nil, err
	}
	sender := &sender{api: generated, retryFor: config.RetryFor, timeout: config.RequestTimeout}
	return &Client{api: generated, config: config, sender: sender, merger: &merger{sender: sender}}, nil
}

// API gives the generated client, for the rest of the API. Its calls are sent once, and a refusal is no error.
func (c *Client) API() *api.ClientWithResponses { return c.api }

// NewClient returns a generated client. An empty url or key is read from LEASEHOLD_URL or LEASEHOLD_KEY.
func NewClient(url, key string, options ...api.ClientOption) (*api.ClientWithResponses, error) {
	url = cmp.Or(url, os.Getenv("LEASEHOLD_URL"), "http://127.0.0.1:8080")
	if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
		return nil, fmt.Errorf("leasehold: the service's URL must start with http:// or https://, not %q", url)
	}
	if _, err := http.NewRequest(http.MethodGet, url, nil); err != nil {
		return nil, fmt.Errorf("leasehold: %w", err)
	}
	key = strings.TrimSpace(cmp.Or(key, os.Getenv("LEASEHOLD_KEY")))
	// net/http would refuse to send it, which would look like an outage.
	if index := strings.IndexFunc(key, func(r rune) bool { return r < ' ' || r == 0x7f }); index >= 0 {
		return nil, fmt.Errorf("leasehold: the key has a control character at byte %d", index)
	}
	authorize := api.WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		if key != "" {
			request.Header.Set("Authorization", "Bearer "+key)
		}
		return nil
	})
	return api.NewClientWithResponses(url, append([]api.ClientOption{authorize}, options...)...)
}

// sharedHTTPClient keeps more than net/http's two idle connections: a worker alone uses five.
var sharedHTTPClient = sync.OnceValue(func() *http.Client {
	transport, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return &http.Client{}
	}
	transport = transport.Clone()
	transport.MaxIdleConnsPerHost = 64
	// The service hangs up after 75 s.
	transport.IdleConnTimeout = time.Minute
	return &http.Client{Transport: transport}
})
