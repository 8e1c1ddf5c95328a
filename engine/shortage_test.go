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
	world, config := quarry(), Config{Width: 128, Height: 72, Settings: plain("traced-shadows=on"), Outputs: Linear, Validate: true}
	var r *Renderer
	draw := func(world *scene.Scene) (_ *hdr.Image, last Stats, warned bool) {
		t.Helper()
		must(r.Render(world, fromFront, step))
		all := must(r.Finish())
		last = all[len(all)-1]
		return must(r.Linear()), last, slices.ContainsFunc(last.Warnings, func(w string) bool { return strings.Contains(w, "lack their finest levels") })
	}
	s := shot{world: world, camera: fromFront, settings: config.Settings}
	whole, want := s.play(t), must(shared.Linear())

	config.DeviceMemoryMiB = 64
	r = must(New(config))
	defer func() { check(t, r.Close()) }()
	defer must(r.Preload(t.Context(), world, PreloadOptions{})).Release()
	got, short, warned := draw(world)
	if stray := strayPixels(got, want, 1); !warned || stray > 0 || short.Triangles >= whole.Triangles || short.Triangles < whole.Triangles/16 {
		t.Errorf("it draws %d triangles of %d, with %d pixels off and the warnings %q", short.Triangles, whole.Triangles, stray, short.Warnings)
	}
	t.Log(whole.DeviceBytes>>20, short.DeviceBytes>>20, short.Triangles, whole.Triangles, short.Warnings)

	if err := r.Resize(4096, 4096); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("a size that cannot fit gives %v", err)
	}
	if _, after, _ := draw(world); after.Triangles != short.Triangles {
		t.Errorf("after that it draws %d triangles, and before %d", after.Triangles, short.Triangles)
	}

	r.device.LimitMemory(0)
	draw(&scene.Scene{})
	if got, roomy, warned := draw(world); warned || roomy.Triangles != whole.Triangles || strayPixels(got, want, 0) > 0 {
		t.Errorf("with room again it draws %d triangles of %d, with the warnings %q", roomy.Triangles, whole.Triangles, roomy.Warnings)
	}
}
