package fit

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A shape is what a type asks of JSON.
type shape struct {
	// A leaf reads its JSON by a method of its own, so its fields say nothing about it.
	isLeaf      bool
	acceptsNull bool
	fields      []field
}

type field struct {
	name       string
	kind       reflect.Type
	isRequired bool
	// isQuoted is the tag's "string" option.
	isQuoted bool
	// depth counts the embedded structs that the field is in.
	depth int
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
		made.fields = unshadowed(fieldsOf(kind, nil))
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

// fieldsOf lists a struct's fields as encoding/json sees them. within are the structs that embed it.
func fieldsOf(kind reflect.Type, within []reflect.Type) (fields []field) {
	if slices.Contains(within, kind) {
		return nil
	}
	for member := range kind.Fields() {
		tag := member.Tag.Get("json")
		parts := strings.Split(tag, ",")
		has := func(option string) bool { return slices.Contains(parts[1:], option) }
		target, isPointer := member.Type, member.Type.Kind() == reflect.Pointer
		if isPointer {
			target = target.Elem()
		}
		switch {
		case tag == "-":
		case member.Anonymous && parts[0] == "" && target.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(target, append(within, kind)) {
				inner.isRequired = inner.isRequired && !isPointer
				fields = append(fields, inner)
			}
		case member.IsExported():
			fields = append(fields, field{
				name:       cmp.Or(parts[0], member.Name),
				kind:       member.Type,
				isRequired: !isPointer && !has("omitempty") && !has("omitzero"),
				isQuoted:   has("string"),
				depth:      len(within),
			})
		}
	}
	return fields
}

// unshadowed keeps the shallowest field of each name. Where two tie, neither is checked.
func unshadowed(all []field) (fields []field) {
	for index, candidate := range all {
		isRival := func(other field) bool { return other.name == candidate.name && other.depth <= candidate.depth }
		if !slices.ContainsFunc(all[:index], isRival) && !slices.ContainsFunc(all[index+1:], isRival) {
			fields = append(fields, candidate)
		}
	}
	return fields
}

// in finds the field's value as encoding/json does: by its name in any case.
func (f field) in(object map[string]any) (value any, isPresent bool) {
	if value, ok := object[f.name]; ok {
		return value, true
	}
	for name, value := range object {
		if strings.EqualFold(name, f.name) {
			return value, true
		}
	}
	return nil, false
}
