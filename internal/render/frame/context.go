package frame

import (
	"cmp"
	"image"
	"reflect"
	"slices"
	"sync"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/settings"
)

// Context is what the views of a scene share. It outlives every plan.
type Context struct {
	Device *gpu.Device
	Scene  *gpuscene.Scene
	// Font is the HUD's, as coverage.
	Font gpu.Binding

	// These are those of the frame that is being drawn.
	Settings settings.Settings
	Debug    Debug
	// Screen is all the pixels of the outputs.
	Screen image.Rectangle
	Input
	Views  []*View
	Counts Counts
	// MemoryPressure is above zero while the device is short of memory. The higher it is, the less room a feature keeps.
	MemoryPressure int
	// NewScene says that the last frame showed another.
	NewScene bool
	// Surveys is set in a fork that only finds the mips which another context's views will sample.
	Surveys *Context

	views                     [MaxViews]View
	white, whiteVolume, zeros gpu.Binding
	state                     store
	forked                    bool
	tick                      uint32 // The scene's, in the last frame.
	submitted                 int    // The number of frames.
	altered                   bool   // Whether settings that TAA's history shows have changed since the last.
	err                       error  // The first failure of an update.
}

// NewContext returns one that must be closed before the scene is.
func NewContext(device *gpu.Device, scene *gpuscene.Scene) (*Context, error) {
	c, font := &Context{Device: device, Scene: scene}, hud.Atlas()
	var errs [4]error
	c.Font.Image, errs[0] = device.NewTexture(gpu.ImageDesc{Name: "the font", Format: gpu.R8, Width: font.Stride, Height: font.Rect.Dy()}, [][]byte{font.Pix})
	c.white.Image, errs[1] = device.NewFilledTexture(gpu.ImageDesc{Name: "white", Format: gpu.RGBA8, Width: 1, Height: 1, Shared: true}, 1)
	c.zeros.Buffer, errs[2] = device.NewBufferWith("zeros", gpu.StorageRead, make([]byte, 256))
	c.whiteVolume.Image, errs[3] = device.NewFilledTexture(gpu.ImageDesc{Name: "a white volume", Format: gpu.RGBA16F, Width: 1, Height: 1, Depth: 1, Shared: true}, 1)
	if err := cmp.Or(errs[:]...); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Fork returns a context for the same scene, in which no feature has any state yet.
func (c *Context) Fork() *Context {
	return &Context{Device: c.Device, Scene: c.Scene, Font: c.Font, MemoryPressure: c.MemoryPressure, white: c.white, whiteVolume: c.whiteVolume, zeros: c.zeros, forked: true}
}

// IsFork reports whether Fork made it, as for the pictures of probes.
func (c *Context) IsFork() bool { return c.forked }

// Close retires all that the features hold.
func (c *Context) Close() {
	if c.state.close(c.Device); !c.forked {
		c.Device.RetireBindings(&c.Font, &c.white, &c.whiteVolume, &c.zeros)
	}
}

// RetireLists frees the buffers that grow with the scene. The next frame makes them as large as it needs.
func (c *Context) RetireLists() { c.state.retireBuffers(c.Device) }

// View returns the view of a number, which is in no frame unless the config has it.
func (c *Context) View(index int) *View {
	c.state.Lock()
	defer c.state.Unlock()
	v := &c.views[index]
	if v.Context == nil {
		v.Context, v.Index = c, index
	}
	return v
}

// Relights reports whether a change of settings shows in TAA's history, so that the picture must settle again.
func Relights(from, to settings.Settings) bool { return upToTAA(from) != upToTAA(to) }

// Configure sets what the next frames are drawn with, by a plan of that shape.
func (c *Context) Configure(config Config) {
	c.altered = c.altered || Relights(c.Settings, config.Settings) || c.Debug != config.Debug
	c.Settings, c.Debug, c.Screen = config.Settings, config.Debug, image.Rect(0, 0, config.Width, config.Height)
	c.Views = c.Views[:0]
	for i := range config.Others + 1 {
		c.Views = append(c.Views, c.View(i))
		c.Views[i].ViewConfig = config.view(i)
	}
}

// White is an image for a feature to bind while it has none of its own.
func (c *Context) White() gpu.Binding { return c.white }

// Zeros is the same for a buffer.
func (c *Context) Zeros() gpu.Binding { return c.zeros }

// NextFrame returns the number of the frame that is to be drawn.
func (c *Context) NextFrame() int { return c.submitted + 1 }

// DetailError is the setting, and up to three times that while work is shed. The first quarter, which
// one slow frame can cause, changes no mesh.
func (c *Context) DetailError() float32 {
	return c.Settings.DetailError * (1 + max(c.Shed-0.25, 0)*2/0.75)
}

// Thinned returns a number that goes from its usual value to its last as work is shed.
func (c *Context) Thinned(usual, last int) int {
	return int(float32(usual) + c.Shed*float32(last-usual) + 0.5)
}

// Fail ends the frame after this update, unless err is nil.
func (c *Context) Fail(err error) { c.err = cmp.Or(c.err, err) }

// Warn tells the host why the frame lacks something. Make the text once, so that a frame allocates nothing.
func (c *Context) Warn(warning string) {
	if !slices.Contains(c.Counts.Warnings, warning) {
		c.Counts.Warnings = append(c.Counts.Warnings, warning)
	}
}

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
