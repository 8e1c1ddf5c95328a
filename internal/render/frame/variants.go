package frame

import (
	"cmp"
	"context"
	"maps"

	"github.com/keel/keel/internal/gpu"
)

// Variant has, for some standard pipelines, others that do the same work in a special case.
type Variant map[*gpu.Pipeline]*gpu.Pipeline

// Variants are too many to compile for every scene, so each compiles in the background when it is
// first wanted. Until all of one is ready, the fallback is the standard pipelines.
type Variants[Key comparable] struct {
	// Start starts compiling one.
	Start func(*gpu.Device, Key) Variant
	byKey map[Key]*variantState
}

type variantState struct {
	Variant
	ready, fellBack bool
	tick            uint32 // Of the last frame that wanted it.
}

// Want asks for a variant in this frame, and does not wait. Arrived says that the frame before had
// to do without it. Each call in a frame gets the same answer.
func (v *Variants[Key]) Want(c *Context, key Key) (ready, arrived bool, err error) {
	s := v.byKey[key]
	if s == nil {
		if s = (&variantState{Variant: v.Start(c.Device, key)}); v.byKey == nil {
			v.byKey = map[Key]*variantState{}
		}
		v.byKey[key] = s
	}
	if s.tick != c.Scene.Tick {
		if s.tick, s.fellBack = c.Scene.Tick, s.tick != 0 && !s.ready; !s.ready {
			if s.ready, err = s.compiled(); err != nil {
				delete(v.byKey, key) // There may be memory for it another time.
			}
		}
	}
	return s.ready, s.ready && s.fellBack, err
}

// Pipeline returns what takes the place of a standard one, or nil if nothing does yet.
func (v *Variants[Key]) Pipeline(key Key, standard *gpu.Pipeline) *gpu.Pipeline {
	if s := v.byKey[key]; s != nil && s.ready {
		return s.Variant[standard]
	}
	return nil
}

// sweep forgets those that this frame did not want.
func (v *Variants[Key]) sweep(c *Context) {
	maps.DeleteFunc(v.byKey, func(_ Key, s *variantState) bool { return s.tick != c.Scene.Tick })
}

func (v Variant) compiled() (bool, error) {
	for _, p := range v {
		select {
		case <-p.Done():
			if err := p.Wait(); err != nil {
				return false, err
			}
		default:
			return false, nil
		}
	}
	return true, nil
}

func waitFor(ctx context.Context, pipelines []*gpu.Pipeline) error {
	for _, p := range pipelines {
		select {
		case <-p.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := cmp.Or(ctx.Err(), p.Wait()); err != nil {
			return err
		}
	}
	return nil
}
