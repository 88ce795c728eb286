// Package fit reads JSON into a Go type more strictly than encoding/json does. That package leaves a missing or
// null field at zero, so a job would run with an amount of 0 where its producer forgot the amount.
package fit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
)

// Decode reads text as a T. An error names the field at fault by its path, which starts with name.
func Decode[T any](name string, text json.RawMessage) (T, error) {
	var value, zero T
	if len(text) == 0 {
		text = json.RawMessage("null")
	}
	if _, isEmpty := any(&value).(*struct{}); isEmpty && string(text) == "{}" {
		return value, nil
	}
	var tree any
	if err := unmarshal(text, &tree); err != nil {
		return zero, fmt.Errorf("%s is not JSON: %w", name, err)
	}
	kind := reflect.TypeFor[T]()
	// A job that was given no payload suits a struct that requires nothing.
	if shape := shapeOf(kind); tree == nil && kind.Kind() == reflect.Struct && !shape.isLeaf {
		tree = map[string]any{}
	}

	err := unmarshal(text, &value)
	if fault := (walk{triesLeaves: err != nil}).check(kind, tree); fault != nil {
		return zero, fmt.Errorf("%s%s %s", name, fault.path, fault.reason)
	}
	if err != nil {
		return zero, fmt.Errorf("%s does not fit: %w", name, err)
	}
	if tree == nil && kind.Kind() == reflect.Pointer {
		return value, nil
	}
	if err := validate(&value, value); err != nil {
		return zero, fmt.Errorf("%s is not valid: %w", name, err)
	}
	return value, nil
}

func validate(receivers ...any) error {
	for _, receiver := range receivers {
		if validator, ok := receiver.(interface{ Validate() error }); ok {
			return validator.Validate()
		}
	}
	return nil
}

// unmarshal keeps numbers exact where the type leaves them open.
func unmarshal(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

type misfit struct{ path, reason string }

func (m *misfit) under(step string) *misfit { return &misfit{step + m.path, m.reason} }

// A walk compares a type with decoded JSON. It tries the leaves only once decoding has failed, to find the
// culprit: the errors of types such as time.Time do not say which field they are about.
type walk struct{ triesLeaves bool }

func (w walk) check(kind reflect.Type, value any) *misfit {
	shape := shapeOf(kind)
	switch {
	case value == nil && shape.acceptsNull:
		return nil
	case value == nil:
		return &misfit{reason: "must not be null"}
	case kind.Kind() == reflect.Pointer:
		return w.check(kind.Elem(), value)
	}
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case shape.isLeaf:
	case isObject && kind.Kind() == reflect.Struct:
		return w.checkFields(shape.fields, object)
	case isObject && kind.Kind() == reflect.Map:
		return w.checkEntries(kind, object)
	case isList && (kind.Kind() == reflect.Slice || kind.Kind() == reflect.Array):
		return w.checkItems(kind, list)
	}
	if !w.triesLeaves {
		return nil
	}
	return tryLeaf(kind, value)
}

func (w walk) checkFields(fields []field, object map[string]any) *misfit {
	for _, field := range fields {
		value, isPresent := field.in(object, fields)
		if field.isQuoted && value == "null" {
			value = nil
		}
		var fault *misfit
		switch {
		case !isPresent && field.isRequired && !field.isBehindNil(object, fields):
			fault = &misfit{reason: "is missing"}
		case !isPresent, value == nil && !field.isRequired:
		case value == nil || !field.isQuoted:
			fault = w.check(field.kind, value)
		case w.triesLeaves:
			fault = tryQuoted(field.kind, value)
		}
		if fault != nil {
			return fault.under("." + field.name)
		}
	}
	return nil
}

func (w walk) checkEntries(kind reflect.Type, object map[string]any) *misfit {
	for key, value := range object {
		if fault := w.check(kind.Elem(), value); fault != nil {
			return fault.under(fmt.Sprintf("[%.100q]", key))
		}
		if w.triesLeaves && tryLeaf(kind, map[string]any{key: value}) != nil {
			return &misfit{reason: fmt.Sprintf("has the key %.100q, which is not a valid %s", key, kind.Key())}
		}
	}
	return nil
}

func (w walk) checkItems(kind reflect.Type, list []any) *misfit {
	if kind.Kind() == reflect.Array && len(list) != kind.Len() {
		return &misfit{reason: fmt.Sprintf("must have %d items, not %d", kind.Len(), len(list))}
	}
	for index, value := range list {
		if fault := w.check(kind.Elem(), value); fault != nil {
			return fault.under("[" + strconv.Itoa(index) + "]")
		}
	}
	return nil
}

func tryLeaf(kind reflect.Type, value any) *misfit {
	text, err := json.Marshal(value)
	if err == nil {
		err = unmarshal(text, reflect.New(kind).Interface())
	}
	if err == nil {
		return nil
	}
	if mismatch, ok := err.(*json.UnmarshalTypeError); ok {
		return &misfit{reason: fmt.Sprintf("must be of the type %s, but is a JSON %s", kind, mismatch.Value)}
	}
	return &misfit{reason: fmt.Sprintf("is not a valid %s: %v", kind, err)}
}

func tryQuoted(kind reflect.Type, value any) *misfit {
	holder := reflect.StructOf([]reflect.StructField{{Name: "Value", Type: kind, Tag: `json:",string"`}})
	if tryLeaf(holder, map[string]any{"Value": value}) == nil {
		return nil
	}
	return &misfit{reason: fmt.Sprintf("must be a JSON string that holds a value of the type %s", kind)}
}
