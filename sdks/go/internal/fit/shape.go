package fit

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"
)

// A shape is what a type asks of JSON.
type shape struct {
	// A leaf reads its JSON by a method of its own, so its fields say nothing about it.
	isLeaf      bool
	acceptsNull bool
	fields      []field
}

var shapes sync.Map

func shapeOf(kind reflect.Type) *shape {
	if known, ok := shapes.Load(kind); ok {
		return known.(*shape)
	}
	made := &shape{}
	switch reflect.New(kind).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		made.isLeaf = true
	}
	switch kind.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		made.acceptsNull = true
	default:
		made.acceptsNull = made.isLeaf && writesZeroAsNull(kind)
	}
	if kind.Kind() == reflect.Struct && !made.isLeaf {
		made.fields = unshadowed(fieldsOf(kind, nil, ""))
	}
	shapes.Store(kind, made)
	return made
}

// writesZeroAsNull recognises types such as uuid.NullUUID.
func writesZeroAsNull(kind reflect.Type) bool {
	// The type's MarshalJSON may not be meant for a zero value.
	defer func() { _ = recover() }()
	text, _ := json.Marshal(reflect.New(kind).Interface())
	return string(text) == "null"
}
