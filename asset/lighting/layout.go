package lighting

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/internal/uvatlas"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

// layout is a mesh laid flat. Nodes that have it at about one scale share that.
type layout struct {
	number uint32 // In the file, from 1.
	// faces are those of the mesh's triangles that take a lightmap, out of all.
	faces   []int
	all     int
	corners [][3]vec3 // At its scale.
	area    float64
	// own is the mesh's second texture coordinates, if they are fit for a lightmap, and ownArea what they cover.
	own      [][3]mgl32.Vec2
	ownArea  float64
	twoSided bool
	// needsOwn says that a material reads them, so they cannot be replaced.
	needsOwn bool

	uvs    [][3]mgl32.Vec2
	raster *uvatlas.Raster
}

// sheet is one side of one node, in the lightmap.
type sheet struct {
	*layout
	node   int
	back   bool
	origin [2]int
}

// ownBorder is the texels around a mesh's own coordinates, which may touch 0 and 1.
const ownBorder = 2

var mostTexels = [2]int{lightmap.MaxSide, lightmap.MaxSide / lightmap.Planes}

func newLayout(mesh *scene.Mesh, scale vec3) *layout {
	l := new(layout)
	for i := range mesh.Primitives {
		p := &mesh.Primitives[i]
		m := bakefile.MaterialOf(p)
		for first := 0; p.Topology == scene.Triangles && first < len(p.Indices); first += 3 {
			var corners [3]vec3
			var uvs [3]mgl32.Vec2
			for k, vertex := range p.Indices[first : first+3] {
				if corners[k] = mgl32.Diag3(scale).Mul3x1(p.Positions[vertex]); len(p.UV[1]) > 0 {
					uvs[k] = p.UV[1][vertex]
				}
			}
			area := float64(corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Len()) / 2
			if l.all++; !bakefile.TakesLightmap(m) || !(area > 0 && area < math.MaxFloat32) {
				continue
			}
			l.faces, l.corners, l.area = append(l.faces, l.all-1), append(l.corners, corners), l.area+area
			if l.twoSided = l.twoSided || m.DoubleSided; len(p.UV[1]) > 0 {
				l.own, l.needsOwn = append(l.own, uvs), l.needsOwn || bakefile.ReadsSecondUV(m)
			}
		}
	}
	if l.ownArea = coverage(l.own); len(l.own) < len(l.faces) || l.ownArea == 0 {
		l.own = nil
	}
	return l
}

// coverage is the share of a texture that triangles cover, or 0 if they overlap or leave it.
func coverage(uvs [][3]mgl32.Vec2) float64 {
	const side, slack = 256, 1e-3
	outside := func(uv mgl32.Vec2) bool { return !(min(uv[0], uv[1]) >= -slack && max(uv[0], uv[1]) <= 1+slack) }
	if len(uvs) == 0 || slices.ContainsFunc(uvs, func(t [3]mgl32.Vec2) bool { return slices.ContainsFunc(t[:], outside) }) {
		return 0
	}
	if r := uvatlas.Rasterize(uvs, side, side); 100*r.Contested <= r.Covered {
		return float64(r.Covered) / (side * side)
	}
	return 0
}

// unwrap leaves no raster if the mesh does not fit a lightmap at that density.
func (l *layout) unwrap(density float32) {
	if l.raster = nil; l.own == nil {
		l.uvs, l.raster, _ = uvatlas.UnwrapAt(l.corners, density, mostTexels[1])
		return
	}
	side := math.Ceil(math.Sqrt(l.area/l.ownArea) * float64(density))
	if whole := side + 2*ownBorder; whole <= float64(mostTexels[1]) {
		l.uvs = slices.Clone(l.own)
		for i := range 3 * len(l.uvs) {
			l.uvs[i/3][i%3] = l.own[i/3][i%3].Mul(float32(side)).Add(mgl32.Vec2{ownBorder, ownBorder}).Mul(float32(1 / whole))
		}
		l.raster = uvatlas.Rasterize(l.uvs, int(whole), int(whole))
	}
}

// stored returns the layout as the file has it.
func (l *layout) stored() bakefile.Layout {
	if l.own != nil {
		return nil
	}
	stored := make(bakefile.Layout, l.all)
	for i, face := range l.faces {
		for k, uv := range l.uvs[i] {
			stored[face][k] = [2]uint16{uint16(uv[0]*math.MaxUint16 + 0.5), uint16(uv[1]*math.MaxUint16 + 0.5)}
		}
	}
	return stored
}

// findSheets returns the layouts that they use.
func (b *baker) findSheets() (layouts []*layout) {
	type use struct {
		mesh  *scene.Mesh
		scale vec3
	}
	known := map[use]*layout{}
	for i, node := range b.survey.Meshes {
		key := use{mesh: node.Mesh}
		for axis := range key.scale {
			const steps = 8 // In each doubling.
			key.scale[axis] = float32(math.Exp2(math.Round(steps*math.Log2(float64(node.ToWorld.Col(axis).Len()))) / steps))
		}
		l := known[key]
		if l == nil {
			l = newLayout(node.Mesh, key.scale)
			known[key] = l
		}
		switch {
		case len(l.faces) == 0:
			continue
		case l.needsOwn && l.own == nil:
			b.warn("node %q is lit by probes: its material reads second texture coordinates that overlap or leave 0 to 1", node.Label())
			continue
		case l.number == 0:
			layouts = append(layouts, l)
			l.number = uint32(len(layouts))
		}
		if b.sheets = append(b.sheets, &sheet{layout: l, node: i}); l.twoSided {
			b.sheets = append(b.sheets, &sheet{layout: l, node: i, back: true})
		}
	}
	return layouts
}

// layOut gives every sheet its place, at the highest density that fits the memory which the probes leave.
func (b *baker) layOut() error {
	layouts := b.findSheets()
	room, area := (1e6*float64(b.MemoryMB)-float64(b.report.ProbeBytes))/lightmap.TexelBytes, 0.0
	for _, s := range b.sheets {
		area += s.area
	}
	density := min(float64(b.Density), math.Sqrt(room/area))
	for try := 1.0; b.ctx.Err() == nil; try++ {
		parallel.For(len(layouts), 1, func(i, _ int) { layouts[i].unwrap(float32(density)) })
		size, fits := b.pack()
		texels := float64(size[0] * size[1])
		switch {
		case fits && texels <= room:
			b.Density = float32(density)
			b.record(layouts, size)
			return nil
		case density*float64(b.world.Bounds.Radius()) < 0.5:
			return fmt.Errorf("its lightmap does not fit in %v MB at any density; give it more memory, or make its most detailed meshes movable", b.MemoryMB)
		case fits: // Margins do not shrink, so each try takes a longer step.
			density *= math.Sqrt(room/texels) * math.Pow(0.99, try*try)
		default:
			density *= 0.7
		}
	}
	return nil
}

func (b *baker) pack() (size [2]int, fits bool) {
	sizes := make([][2]int, len(b.sheets))
	for i, s := range b.sheets {
		if s.raster == nil {
			return size, false
		}
		sizes[i] = [2]int{s.raster.Width, s.raster.Height}
	}
	places, size := uvatlas.Pack(sizes, mostTexels)
	for i, at := range places {
		b.sheets[i].origin = at
	}
	return size, places != nil
}

// record puts the layouts and the places in the file and the report.
func (b *baker) record(layouts []*layout, size [2]int) {
	b.file.Lightmap = lightmap.Lightmap{Width: size[0], Height: size[1]}
	for _, l := range layouts {
		b.file.Layouts = append(b.file.Layouts, l.stored())
	}
	for _, s := range b.sheets {
		mesh, border := &b.file.Meshes[s.node], 0
		if s.own != nil {
			border = ownBorder
		}
		mesh.Layout, mesh.Place.Size = s.number, [2]uint16{uint16(s.raster.Width - 2*border), uint16(s.raster.Height - 2*border)}
		if mesh.Place.Back = [2]uint16{uint16(s.origin[0] + border), uint16(s.origin[1] + border)}; !s.back {
			mesh.Place.Front = mesh.Place.Back
		}
	}
	b.reportMemory()
}
