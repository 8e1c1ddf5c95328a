package geocache

import (
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

var format = stream.Format{Kind: "geometry cache", Version: 1}

// The most that a file holds. A count must also fit in the bytes that follow it.
const (
	mostBytes    = limits.CacheBytes
	mostKeys     = 1 << 25
	mostVertices = 1 << 24
	mostIndices  = 1 << 27
	mostParts    = 1 << 16 // Of primitives, materials and images each.
	mostTexels   = 1 << 28
)

// Encode returns the file for a mesh from [Options.Bake], with its materials and their images.
// The same mesh gives the same bytes.
func Encode(mesh *scene.Mesh) ([]byte, error) {
	if mesh == nil {
		return nil, errors.New("geocache: the mesh is nil")
	}
	var w writer
	var packed bytes.Buffer
	err := w.mesh(mesh)
	if w.count("bytes", len(w.data), mostBytes); cmp.Or(err, w.err) != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(mesh.Name, "geocache"), cmp.Or(err, w.err))
	}
	// A buffer takes all that it is given.
	deflater, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_, _ = deflater.Write(w.data)
	_ = deflater.Close()
	return format.Encode(packed.Bytes()), nil
}

func (w *writer) mesh(mesh *scene.Mesh) error {
	var motion *animcache.Motion
	parts := make([]part, len(mesh.Primitives))
	for i := range mesh.Primitives {
		p := &mesh.Primitives[i]
		if err := p.Validate(); err != nil {
			return fmt.Errorf("primitive %d: %w", i, err)
		}
		cache := (*animcache.Cache)(p.Cache)
		if cache == nil || motion != nil && cache.Motion() != motion {
			return fmt.Errorf("primitive %d is not from the same bake as the rest", i)
		}
		motion, parts[i] = cache.Motion(), unplaced(*p, cache)
	}
	if motion == nil {
		return errors.New("it has no primitives")
	}
	w.motion(motion, parts)
	numbers, err := w.materials(parts)
	w.int(int64(w.count("primitives", len(parts), mostParts)))
	for i := range parts {
		w.part(&parts[i], numbers[parts[i].Material], motion.Tolerance)
	}
	return err
}

// Load reads a cache's file.
func Load(path string) (*scene.Mesh, error) { return LoadFS(context.Background(), nil, path) }

// LoadFS is [Load] for a file in fsys, of which nil stands for the operating system's. A file need
// not be trusted. An error names it, and wraps one of package stream's if it is cut short, corrupt,
// or of another kind or version.
func LoadFS(ctx context.Context, fsys fs.FS, path string) (*scene.Mesh, error) {
	payload, err := format.Read(ctx, fsys, path)
	if err != nil {
		return nil, err
	}
	var mesh *scene.Mesh
	data, err := inputfile.Inflate(ctx, payload, mostBytes)
	if err == nil {
		mesh, err = decode(ctx, data)
	}
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", path, ctx.Err())
	case err != nil:
		return nil, fmt.Errorf("%s: %w: %w; cook it again", path, stream.ErrCorrupt, err)
	}
	mesh.Name = filepath.Base(path)
	return mesh, nil
}

func decode(ctx context.Context, data []byte) (*scene.Mesh, error) {
	r, mesh := &reader{data: data}, new(scene.Mesh)
	motion := r.motion()
	materials := r.materials(ctx)
	for range r.count("primitives", 4, mostParts) {
		p := r.part(materials, motion)
		if r.err != nil {
			break
		}
		mesh.Primitives = append(mesh.Primitives, p.placed(motion))
		r.err = p.Validate()
	}
	if len(r.data) > 0 || len(mesh.Primitives) == 0 {
		r.fail("its parts do not add up")
	}
	return mesh, r.err
}
