package frame

import (
	"reflect"
	"sync"

	"github.com/keel/keel/internal/gpu"
)

// store holds the features' state, by its type and its view.
type store struct {
	sync.Mutex
	states  map[stateKey]any
	buffers map[string]**gpu.Buffer // Those that grow with the scene, by name.
}

type stateKey struct {
	view *View // Nil for the scene's.
	kind reflect.Type
}

// Closer is a state that holds something on the device.
type Closer interface {
	// Close retires it.
	Close(*gpu.Device)
}

// PerView returns a feature's state for a view, which starts as the zero value and outlives every
// plan. While the feature is declared, only its address may be used.
func PerView[T any](v *View) *T { return stateOf[T](&v.state, v) }

// PerScene is PerView for what all views share.
func PerScene[T any](c *Context) *T { return stateOf[T](&c.state, nil) }

func stateOf[T any](s *store, v *View) *T {
	s.Lock()
	defer s.Unlock()
	key := stateKey{v, reflect.TypeFor[T]()}
	if s.states[key] == nil {
		if s.states == nil {
			s.states = map[stateKey]any{}
		}
		s.states[key] = new(T)
	}
	return s.states[key].(*T)
}

func (s *store) buffer(name string) **gpu.Buffer {
	s.Lock()
	defer s.Unlock()
	if s.buffers[name] == nil {
		if s.buffers == nil {
			s.buffers = map[string]**gpu.Buffer{}
		}
		s.buffers[name] = new(*gpu.Buffer)
	}
	return s.buffers[name]
}

func (s *store) retireBuffers(device *gpu.Device) {
	s.Lock()
	defer s.Unlock()
	for _, b := range s.buffers {
		device.Retire(*b)
		*b = nil
	}
}

func (s *store) close(device *gpu.Device) {
	s.retireBuffers(device)
	for _, state := range s.states {
		if c, ok := state.(Closer); ok {
			c.Close(device)
		}
	}
}
