package hostpass

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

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
	for _, p := range passes {
		for _, b := range p.Bindings {
			b.History = b.History || b.Access == Previous
		}
	}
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

// Binds reports whether some pass has a target. Nil has none.
func (s *Set) Binds(t Target) bool {
	return s != nil && AnyBinding(s.Passes, func(b Binding) bool { return b.Target == t })
}

// AnyBinding reports whether any of the passes has one that matches.
func AnyBinding(passes []Pass, matches func(Binding) bool) bool {
	return slices.ContainsFunc(passes, func(p Pass) bool { return slices.ContainsFunc(p.Bindings, matches) })
}

// compile is also for a pass that today's frame drops, so that a later one finds it ready.
func (s *Set) compile(p *Pass) error {
	_, err := s.device.Pipeline(p.Pipeline())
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
func (s *Set) Advance(step time.Duration) (changed bool, err error) {
	s.Time += step
	for i := range s.Passes {
		p := &s.Passes[i]
		differs := p.Push.take()
		for _, b := range p.Bindings { // The first pass that has a buffer is the earliest that could show it.
			differs = b.Sent.take() || differs
		}
		if d := p.Draw; d != nil {
			differs, d.Vertices = differs || d.Vertices != *d.Count, *d.Count
			if d.Vertices < 0 || d.Vertices > math.MaxInt32 {
				return false, fmt.Errorf("pass %q has %d Vertices, and may have 0 to %d", p.Name, d.Vertices, math.MaxInt32)
			}
		}
		changed = changed || p.At < AfterTAA && (p.Animated || differs)
	}
	for i := range s.pictures {
		if p := &s.pictures[i]; p.beforeTAA && p.Edits() != p.seenEdits {
			changed, p.seenEdits = true, p.Edits()
		}
	}
	return changed, nil
}
