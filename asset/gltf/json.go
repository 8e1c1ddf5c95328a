package gltf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	exactjson "sigs.k8s.io/json"
)

// unmarshal matches names in their exact letter case, as glTF does and encoding/json does not.
func unmarshal(text []byte, into any) error {
	return exactjson.UnmarshalCaseSensitivePreserveInts(text, into)
}

// explainJSON rewords an error of the decoder's, which speaks of Go's types and of offsets.
func explainJSON(err error, text []byte) error {
	if isSyntax, offset := exactjson.SyntaxErrorOffset(err); isSyntax {
		line := 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
		return fmt.Errorf("line %d: broken JSON: %w", line, err)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := cmp.Or(map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.String: "a string", reflect.Slice: "a list",
		reflect.Int: "a whole number from 0 to 4294967295", reflect.Float32: "a finite 32-bit number", reflect.Float64: "a finite number",
	}[mismatch.Type.Kind()], "an object")
	if mismatch.Type.Kind() == reflect.Array {
		wanted = fmt.Sprintf("a list of %d finite numbers", mismatch.Type.Len())
	} else if mismatch.Type == reflect.TypeFor[numbers]() {
		wanted = "a list of finite numbers"
	}
	return fmt.Errorf("%s: found %s where %s belongs", indexedPath(text, mismatch.Field), oneLine(mismatch.Value), wanted)
}

// indexedPath turns the decoder's "nodes.matrix" into "nodes[7].matrix". In each list on the way,
// it takes the first entry that fails in the same field when it is decoded alone.
func indexedPath(text []byte, field string) string {
	path := strings.Split(strings.TrimPrefix(field, "header."), ".")
	var before, after string
	for step, name := range path[:len(path)-1] {
		var object map[string]json.RawMessage
		var entries []json.RawMessage
		_ = unmarshal(text, &object)
		text, before, after = object[name], before+`{"`+name+`":`, "}"+after
		if unmarshal(text, &entries) != nil {
			continue
		}
		before, after = before+"[", "]"+after
		if i := slices.IndexFunc(entries, func(entry json.RawMessage) bool {
			alone, ok := errors.AsType[*json.UnmarshalTypeError](unmarshal([]byte(before+string(entry)+after), new(document)))
			return ok && alone.Field == field
		}); i >= 0 {
			text, path[step] = entries[i], fmt.Sprintf("%s[%d]", name, i)
		}
	}
	return strings.Join(path, ".")
}
