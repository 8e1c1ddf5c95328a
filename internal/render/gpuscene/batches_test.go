package gpuscene

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// sceneOf returns one with no device, and a model for each list of materials, of one cluster each.
func sceneOf(meshes ...[]*scene.Material) (*Scene, []*model) {
	w, index := &Scene{contents: contents{Layout: Layout{batchesByKey: map[BatchKey]*Batch{}}, nodes: make([]node, 1)}}, 0
	var models []*model
	for _, materials := range meshes {
		m := new(model)
		for _, source := range materials {
			m.submeshes, index = append(m.submeshes, submesh{primitive: new(primitive), shape: &shape{Submesh: spirv.Submesh{Clusters: 1, Roots: 1}, hierarchy: new(meshlet.Hierarchy)}, material: &Material{key: batchKeyOf(source)}, index: index}), index+1
		}
		w.classify(m)
		models = append(models, m)
	}
	return w, models
}

func (w *Scene) show(m *model, mirrored bool) int {
	w.nodes = append(w.nodes, node{model: m, mirrored: mirrored})
	w.addGroups(len(w.nodes) - 1)
	return len(w.nodes) - 1
}

func changed(change func(*scene.Material)) []*scene.Material {
	m := scene.NewMaterial()
	change(m)
	return []*scene.Material{m}
}

func TestSurfacesShareABatchUnlessTheyNeedAnotherPipeline(t *testing.T) {
	texture := func() scene.Map { return scene.Map{Image: image.NewNRGBA(image.Rect(0, 0, 1, 1))} }
	for name, c := range map[string]struct {
		change   func(*scene.Material)
		mirrored bool
		batches  int
	}{
		"other factors":   {func(m *scene.Material) { m.Roughness, m.BaseColor[0] = 0.3, 0.1 }, false, 1},
		"other maps":      {func(m *scene.Material) { m.BaseColorMap, m.NormalMap = texture(), texture() }, false, 1},
		"an emissive map": {func(m *scene.Material) { m.EmissiveMap = texture() }, false, 2},
		"holes":           {func(m *scene.Material) { m.AlphaMode = scene.AlphaMask }, false, 2},
		"two sides":       {func(m *scene.Material) { m.DoubleSided = true }, false, 2},
		"a coat":          {func(m *scene.Material) { m.ClearCoat = 1 }, false, 2},
		"a mirror image":  {func(*scene.Material) {}, true, 2},
	} {
		w, models := sceneOf([]*scene.Material{scene.NewMaterial()}, changed(c.change))
		w.show(models[0], false)
		if w.show(models[1], c.mirrored); len(w.Batches) != c.batches {
			t.Errorf("%s: %d batches; want %d", name, len(w.Batches), c.batches)
		}
	}
}

func TestInstancesOfASubmeshLieInRunsHoweverTheyAreAdded(t *testing.T) {
	m := scene.NewMaterial()
	w, models := sceneOf([]*scene.Material{m, m}, []*scene.Material{m})
	for i := range 2 * 1024 {
		w.show(models[i%2], false)
	}
	groups, runs := w.Batches[0].groups.items, 1
	for i := 1; i < len(groups); i++ {
		runs += int(flagIf(groups[i].Submesh != groups[i-1].Submesh, 1))
	}
	// Each of the three has runs of 1, 1, 2, 4, 8, 16 and 32, and then 15 of 64.
	if len(groups) != 3*1024 || runs > 3*22 {
		t.Errorf("%d places in %d runs", len(groups), runs)
	}
}

func TestPlacesAreNeverSharedAndAllComeBack(t *testing.T) {
	m, random := scene.NewMaterial(), rand.New(rand.NewPCG(1, 2))
	w, models := sceneOf([]*scene.Material{m, m}, []*scene.Material{m}, []*scene.Material{m})
	models[2].submeshes[0].Clusters = 24
	var shown []int
	for step := range 2000 {
		if i := random.IntN(len(shown) + 1); i < len(shown) && random.IntN(2000) < step {
			w.removeGroups(shown[i])
			shown = slices.Delete(shown, i, i+1)
		} else {
			shown = append(shown, w.show(models[random.IntN(3)], false))
		}
		for _, instance := range shown {
			for _, place := range w.nodes[instance].groups {
				if got := w.Batches[0].groups.items[place].Instance; int(got) != instance {
					t.Fatalf("step %d: instance %d has a place of %d's", step, got, instance)
				}
			}
		}
	}
	for _, instance := range shown {
		w.removeGroups(instance)
	}
	if b := w.Batches[0]; len(b.gaps) != len(b.groups.items) || b.Clusters != 0 || b.Roots != 0 {
		t.Errorf("%d of %d places are free, and %d clusters are left", len(b.gaps), len(b.groups.items), b.Clusters)
	}
}
