// Package leasehold is a worker for the Leasehold job queue, on top of the generated client in package api.
package leasehold

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"

	"leasehold/api"
)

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
	authorize := api.WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		if key != "" {
			request.Header.Set("Authorization", "Bearer "+key)
		}
		return nil
	})
	return api.NewClientWithResponses(url, append([]api.ClientOption{authorize}, options...)...)
}
