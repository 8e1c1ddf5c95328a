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
