package layered

import (
	"context"
	"fmt"
	"image"
	"math/bits"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/layered/internal/meshmap"
)

// Helper cooks each [[material]] into materials/NAME.gltf, and a folder of that name beside it.
func Helper() cook.Helper {
	return cook.Helper{Kinds: []string{"material"}, Cook: func(o *cook.Object) *cook.Recipe {
		if o.Kind != "material" {
			return nil
		}
		return &cook.Recipe{Version: "material 2", Outputs: []string{gltfName(o)}, Run: cookMaterial}
	}}
}

// source is a [[material]] table.
type source struct {
	Model, Part string
	Size        int
	Unwrap      string
	Radius      float32
	AODistance  float32 `toml:"ao_distance"`
	Rays        int
	SaveMaps    bool `toml:"save_maps"`
	Layer       []layer
}

func (s *source) check() error {
	switch {
	case s.Size < 4 || s.Size > 8192 || bits.OnesCount(uint(s.Size)) != 1:
		return fmt.Errorf("size is %d; it takes a power of two from 4 to 8192", s.Size)
	case s.Unwrap != "auto" && s.Unwrap != "always" && s.Unwrap != "never":
		return fmt.Errorf("unwrap is %q; it takes auto, always or never", s.Unwrap)
	case s.Rays < 1 || s.Rays > 1<<16:
		return fmt.Errorf("rays is %d; it takes 1 to 65536", s.Rays)
	case !(s.Radius >= 0 && s.Radius < 1e9 && s.AODistance >= 0):
		return fmt.Errorf("radius is %v and ao_distance is %v; they take metres above 0", s.Radius, s.AODistance)
	}
	return nil
}

func cookMaterial(ctx context.Context, job *cook.Job) error {
	s := source{Size: 1024, Unwrap: "auto", Rays: 64}
	if err := job.Object.Decode(&s); err != nil {
		return err
	}
	if err := s.check(); err != nil {
		return err
	}
	images := &images{ctx: ctx, job: job, files: map[string]*image.NRGBA{}, chains: map[chainKey]*chain{}}
	for i := range s.Layer {
		if err := s.Layer[i].prepare(images); err != nil {
			return fmt.Errorf("%s: %w", s.Layer[i].label(i), err)
		}
	}
	m, err := loadModel(ctx, job, &s, images)
	if err != nil {
		return err
	}
	shape, err := meshmap.New(m.shape, meshmap.Options{Radius: s.Radius, Distance: s.AODistance, Rays: s.Rays})
	if err != nil {
		return err
	}
	mesh, raster, err := m.unwrap(s.Size, s.Unwrap)
	if err != nil {
		return err
	}
	b := baker{source: &s, model: m, shape: shape, mesh: mesh, raster: raster}
	if err := b.bake(ctx); err != nil {
		return err
	}
	return b.write(ctx, job)
}
