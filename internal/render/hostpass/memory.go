package hostpass

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Snapshot is some memory of the host's, as the current frame found it.
type Snapshot struct {
	Bytes  []byte
	source []byte
}

func snapshotOf(source []byte) Snapshot { return Snapshot{slices.Clone(source), source} }

// take reports whether the memory has changed.
func (s *Snapshot) take() (changed bool) {
	if changed = !bytes.Equal(s.Bytes, s.source); changed {
		copy(s.Bytes, s.source)
	}
	return changed
}

// memoryOf returns the bytes behind a pointer or a slice of the host's, or none for nil.
func memoryOf(field string, value any) ([]byte, error) {
	v, count := reflect.ValueOf(value), 1
	switch {
	case value == nil:
		return nil, nil
	case v.Kind() == reflect.Slice && v.Len() > 0:
		count = v.Len()
	case v.Kind() != reflect.Pointer || v.IsNil():
		return nil, fmt.Errorf("give %s as a pointer that is not nil or a slice that is not empty, so that each frame can reach it", field)
	}
	t := v.Type().Elem()
	if odd := oddPart(t); odd != nil {
		return nil, fmt.Errorf("the type of %s holds a %v; use only float32, int32 and uint32, in arrays and structs", field, odd)
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), count*int(t.Size())), nil
}

// findConstants finds the memory that the shader's push constants come from.
func (p *Pass) findConstants() error {
	wanted := p.Shader.PushBytes
	memory, err := memoryOf("Constants", p.Constants)
	switch {
	case err != nil || wanted == 0:
		return err
	case p.Constants == nil:
		return fmt.Errorf("the shader has %d bytes of push constants, and Constants is nil", wanted)
	case len(memory) < wanted:
		return fmt.Errorf("the shader has %d bytes of push constants, and Constants has %d; GLSL aligns a vec2 to 8 bytes, and a vec3 or vec4 to 16", wanted, len(memory))
	}
	p.Push = snapshotOf(memory[:wanted])
	return nil
}

// FindMemory finds what a buffer is copied from and to, and gives it their size if it has none.
func (r *Resource) FindMemory(upload, readBack any) error {
	sent, uploadErr := memoryOf("Upload", upload)
	received, readBackErr := memoryOf("ReadBack", readBack)
	if err := cmp.Or(uploadErr, readBackErr); err != nil {
		return err
	}
	most := max(len(sent), len(received))
	if r.Bytes = cmp.Or(r.Bytes, most); most > max(r.Bytes, 0) {
		return fmt.Errorf("its Upload or ReadBack has %d bytes, which is more than its own %d", most, r.Bytes)
	}
	r.Sent, r.Received = snapshotOf(sent), received
	return nil
}

// oddPart returns the first part of a type that GLSL has no like of, or nil.
func oddPart(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Float32, reflect.Int32, reflect.Uint32:
		return nil
	case reflect.Array:
		return oddPart(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if odd := oddPart(field.Type); odd != nil {
				return odd
			}
		}
		return nil
	}
	return t
}
