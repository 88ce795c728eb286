package fit

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

type field struct {
	name       string
	kind       reflect.Type
	isRequired bool
	isTagged   bool
	// isQuoted is the tag's "string" option.
	isQuoted bool
	// depth counts the embedded structs that the field is in.
	depth int
	// pointers names those of them that are embedded by a pointer, as in "Outer.Inner.".
	pointers string
}

// encoding/json ignores any other name in a tag.
var usableName = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+\-./:;<=>?@[\]^_{|}~ ]+$`)

// fieldsOf lists a struct's fields as encoding/json sees them. within are the structs that embed it.
func fieldsOf(kind reflect.Type, within []reflect.Type, pointers string) (fields []field) {
	if slices.Contains(within, kind) {
		return nil
	}
	for member := range kind.Fields() {
		tag := member.Tag.Get("json")
		parts := strings.Split(tag, ",")
		name, has := parts[0], func(option string) bool { return slices.Contains(parts[1:], option) }
		if !usableName.MatchString(name) {
			name = ""
		}
		target, isPointer := member.Type, member.Type.Kind() == reflect.Pointer
		if isPointer {
			target = target.Elem()
		}
		isEmbedded := member.Anonymous && target.Kind() == reflect.Struct
		switch {
		case tag == "-":
		case isEmbedded && name == "" && isPointer:
			fields = append(fields, fieldsOf(target, append(within, kind), pointers+member.Name+".")...)
		case isEmbedded && name == "":
			fields = append(fields, fieldsOf(target, append(within, kind), pointers)...)
		case isEmbedded || member.IsExported():
			fields = append(fields, field{
				name:       cmp.Or(name, member.Name),
				kind:       member.Type,
				isRequired: !isPointer && !has("omitempty") && !has("omitzero"),
				isTagged:   name != "",
				isQuoted:   has("string") && isScalar(target.Kind()),
				depth:      len(within),
				pointers:   pointers,
			})
		}
	}
	return fields
}

func isScalar(kind reflect.Kind) bool {
	return kind == reflect.String || reflect.Bool <= kind && kind <= reflect.Float64
}

// unshadowed keeps the shallowest field of each name, and of those the tagged one. A tie hides them all.
func unshadowed(all []field) (fields []field) {
	for index, candidate := range all {
		hides := func(other field) bool {
			isLevel := other.depth == candidate.depth && (other.isTagged || !candidate.isTagged)
			return other.name == candidate.name && (other.depth < candidate.depth || isLevel)
		}
		if !slices.ContainsFunc(all[:index], hides) && !slices.ContainsFunc(all[index+1:], hides) {
			fields = append(fields, candidate)
		}
	}
	return fields
}

// in finds the field's value as encoding/json does: by its name, or else by that in another case which is not
// the name of a sibling.
func (f field) in(object map[string]any, siblings []field) (value any, isPresent bool) {
	if value, ok := object[f.name]; ok {
		return value, true
	}
	for name, value := range object {
		isNamed := func(sibling field) bool { return sibling.name == name }
		if strings.EqualFold(name, f.name) && !slices.ContainsFunc(siblings, isNamed) {
			return value, true
		}
	}
	return nil, false
}

// isBehindNil reports whether the field is in an embedded pointer for which the object has no field at all.
func (f field) isBehindNil(object map[string]any, siblings []field) bool {
	return f.pointers != "" && !slices.ContainsFunc(siblings, func(sibling field) bool {
		_, isPresent := sibling.in(object, siblings)
		return isPresent && strings.HasPrefix(sibling.pointers, f.pointers)
	})
}
