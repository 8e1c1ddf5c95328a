package stage

import (
	"context"
	"embed"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/keel/keel/scene"
)

//go:embed testdata
var embedded embed.FS

func TestAnEmbeddedStageIsTheSame(t *testing.T) {
	onDisk := yard(t)
	t.Chdir(t.TempDir())
	var shares []float64
	s, err := Options{FS: embedded, Progress: func(done float64) { shares = append(shares, done) }}.Load("testdata/yard.toml")
	if err != nil {
		t.Fatal(err)
	}
	contents := func(s *scene.Scene) (nodes []any) {
		meshes := map[*scene.Mesh]bool{}
		for id, n := range s.Nodes() {
			nodes, meshes[n.Mesh] = append(nodes, n.Name, n.Mesh, n.Decal, s.World(id)), true
		}
		return append(nodes, s.Environment, len(meshes))
	}
	wantNear(t, "contents", contents(s), contents(onDisk))
	if !slices.IsSorted(shares) || slices.Index(shares, 1) != len(shares)-1 || !slices.Contains(shares, 0.75) {
		t.Errorf("progress through three files is %v", shares)
	}
}

func TestCancellingStopsTheLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, at := range []float64{0, 0.25, 0.3, 0.75} {
			ctx, cancel := context.WithCancel(t.Context())
			s, err := Options{FS: embedded, Progress: func(done float64) {
				if ctx.Err() != nil {
					t.Errorf("cancelled at %v, it went on to %v", at, done)
				}
				if done >= at {
					cancel()
				}
			}}.LoadContext(ctx, "testdata/yard.toml")
			if cancel(); s != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("cancelled at %v: %v", at, err)
			}
		}
	})
}
