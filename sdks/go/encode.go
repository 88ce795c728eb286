package leasehold

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"leasehold/api"
)

// encodePayload gives nil for a job that has no payload.
func encodePayload(payload any) (json.RawMessage, error) {
	text, isText := payload.(json.RawMessage)
	switch {
	case payload == nil, isText && text == nil:
		return nil, nil
	case !isText:
		// Only through a pointer does encoding/json find the MarshalJSON of a field such as a big.Int.
		pointer := reflect.New(reflect.TypeOf(payload))
		pointer.Elem().Set(reflect.ValueOf(payload))
		return marshal(pointer.Interface())
	case !json.Valid(text):
		return nil, errors.New("the json.RawMessage is not JSON")
	}
	return bytes.Clone(text), nil
}

// encodeJob adds the payload by hand, because encoding/json would take out its white space.
func encodeJob(wire api.ChildJob) ([]byte, error) {
	payload := wire.Payload
	wire.Payload = nil
	text, err := marshal(wire)
	if err != nil {
		return nil, fmt.Errorf("leasehold: the job's options cannot be sent: %w", err)
	}
	if payload == nil {
		return text, nil
	}
	return withField(text, "payload", payload), nil
}

func withField(object []byte, name string, value []byte) []byte {
	start := `,"` + name + `":`
	if string(object) == "{}" {
		start = start[1:]
	}
	return slices.Concat(object[:len(object)-1], []byte(start), value, []byte("}"))
}

// marshal leaves <, > and & alone. Escaped, each would take six bytes of a job's limits.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// The generated types have a pointer for each optional field. These convert to and from them.

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func mapped[From, To any](pointer *From, convert func(From) To) *To {
	if pointer == nil {
		return nil
	}
	return new(convert(*pointer))
}

func same[T any](value T) T { return value }
