package engine

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/scenekit/clusters"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// quarry is 24 boulders of 36,864 triangles, each with a mesh of its own. All but two are behind the camera.
func quarry() *scene.Scene {
	world, first, cooked := &scene.Scene{}, boulder(96), new(meshlet.Library)
	cooked.Add(clusters.Needs{}.Input(first, 0, &first.Primitives[0]))
	for i := range 24 {
		mesh := &scene.Mesh{Primitives: first.Primitives, Clusters: (*scene.Clusters)(cooked)}
		world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(3*float32(i%2)-1.5, 0, 20*float32(i/2))})
	}
	world.Add(scene.Sun(vec3{0, -1, -1}, 0.1))
	return world
}

// A crack would show the black background, far from any that the finest level shows.
func TestAShortDeviceDropsDetailBeforeItFails(t *testing.T) {
	slow.Test(t)
	world, r := quarry(), must(New(Config{Width: 128, Height: 72, Settings: plain("traced-shadows=on"), Outputs: Linear, DeviceMemoryMiB: 64}))
	defer func() { check(t, r.Close()) }()
	draw := func(world *scene.Scene) (_ *hdr.Image, last Stats, warned bool) {
		t.Helper()
		must(r.Render(world, fromFront, step))
		all := must(r.Finish())
		last = all[len(all)-1]
		return must(r.Linear()), last, slices.ContainsFunc(last.Warnings, func(w string) bool { return strings.Contains(w, "lack their finest levels") })
	}
	defer must(r.Preload(t.Context(), world, PreloadOptions{})).Release()
	got, short, warned := draw(world)

	if err := r.Resize(4096, 4096); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("a size that cannot fit gives %v", err)
	}
	if _, after, _ := draw(world); after.Triangles != short.Triangles {
		t.Errorf("after that it draws %d triangles, and before %d", after.Triangles, short.Triangles)
	}

	r.device.LimitMemory(0)
	draw(&scene.Scene{})
	want, whole, stillWarned := draw(world)
	if stillWarned || whole.DeviceBytes < 64<<20 {
		t.Errorf("with room again it takes %d bytes, with the warnings %q", whole.DeviceBytes, whole.Warnings)
	}
	if stray := strayPixels(got, want); !warned || stray > 0 || mean(want) == 0 || short.Triangles >= whole.Triangles || short.Triangles < whole.Triangles/8 {
		t.Errorf("it drew %d triangles of %d, with %d pixels off and the warnings %q", short.Triangles, whole.Triangles, stray, short.Warnings)
	}
}

func TestAShortDeviceShrinksTheRendererBeforeItFails(t *testing.T) {
	slow.Test(t)
	s, with := yard(), neutral("shadow-size=4096") // Those maps alone would take 400 MiB.
	r := must(New(Config{Width: 96, Height: 54, Settings: with, Outputs: Linear, DeviceMemoryMiB: 150, Validate: true}))
	defer func() { check(t, r.Close()) }()
	var reported []Stats
	draw := func(world *scene.Scene) {
		if stats := must(r.Render(world, s.camera, step)); stats.Frame != 0 {
			reported = append(reported, stats.Clone())
		}
	}
	draw(s.world)
	draw(s.world)

	mesh := meshgen.Mesh(nil, card(1, 1))
	for range 50_000 {
		s.world.Add(scene.Node{Mesh: mesh, Hidden: true})
	}
	draw(s.world)
	smaller := must(r.Linear())
	r.device.LimitMemory(0)
	draw(yard().world)

	if reported = append(reported, must(r.Finish())...); len(reported) != 4 {
		t.Fatalf("%d of 4 frames were reported", len(reported))
	}
	for i, want := range []struct {
		size    [2]int
		warning string
	}{{[2]int{96, 54}, "is short of"}, {[2]int{96, 54}, "is short of"}, {[2]int{64, 36}, "is very short of"}, {[2]int{96, 54}, ""}} {
		got := reported[i]
		if warnings := strings.Join(got.Warnings, "; "); got.SceneSize != want.size || got.GPUMS == 0 || !strings.Contains(warnings, want.warning) || want.warning == "" && warnings != "" {
			t.Errorf("frame %d has a scene of %v, takes %v ms and warns %q", got.Frame, got.SceneSize, got.GPUMS, warnings)
		}
	}
	s = yard().using(neutral("shadow-size=1024 upscale=1.5"))
	s.width, s.height = 96, 54
	if dB := psnr(smaller, s.draw(t)); dB < 50 {
		t.Errorf("the second step is %.1f dB from the picture with such settings", dB)
	}
}

func TestAFullDeviceCanBeAskedForLess(t *testing.T) {
	r := must(New(Config{Width: 1500, Height: 1500, Settings: plain(), Outputs: Linear}))
	defer func() { check(t, r.Close()) }()
	_, used := r.device.MemoryBudget()
	r.device.LimitMemory(used + 64<<20) // The blocks have gaps.
	if err := r.Resize(1600, 1600); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("a larger size gives %v", err)
	}
	check(t, r.Resize(1400, 1400))
	check(t, r.Resize(8, 8))
	must(r.Render(uniform(0.5), fromFront, step))
	near(t, "the sky", must(r.Linear()).At(4, 4), grey(0.5), 0.01)
}
