package hostpass

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Set is all the host's passes, in the order that they run.
type Set struct {
	Passes []Pass
	// Time is the sum of the frames' steps so far.
	Time time.Duration

	device   *gpu.Device
	pictures []picture
}

// picture is a texture that a pass samples.
type picture struct {
	*gpuscene.Picture
	beforeTAA bool
	seenEdits uint32
}

// New checks passes, compiles their shaders and has the scene hold their textures.
func New(device *gpu.Device, scene *gpuscene.Scene, passes []Pass) (*Set, error) {
	slices.SortStableFunc(passes, func(a, b Pass) int { return cmp.Compare(a.At, b.At) })
	s := &Set{Passes: passes, device: device}
	s.eachBinding(func(b Binding) { b.History = b.History || b.Access == Previous })
	upload := func(p *Pass) error { return s.upload(scene, p) }
	for _, step := range []func(*Pass) error{s.checkDeclaration, s.checkShader, s.compile, upload} {
		for i := range passes {
			if err := step(&passes[i]); err != nil {
				s.Close()
				return nil, fmt.Errorf("pass %q: %w", passes[i].Name, err)
			}
		}
	}
	return s, nil
}

// Close lets go of the textures. It does nothing to nil.
func (s *Set) Close() {
	if s == nil {
		return
	}
	for _, p := range s.pictures {
		p.Release()
	}
	s.pictures = nil
}

func (s *Set) eachBinding(visit func(Binding)) {
	for _, p := range s.Passes {
		for _, b := range p.Bindings {
			visit(b)
		}
	}
}

// compile is also for a pass that today's frame drops, so that a later one finds it ready.
func (s *Set) compile(p *Pass) error {
	_, err := s.device.Pipeline(gpu.PipelineDesc{Name: p.Name, Compute: p.Code, Constants: p.Shader.Defaults})
	return err
}

func (s *Set) upload(scene *gpuscene.Scene, p *Pass) error {
	for i, b := range p.Bindings {
		if b.Texture == nil {
			continue
		}
		if !gpu.HasPixels(b.Texture) {
			return fmt.Errorf("binding %d: the image is empty, or has too few texels for its bounds", i+1)
		}
		held, err := scene.AcquirePicture(b.Texture)
		if err != nil {
			return fmt.Errorf("binding %d: %w", i+1, err)
		}
		s.pictures, b.Uploaded = append(s.pictures, picture{held, p.At < AfterTAA, held.Edits()}), held.Binding()
	}
	return nil
}

// Advance starts a frame, and reports whether the passes may change what TAA sees.
func (s *Set) Advance(step time.Duration) (changed bool) {
	s.Time += step
	for i := range s.Passes {
		p := &s.Passes[i]
		changed = changed || p.At < AfterTAA && (p.Animated || !bytes.Equal(p.Push, p.source))
		copy(p.Push, p.source)
	}
	for i := range s.pictures {
		if p := &s.pictures[i]; p.beforeTAA && p.Edits() != p.seenEdits {
			changed, p.seenEdits = true, p.Edits()
		}
	}
	return changed
}

// findConstants finds the memory that the shader's push constants come from.
func (p *Pass) findConstants() error {
	wanted := p.Shader.PushBytes
	if p.Constants == nil && wanted == 0 {
		return nil
	}
	v := reflect.ValueOf(p.Constants)
	switch {
	case p.Constants == nil:
		return fmt.Errorf("the shader has %d bytes of push constants, and Constants is nil", wanted)
	case v.Kind() != reflect.Pointer || v.IsNil():
		return errors.New("give Constants as a pointer that is not nil, so that each frame can read it")
	}
	t := v.Type().Elem()
	if odd := oddPart(t); odd != nil {
		return fmt.Errorf("the type of Constants holds a %v; use only float32, int32 and uint32, in arrays and structs", odd)
	}
	if int(t.Size()) < wanted {
		return fmt.Errorf("the shader has %d bytes of push constants, and Constants has %d; GLSL aligns a vec2 to 8 bytes, and a vec3 or vec4 to 16", wanted, t.Size())
	}
	if wanted > 0 {
		p.source = unsafe.Slice((*byte)(v.UnsafePointer()), wanted)
		p.Push = slices.Clone(p.source)
	}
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
