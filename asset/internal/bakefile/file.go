// Package bakefile is a bake as a file holds it, and its fitting to a scene.
package bakefile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/data/lightmap"
)

// Format is that of a .lighting file. Its payload is these, without padding: [Sources]; a header with the counts of
// the next three, the probes' grid and the lightmap's size; each [Mesh]; each [Light]; each [Layout], as a 32-bit
// count of triangles and two 16-bit coordinates for each corner; each probe; and the lightmap. That has three
// planes of 4 bytes a texel: light with a shared exponent, its direction, and four shadows.
var Format = stream.Format{Kind: "lighting", Version: 3}

// version2 has the same layout. Like version 1, it holds the direct light of a panorama's sun.
var version2 = stream.Format{Kind: Format.Kind, Version: 2}

// File is the light of a scene, and enough of that scene to know it again.
type File struct {
	// Sources is nil in a file of version 1, which has moments.
	Sources *Sources
	moments moments
	older   stream.Format // That which it was read in, unless that is Format.

	Meshes  []Mesh
	Lights  []Light
	Layouts []Layout

	Lightmap lightmap.Lightmap
	Grid     lightmap.Grid
	Probes   []lightmap.Probe
}

// Name is the start of a node's, for errors.
type Name [32]byte

func (n Name) String() string { return string(bytes.TrimRight(n[:], "\x00")) }

// Mesh is a stationary node that has one.
type Mesh struct {
	Name        Name
	ToWorld     mgl32.Mat4
	Shape, Look uint32 // Checksums of its vertices and of its materials.
	// Layout counts from 1. Without one, it has no lightmap.
	Layout uint32
	Place  lightmap.Place
}

// Light is a stationary node that has one.
type Light struct {
	Name              Name
	ToWorld           mgl32.Mat4
	Kind              uint32 // As lights.Form gives it.
	Range, OuterAngle float32
	Channel           uint32 // From 1, or 0 for none.
}

// Layout is the lightmap coordinates, in 65535ths, of the corners of all of a mesh's triangles.
// It is empty if the mesh keeps its own.
type Layout [][3][2]uint16

// header follows the sources. The lists that it counts follow, in its order.
type header struct {
	Meshes, Lights, Layouts uint32
	Grid                    lightmap.Grid
	Width, Height           uint16
}

var order = binary.LittleEndian

// Encode returns the bytes of the file.
func (f *File) Encode() []byte {
	h := header{uint32(len(f.Meshes)), uint32(len(f.Lights)), uint32(len(f.Layouts)), f.Grid, uint16(f.Lightmap.Width), uint16(f.Lightmap.Height)}
	format, parts := version1, []any{f.moments}
	if f.Sources != nil {
		format, parts = cmp.Or(f.older, Format), f.Sources.parts()
	}
	parts = append(parts, h, f.Meshes, f.Lights)
	for _, layout := range f.Layouts {
		parts = append(parts, uint32(len(layout)), layout)
	}
	var payload []byte
	for _, part := range append(parts, f.Probes, f.Lightmap.Pix) {
		payload, _ = binary.Append(payload, order, part) // Each is of a fixed size.
	}
	return format.Encode(payload)
}

// Read reads a file of fsys, or with nil of the operating system. An error starts with name.
func Read(ctx context.Context, fsys fs.FS, name string) (*File, error) {
	data, err := inputfile.ReadFS(ctx, fsys, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	format := Format
	payload, err := format.Decode(name, data)
	for _, older := range [...]stream.Format{version2, version1} {
		if errors.Is(err, stream.ErrVersion) {
			if found, olderErr := older.Decode(name, data); olderErr == nil {
				format, payload, err = older, found, nil
			}
		}
	}
	if err != nil {
		return nil, err
	}
	f, err := decode(format, payload)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w; cook it again", name, stream.ErrCorrupt, err)
	}
	return f, nil
}

// reader takes lists from a payload. After a failure it takes only empty ones.
type reader struct {
	rest []byte
	err  error
}

// list makes room for no more than the payload holds.
func list[T any](r *reader, count int, what string) []T {
	if r.err == nil && (count < 0 || count > len(r.rest)/binary.Size(new(T))) {
		r.err = fmt.Errorf("it has no room for %d %s", count, what)
	}
	if r.err != nil || count == 0 {
		return nil
	}
	items := make([]T, count)
	used, err := binary.Decode(r.rest, order, items)
	r.rest, r.err = r.rest[used:], err
	return items
}

func one[T any](r *reader, what string) (item T) {
	if items := list[T](r, 1, what); r.err == nil {
		item = items[0]
	}
	return item
}

func decode(format stream.Format, payload []byte) (*File, error) {
	r, f := &reader{rest: payload}, new(File)
	if format != Format {
		f.older = format
	}
	if format == version1 {
		f.moments = one[moments](r, "environment")
	} else {
		f.Sources = readSources(r)
	}
	h := one[header](r, "header")
	f.Grid, f.Meshes, f.Lights = h.Grid, list[Mesh](r, int(h.Meshes), "meshes"), list[Light](r, int(h.Lights), "lights")
	if r.err == nil && h.Layouts > h.Meshes {
		return nil, fmt.Errorf("it has %d layouts for %d meshes", h.Layouts, h.Meshes)
	}
	for i := uint32(0); i < h.Layouts && r.err == nil; i++ {
		f.Layouts = append(f.Layouts, list[[3][2]uint16](r, int(one[uint32](r, "layout")), "triangles"))
	}
	if f.Probes = list[lightmap.Probe](r, h.Grid.Size(), "probes"); r.err != nil {
		return nil, r.err
	}
	f.Lightmap = lightmap.Lightmap{Width: int(h.Width), Height: int(h.Height), Pix: r.rest}
	return f, f.check()
}

// check leaves nothing that a shader could read out of bounds.
func (f *File) check() error {
	m, g := &f.Lightmap, f.Grid
	switch {
	case min(m.Width, m.Height) < 1 || max(m.Width, lightmap.Planes*m.Height) > lightmap.MaxSide || len(m.Pix) != m.Width*m.Height*lightmap.TexelBytes:
		return fmt.Errorf("its lightmap of %d×%d has %d bytes", m.Width, m.Height, len(m.Pix))
	case min(g.Counts[0], g.Counts[1], g.Counts[2]) < 2 || g.Size() > MaxProbes || !(g.Spacing > 1e-6 && g.Spacing < 1e12 && g.Origin.Len() < 1e12):
		return errors.New("its probes make no grid")
	}
	for _, mesh := range f.Meshes {
		for _, at := range [...][2]uint16{mesh.Place.Front, mesh.Place.Back} {
			if int(mesh.Layout) > len(f.Layouts) || int(at[0])+int(mesh.Place.Size[0]) > m.Width || int(at[1])+int(mesh.Place.Size[1]) > m.Height {
				return fmt.Errorf("node %q lies outside its lightmap", mesh.Name)
			}
		}
	}
	for _, light := range f.Lights {
		if light.Channel > lightmap.Channels {
			return fmt.Errorf("light %q has shadow channel %d", light.Name, light.Channel)
		}
	}
	if f.Sources != nil {
		return f.Sources.check(len(f.Lights))
	}
	return nil
}

// MaxProbes is the most that a file has.
const MaxProbes = 1 << 18
