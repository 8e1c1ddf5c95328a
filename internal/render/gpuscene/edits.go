package gpuscene

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// edits is what a host has changed in place. The next frame on the device reads it.
type edits struct {
	// Of a mesh, the value says whether it has changed so much that it must be loaded again.
	meshes    map[*scene.Mesh]bool
	materials map[*scene.Material]bool
	images    map[*image.NRGBA]image.Rectangle
	// Those of the edited materials, whose texels may have changed.
	decalImages map[*image.NRGBA]bool
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// EditMesh notes that a mesh has changed, unless it is no longer valid.
func (a *Assets) EditMesh(m *scene.Mesh) error {
	if err := validateMesh(m); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	put(&a.edits.meshes, m, true)
	return nil
}

// EditImage notes that a part of an image has changed.
func (a *Assets) EditImage(m *image.NRGBA, part image.Rectangle) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.textures[m] {
		if err := t.checkEdit(); err != nil {
			return err
		}
	}
	if part = part.Intersect(m.Rect); len(a.textures[m]) > 0 && !part.Empty() {
		put(&a.edits.images, m, a.edits.images[m].Union(part))
	}
	return nil
}

func (t *texture) checkEdit() error {
	if t.compressed != nil {
		return errCompressed
	}
	if m, size := t.source, t.source.Rect.Size(); size != t.size || !gpu.HasPixels(m) {
		return fmt.Errorf("the image was %dx%d, and is now %dx%d with %d bytes; use a new image for a new size", t.size.X, t.size.Y, size.X, size.Y, len(m.Pix))
	}
	return nil
}

// EditMaterial notes that a material has changed.
func (a *Assets) EditMaterial(m *scene.Material) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, sc := range a.scenes {
		put(&sc.pending.materials, m, true)
	}
	for _, source := range decalMapsOf(m) {
		for _, t := range a.textures[source.Image] {
			if !t.decal {
				continue
			}
			delete(a.byKey, t.key)
			for _, sc := range a.scenes {
				put(&sc.pending.decalImages, source.Image, true)
			}
		}
	}
}

// applyEdits brings the assets' own copies up to date, and tells every scene.
func (sc *Scene) applyEdits() (err error) {
	assets := sc.assets
	assets.applying.Lock()
	defer assets.applying.Unlock()
	assets.mu.Lock()
	todo, alone := assets.edits, len(assets.scenes) == 1
	assets.edits = edits{}
	assets.mu.Unlock()
	for m, part := range todo.images {
		for _, t := range borrow(sc, sc.assets.textures, m) {
			err = cmp.Or(err, sc.rewrite(t, part))
		}
		assets.tell(func(pending *edits) { put(&pending.images, m, part) })
	}
	for m := range todo.meshes {
		fits, failure := sc.reshape(m)
		err = cmp.Or(err, failure)
		assets.tell(func(pending *edits) { put(&pending.meshes, m, pending.meshes[m] || !fits) })
	}
	if alone || len(todo.images)+len(todo.meshes) == 0 {
		return err
	}
	return cmp.Or(err, sc.send()) // Another scene's frame may be submitted before this one's.
}

func (a *Assets) tell(note func(pending *edits)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, sc := range a.scenes {
		note(&sc.pending.edits)
	}
}

// borrow returns the assets made from an image or a mesh, and keeps them until the frame is submitted.
func borrow[Source comparable, A asset](sc *Scene, lists map[Source][]A, source Source) []A {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	for _, a := range lists[source] {
		a.counted().references++
		sc.borrowed = append(sc.borrowed, a)
	}
	return slices.Clone(lists[source])
}

// rewrite leaves the mips to the device where a plain average will do.
func (sc *Scene) rewrite(t *texture, part image.Rectangle) error {
	if err := t.checkEdit(); err != nil {
		return err
	}
	if part = part.Intersect(t.source.Rect); part.Empty() {
		return nil
	}
	if err := sc.pin(t); err != nil {
		return err
	}
	t.edits.Add(1)
	if t.Options == (mip.Options{SRGB: t.SRGB}) {
		err := sc.device.WriteTexels(t.chain.Image, gpu.Texels{Rectangle: part.Sub(t.source.Rect.Min)}, gpu.TexelsOf(t.source, part))
		return cmp.Or(err, sc.device.RemakeMips(t.chain.Image))
	}
	levels, err := t.levels(t.source)
	for i := 0; i < len(levels) && err == nil; i++ {
		level := t.whole.Smaller(i)
		err = sc.device.WriteTexels(t.chain.Image, gpu.Texels{Rectangle: image.Rect(0, 0, level.Width, level.Height), Level: i}, levels[i])
	}
	return err
}

// Paint sets up a copy of a frame's 8-bit output over every texture that was made from an image
// of the same size.
func (sc *Scene) Paint(m *image.NRGBA, from gpu.Source) (err error) {
	for _, t := range borrow(sc, sc.assets.textures, m) {
		switch {
		case t.compressed != nil:
			err = cmp.Or(err, errCompressed)
		case t.MaxSize != 0:
			err = cmp.Or(err, fmt.Errorf("the image is past the settings' limit of %d for a texture's side", t.MaxSize))
		case err == nil:
			if err = sc.pin(t); err == nil {
				t.edits.Add(1)
				err = sc.device.Paint(t.chain.Image, from)
			}
		}
	}
	sc.assets.tell(func(pending *edits) { put(&pending.images, m, m.Rect) })
	return cmp.Or(err, sc.device.Send())
}

// reshape sends a mesh's new vertices in place of the old, and reports whether they fit there.
// If not, the assets forget the mesh, and those who hold it keep it as it was.
func (sc *Scene) reshape(m *scene.Mesh) (fits bool, err error) {
	assets, primitives := sc.assets, borrow(sc, sc.assets.primitives, m)
	fits = true
	for _, p := range primitives {
		if fits && err == nil {
			fits, err = p.reshape(&sc.loader)
		}
	}
	assets.mu.Lock()
	defer assets.mu.Unlock()
	if delete(assets.byKey, capsulesKey{m}); !fits {
		for _, p := range primitives {
			delete(assets.byKey, p.key)
		}
		delete(assets.primitives, m)
	}
	return fits, err
}

// reshape keeps only the finest level, since the others' errors no longer hold. Vertices that are
// edited once may be again, so they move to a layout that holds any values.
func (p *primitive) reshape(l *loader) (fits bool, err error) {
	k := p.key.(primitiveKey)
	if k.index >= len(k.mesh.Primitives) {
		return false, nil
	}
	source, err := k.source()
	if err != nil {
		return false, err
	}
	rig, rigData := k.rigOf(&source)
	p.editing.Lock()
	defer p.editing.Unlock()
	was := p.shape
	if was.coarsened || checksumOf(&source) != p.checksum || len(source.Positions) != len(was.positions)-len(was.hierarchy.Added) || rig.sets != was.sets || rig.morphs != was.morphs ||
		rig.morphsSurface != was.morphsSurface || was.unlit != (len(source.Normals) == 0) || was.sweep != nil || rig.sweep != nil {
		return false, nil
	}
	now := &shape{rig: rig, topology: was.topology, unlit: was.unlit, vertices: was.vertices, Submesh: was.Submesh}
	now.setGeometry(finestOf(was.hierarchy, &source), positionsOf(&source, was.hierarchy))
	now.Vertices.Format, now.Vertices.Exact, now.Vertices.Step = withWords(was.Vertices.Format|attributeFormat(&source, true)), uint32(was.vertices), 0
	packed := &packedPrimitive{positions: packPositions(now, p.order, nil), attributes: packAttributes(&source, now, p.order), rig: rigData}
	if now.Vertices.Format != was.Vertices.Format || now.Vertices.Exact != was.Vertices.Exact {
		if err := p.placeVertices(l, now, packed); err != nil {
			return false, err
		}
	}
	now.influences, now.offsets, now.slopes = was.influences, was.offsets, was.slopes
	l.mu.Lock()
	p.shape, p.levels = now, nil
	l.mu.Unlock()
	return true, p.fill(l, now, packed)
}
