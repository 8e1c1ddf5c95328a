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
	// Of a mesh, the news says whether it has changed so much that it must be loaded again.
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

// EditMesh notes that a mesh has changed.
func (l *Assets) EditMesh(m *scene.Mesh) {
	l.mu.Lock()
	defer l.mu.Unlock()
	put(&l.edits.meshes, m, true)
}

// EditImage notes that a part of an image has changed.
func (l *Assets) EditImage(m *image.NRGBA, part image.Rectangle) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range l.textures[m] {
		if err := t.checkEdit(); err != nil {
			return err
		}
	}
	if part = part.Intersect(m.Rect); len(l.textures[m]) > 0 && !part.Empty() {
		put(&l.edits.images, m, l.edits.images[m].Union(part))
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
func (l *Assets) EditMaterial(m *scene.Material) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.scenes {
		put(&w.pending.materials, m, true)
	}
	for _, source := range decalImagesOf(m) {
		for _, t := range l.textures[source] {
			if !t.decal {
				continue
			}
			delete(l.byKey, t.key)
			for _, w := range l.scenes {
				put(&w.pending.decalImages, source, true)
			}
		}
	}
}

// applyEdits brings the library's own copies up to date, and tells every world.
func (w *Scene) applyEdits() (err error) {
	l := w.assets
	l.applying.Lock()
	defer l.applying.Unlock()
	l.mu.Lock()
	todo, alone := l.edits, len(l.scenes) == 1
	l.edits = edits{}
	l.mu.Unlock()
	for m, part := range todo.images {
		for _, t := range w.borrowTextures(m) {
			err = cmp.Or(err, w.rewrite(t, part))
		}
		l.tell(func(news *edits) { put(&news.images, m, part) })
	}
	for m := range todo.meshes {
		fits, failure := w.reshape(m)
		err = cmp.Or(err, failure)
		l.tell(func(news *edits) { put(&news.meshes, m, news.meshes[m] || !fits) })
	}
	if alone || len(todo.images)+len(todo.meshes) == 0 {
		return err
	}
	return cmp.Or(err, w.Send()) // Another world's frame may be submitted before this one's.
}

func (l *Assets) tell(note func(news *edits)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.scenes {
		note(&w.pending.edits)
	}
}

// borrowTextures returns those made from an image, and keeps them until the frame is submitted.
func (w *Scene) borrowTextures(m *image.NRGBA) []*texture {
	w.assets.mu.Lock()
	defer w.assets.mu.Unlock()
	for _, t := range w.assets.textures[m] {
		t.references++
		w.borrowed = append(w.borrowed, t)
	}
	return slices.Clone(w.assets.textures[m])
}

// rewrite leaves the mips to the device where a plain average will do.
func (w *Scene) rewrite(t *texture, part image.Rectangle) error {
	if err := t.checkEdit(); err != nil {
		return err
	}
	if part = part.Intersect(t.source.Rect); part.Empty() {
		return nil
	}
	t.edits.Add(1)
	if t.Options == (mip.Options{SRGB: t.SRGB}) {
		err := w.device.WriteTexels(t.image, gpu.Texels{Rectangle: part.Sub(t.source.Rect.Min)}, gpu.TexelsOf(t.source, part))
		return cmp.Or(err, w.device.RemakeMips(t.image))
	}
	for i, level := range t.levels() {
		if err := w.device.WriteTexels(t.image, gpu.Texels{Rectangle: image.Rect(0, 0, level.Width, level.Height), Level: i}, level.Pix); err != nil {
			return err
		}
	}
	return nil
}

// Paint sets up a copy of a frame's 8-bit output over every texture that was made from an image
// of the same size.
func (w *Scene) Paint(m *image.NRGBA, from gpu.Source) (err error) {
	for _, t := range w.borrowTextures(m) {
		switch {
		case t.compressed != nil:
			err = cmp.Or(err, errCompressed)
		case t.MaxSize != 0:
			err = cmp.Or(err, fmt.Errorf("the image is past the settings' limit of %d for a texture's side", t.MaxSize))
		default:
			t.edits.Add(1)
			err = cmp.Or(err, w.device.Paint(t.image, from))
		}
	}
	w.assets.tell(func(news *edits) { put(&news.images, m, m.Rect) })
	return cmp.Or(err, w.device.Send())
}

// borrowPrimitives returns those made from a mesh, and keeps them until the frame is submitted.
func (w *Scene) borrowPrimitives(m *scene.Mesh) []*primitive {
	w.assets.mu.Lock()
	defer w.assets.mu.Unlock()
	for _, p := range w.assets.primitives[m] {
		p.references++
		w.borrowed = append(w.borrowed, p)
	}
	return slices.Clone(w.assets.primitives[m])
}

// reshape sends a mesh's new vertices in place of the old, and reports whether they fit there.
// If not, the library forgets the mesh, and those who hold it keep it as it was.
func (w *Scene) reshape(m *scene.Mesh) (fits bool, err error) {
	l, primitives := w.assets, w.borrowPrimitives(m)
	fits = true
	for _, p := range primitives {
		if fits && err == nil {
			fits, err = p.reshape(&w.loader)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.byKey, capsulesKey{m}); !fits {
		for _, p := range primitives {
			delete(l.byKey, p.key)
		}
		delete(l.primitives, m)
	}
	return fits, err
}

// reshape keeps only the finest level, since the others' errors no longer hold.
func (p *primitive) reshape(l *loader) (fits bool, err error) {
	r := p.key.(primitiveKey)
	if r.index >= len(r.mesh.Primitives) {
		return false, nil
	}
	source, err := r.source()
	if err != nil {
		return false, err
	}
	rig, rigData := packRig(&source)
	p.editing.Lock()
	defer p.editing.Unlock()
	was := p.shape
	if checksumOf(&source) != p.checksum || len(source.Positions) != p.vertices.count || rig.sets != was.sets || rig.morphs != was.morphs ||
		was.unlit != (len(source.Normals) == 0) || was.sweep != nil || rig.sweep != nil {
		return false, nil
	}
	refit(p.finest, &source)
	now := p.shapeOf(&source, rig, p.finest, int(was.FirstIndex))
	now.clusters = was.clusters // Instances have jobs for that many.
	l.mu.Lock()
	p.shape = now
	l.mu.Unlock()
	return true, p.fill(l, &source, now, p.finest.Clusters, rigData)
}
