module leasehold

go 1.26.0

// OpenTelemetry is at an old version on purpose. A program that has a newer one keeps it, and one that has an older
// one than this must change its go.mod.
require (
	github.com/oapi-codegen/runtime v1.10.0
	go.opentelemetry.io/otel v1.24.0
	go.opentelemetry.io/otel/trace v1.24.0
)

require (
	github.com/apapsch/go-jsonmerge/v2 v2.0.0 // indirect
	github.com/go-logr/logr v1.4.1 // indirect
	github.com/go-logr/stdr v1.2.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	go.opentelemetry.io/otel/metric v1.24.0 // indirect
)
