// Package api is the client for Leasehold's whole HTTP API. It is generated from the OpenAPI document.
package api

//go:generate go tool -modfile=../tools/go.mod oapi-codegen -config generator.yaml ../../../openapi/openapi.json
