// Package api is the client for Leasehold's whole HTTP API. Run `go generate ./...` to create it.
package api

//go:generate go tool -modfile=../tools/go.mod oapi-codegen -config generator.yaml ../../../openapi/openapi.json
