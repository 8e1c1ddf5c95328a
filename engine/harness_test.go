package engine

import (
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type (
	vec3  = mgl32.Vec3
	debug = frame.Debug
)

var pictures = flag.String("pictures", "", "a folder in which to save what the tests draw, as .exr")

var geometry = flag.String("geometry", "auto", "what rasterises in the tests that do not say")

var thorough = flag.Bool("thorough", false, "try as many cases on a CPU device as on a GPU")

// shared is the one renderer of all the tests, since compiling shaders takes seconds on a CPU.
// It validates, so every test also checks that validation is silent.
var shared *Renderer

func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	if shared, err = New(Config{Width: 1, Height: 1, Settings: plain(), validateAll: true, Validate: true, CacheDir: os.DevNull}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	status := m.Run()
	if err := shared.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// effort returns how much of something to try: less on a CPU device, where the suite has minutes in all.
func effort(onCPU, onGPU int) int {
	if shared.Device().Kind == "cpu" && !*thorough {
		return onCPU
	}
	return onGPU
}

const step = time.Second / 60

// with applies settings such as "ssao=off taa=off" to a preset, with small shadow maps. GI and traced
// shadows are off unless they ask for them, since rays take most of a frame's time on a CPU.
func with(s settings.Settings, changes ...string) settings.Settings {
	s.ShadowSize, s.BudgetMS, s.GI, s.TracedShadows = 256, 0, false, false
	for _, change := range strings.Fields("geometry=" + *geometry + " " + strings.Join(changes, " ")) {
		name, value, _ := strings.Cut(change, "=")
		if err := s.Set(name, value); err != nil {
			panic(err)
		}
	}
	return s
}

func neutral(changes ...string) settings.Settings  { return with(settings.Neutral(), changes...) }
func campaign(changes ...string) settings.Settings { return with(settings.Campaign(), changes...) }

// plain is neutral without what needs several frames.
func plain(changes ...string) settings.Settings {
	return neutral(append([]string{"taa=off ssao=off ssr=off"}, changes...)...)
}

// shot is something to draw. Its size is 128×72 and it has one frame, unless it says otherwise.
type shot struct {
	reference     bool
	world         *scene.Scene
	camera        scene.Camera
	area          image.Rectangle // The camera's.
	others        []Viewport
	settings      settings.Settings
	width, height int
	frames        int
	view          string
	outputs       Output
	debug         frame.Debug
	// before and after, if set, are called around each frame.
	before func(frame int, s *shot)
	after  func(frame int)
}

func (s shot) using(other settings.Settings) shot { s.settings = other; return s }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// play draws a shot from a cut, and returns the last frame's statistics.
func (s shot) play(t testing.TB) Stats {
	t.Helper()
	config := Config{
		Width: cmp.Or(s.width, 128), Height: cmp.Or(s.height, 72), Settings: cmp.Or(s.settings, plain()),
		Outputs: Linear | s.outputs, View: s.view, Reference: s.reference, debug: s.debug, custom: shared.asked.custom,
	}
	check(t, shared.configure(config))
	for frame := range max(s.frames, 1) {
		if s.before != nil {
			s.before(frame, &s)
			check(t, shared.SetSettings(cmp.Or(s.settings, plain())))
		}
		viewports := append([]Viewport{{Camera: s.camera, Area: s.area}}, s.others...)
		for i := range viewports {
			viewports[i].Camera.Cut = viewports[i].Camera.Cut || frame == 0
		}
		_, err := shared.RenderViews(s.world, step, viewports...)
		check(t, err)
		if s.after != nil {
			s.after(frame)
		}
	}
	last, err := shared.Finish()
	check(t, err)
	return last[len(last)-1]
}

var saved = map[string]int{}

// draw returns a shot's last frame, in linear light.
func (s shot) draw(t testing.TB) *hdr.Image {
	t.Helper()
	s.play(t)
	m, err := shared.Linear()
	check(t, err)
	if *pictures != "" {
		name := strings.ReplaceAll(t.Name(), "/", "-")
		saved[name]++
		file := must(os.Create(filepath.Join(*pictures, fmt.Sprintf("%s-%d.exr", name, saved[name]))))
		check(t, cmp.Or(hdr.EncodeEXR(file, m), file.Close()))
	}
	return m
}

// pixelOf returns the pixel in which a point of the world is drawn.
func (s shot) pixelOf(p vec3) (x, y int) {
	width, height := float32(cmp.Or(s.width, 128)), float32(cmp.Or(s.height, 72))
	clip := s.camera.Projection(width / height).Mul4(s.camera.View()).Mul4x1(p.Vec4(1))
	return int((clip[0]/clip[3] + 1) / 2 * width), int((clip[1]/clip[3] + 1) / 2 * height)
}

// at returns the colour with which a point of the world is drawn.
func (s shot) at(m *hdr.Image, p vec3) vec3 { return m.At(s.pixelOf(p)) }

func grey(x float32) vec3 { return vec3{x, x, x} }

// near fails unless each channel is within a share of what is wanted, or within 0.001 of it.
func near(t testing.TB, what string, got, want vec3, share float32) {
	t.Helper()
	for i := range 3 {
		if !(mgl32.Abs(got[i]-want[i]) <= max(share*mgl32.Abs(want[i]), 0.001)) {
			t.Errorf("%s is %v, want %v within %g%%", what, got, want, 100*share)
			return
		}
	}
}

// difference returns the root mean square and the largest difference of two images, as a screen
// would show them, from 0 to 1.
func difference(a, b *hdr.Image) (rms, largest float64) {
	shown := func(x float32) float64 { return hdr.EncodeSRGB(min(float64(x), 1)) }
	for i := range a.Pix {
		d := math.Abs(shown(a.Pix[i]) - shown(b.Pix[i]))
		rms, largest = rms+d*d, max(largest, d)
	}
	return math.Sqrt(rms / float64(len(a.Pix))), largest
}

func psnr(a, b *hdr.Image) float64 {
	rms, _ := difference(a, b)
	return -20 * math.Log10(rms)
}

func mean(m *hdr.Image) (sum float64) {
	for _, x := range m.Pix {
		sum += float64(x)
	}
	return sum / float64(len(m.Pix))
}

func material(base vec3, metallic, roughness float32) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Roughness = base.Vec4(1), metallic, roughness
	return m
}

// matte is a Lambertian surface.
func matte(base vec3) *scene.Material {
	m := material(base, 0, 1)
	m.Specular = 0
	return m
}

func glowing(radiance vec3) *scene.Material {
	m := matte(vec3{})
	m.Emissive = radiance
	return m
}

func place(world *scene.Scene, m *scene.Material, shape scene.Primitive, x, y, z float32) scene.NodeID {
	return world.Add(scene.Node{Mesh: meshgen.Mesh(m, shape), Transform: mgl32.Translate3D(x, y, z)})
}

// card is a rectangle that faces +Z.
func card(width, height float32) scene.Primitive {
	return meshgen.Quad(vec3{}, vec3{width / 2, 0, 0}, vec3{0, height / 2, 0})
}

func lamp(position vec3, candela float32) scene.Node {
	return scene.Node{Transform: mgl32.Translate3D(position.Elem()), Light: scene.Light{Kind: scene.Point, Intensity: candela}}
}

func uniform(radiance float32) *scene.Scene {
	return &scene.Scene{Environment: scene.Environment{Color: grey(radiance)}}
}

// Cameras that see 4.5 m from top to bottom, at 16 pixels a metre.
var (
	fromAbove = scene.Camera{Eye: vec3{0, 10, 0}, OrthoHeight: 4.5}
	fromFront = scene.Camera{Eye: vec3{0, 0, 10}, OrthoHeight: 4.5}
)

func painted(size int, paint func(x, y int) color.NRGBA) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		m.SetNRGBA(i%size, i/size, paint(i%size, i/size))
	}
	return m
}

func checkerboard(size, square int) *image.NRGBA {
	return painted(size, func(x, y int) color.NRGBA {
		v := uint8(60 + 170*((x/square+y/square)%2))
		return color.NRGBA{v, v, v, 255}
	})
}

// yard is a small scene with edges, textures, gloss, and every kind of light.
func yard() shot {
	world := uniform(0.3)
	world.Add(scene.Sun(vec3{-1, -1.5, -0.5}, 2))
	floor := material(vec3{0.8, 0.7, 0.6}, 0, 0.25)
	floor.BaseColorMap.Image = checkerboard(256, 8)
	place(world, floor, meshgen.Floor(12), 0, 0, 0)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 12 {
		m := material(vec3{random.Float32(), random.Float32(), random.Float32()}, float32(i%3/2), 0.3+0.7*random.Float32())
		shape := meshgen.Sphere(0.4, 12)
		if i%2 == 0 {
			shape = meshgen.Box(0.1+0.1*float32(i%5), 2, 0.4)
		}
		turn := mgl32.HomogRotate3DZ(0.5 - random.Float32())
		world.Add(scene.Node{Mesh: meshgen.Mesh(m, shape), Transform: mgl32.Translate3D(float32(i)*0.6-3.3, 0.4, 3*random.Float32()-2).Mul4(turn)})
	}
	world.Add(lamp(vec3{1, 1.5, 1}, 1))
	return shot{world: world, camera: scene.Camera{Eye: vec3{0.5, 1.8, 4.5}, Target: vec3{0, 0.4, 0}, FieldOfView: 45}}
}
