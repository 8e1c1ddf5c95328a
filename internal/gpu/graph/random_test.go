package graph

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/keel/keel/internal/gpu"
)

// fakeHardware has three memory types, one of which holds both images and buffers.
type fakeHardware struct{}

func (fakeHardware) ImageNeeds(d gpu.ImageDesc) (gpu.Needs, error) {
	n := gpu.Needs{Size: uint64(d.Width * d.Height * max(d.Depth, 1) * max(d.Layers, 1) * d.Format.Bytes()), Align: 256}
	if d.Format == gpu.D32F {
		n.Type = 2
	}
	return n, nil
}

func (fakeHardware) BufferNeeds(d gpu.BufferDesc) (gpu.Needs, error) {
	n := gpu.Needs{Size: uint64(d.Bytes), Align: 64}
	if d.Usage&gpu.Indirect != 0 {
		n.Type = 5
	}
	return n, nil
}

const noShader = "never compiled"

func recordNothing(*Context) {}

// asset is a resource of a random graph.
type asset struct {
	desc     ImageDesc // Zero for a buffer.
	writable bool
	lasts    bool
	filled   bool       // Whether a frame may read it before writing it.
	versions []snapshot // Oldest first.
}

// snapshot is a handle, and how many writes each subresource had had when it was returned.
type snapshot struct {
	handle
	writes map[cell]int
}

func (r *asset) isImage() bool    { return r.desc.Format != 0 }
func (r *asset) latest() snapshot { return r.versions[len(r.versions)-1] }

// selection is the part of an asset that a pass uses.
type selection struct {
	*asset
	part gpu.Part
}

func (s selection) cells() []cell { return cellsOf(s.desc, s.part) }

func (s selection) readable() bool {
	return s.filled || !slices.ContainsFunc(s.cells(), func(c cell) bool { return s.latest().writes[c] == 0 })
}

// current reports whether the part has not been written since a version.
func (s selection) current(v snapshot) bool {
	return !slices.ContainsFunc(s.cells(), func(c cell) bool { return v.writes[c] != s.latest().writes[c] })
}

func (s selection) meets(other selection) bool {
	return s.asset == other.asset && slices.ContainsFunc(s.cells(), func(c cell) bool { return c.isIn(other.part) })
}

func (s selection) in(v snapshot) Image {
	m := Image{v.handle}
	if s.part.Levels > 0 {
		m = m.Levels(s.part.Level, s.part.Levels)
	}
	if s.part.Layers > 0 {
		m = m.Layer(s.part.Layer)
	}
	return m
}

// author declares a random graph that has no mistakes.
type author struct {
	*rapid.T
	graph  Graph
	assets []*asset
}

func randomGraph(t *rapid.T) *Graph { return &declareRandomly(t).graph }

func declareRandomly(t *rapid.T) *author {
	a := &author{T: t}
	a.graph.OverlapsRaster = rapid.Bool().Draw(t, "overlaps")
	if rapid.IntRange(0, 3).Draw(t, "poison") == 3 {
		a.graph.Poison = new(float32)
	}
	for i := range rapid.IntRange(1, 4).Draw(t, "lasting resources") {
		a.declareLasting(fmt.Sprint("lasting", i))
	}
	for i := range rapid.SampledFrom([]int{2, 4, 6, 9, 12}).Draw(t, "passes") {
		a.declarePass(fmt.Sprint("pass", i))
	}
	for _, r := range a.assets {
		if r.isImage() && r.lasts && len(r.versions) > 1 && rapid.Bool().Draw(t, "output") {
			a.graph.Output(Image{r.latest().handle})
		}
	}
	p := a.graph.Compute("present", noShader, a.queue())
	a.readSome(p, 4, nil)
	a.graph.Output(p.Write(a.graph.Image("screen", gpu.RGBA8, a.size(), Persistent)))
	return a
}

func (a *author) queue() gpu.Queue {
	return rapid.SampledFrom([]gpu.Queue{Main, Async}).Draw(a.T, "queue")
}

func (a *author) size() Size {
	return Size{Width: 8, Height: rapid.IntRange(1, 24).Draw(a.T, "height")}
}
func (a *author) bytes() int { return 40 * rapid.IntRange(1, 24).Draw(a.T, "bytes") }

func (a *author) desc(format gpu.Format) ImageDesc {
	desc := rapid.SampledFrom([]ImageDesc{
		{}, {Levels: 3}, {}, {Layers: 2}, {Levels: 2, Layers: 2}, {}, {Depth: 2, Levels: 2}, {Cube: true},
	}).Draw(a.T, "shape")
	desc.Format, desc.Size = format, a.size()
	return desc
}

func (a *author) add(h handle, r asset) *asset {
	r.versions = []snapshot{{h, map[cell]int{}}}
	a.assets = append(a.assets, &r)
	return &r
}

func (a *author) declareLasting(name string) {
	g := &a.graph
	desc := a.desc(rapid.SampledFrom([]gpu.Format{gpu.RGBA8, gpu.RGBA16F, gpu.D32F}).Draw(a.T, "format"))
	add := func(h handle, desc ImageDesc, writable bool) *asset {
		return a.add(h, asset{desc: desc, writable: writable, lasts: true, filled: true})
	}
	switch rapid.IntRange(0, 5).Draw(a.T, "kind") {
	case 0:
		previous, current := g.NewImageHistory(name, desc)
		add(previous.handle, desc, false)
		add(current.handle, desc, true)
	case 1:
		previous, current := g.BufferHistory(name, a.bytes())
		add(previous.handle, ImageDesc{}, false)
		add(current.handle, ImageDesc{}, true)
	case 2:
		add(g.NewImage(name, desc, Persistent).handle, desc, true)
	case 3:
		add(g.Buffer(name, a.bytes(), Persistent).handle, ImageDesc{}, true)
	case 4:
		add(g.Import(name, new(*gpu.Buffer)).handle, ImageDesc{}, true)
	case 5:
		layouts := []gpu.Layout{layoutShaderRead, layoutGeneral, layoutTransferDst, layoutUndefined}
		entry, exit := rapid.SampledFrom(layouts).Draw(a.T, "entry"), rapid.SampledFrom(layouts[:3]).Draw(a.T, "exit")
		add(g.ImportImage(name, desc, new(*gpu.Image), entry, exit).handle, desc, true).filled = entry != layoutUndefined
	}
}

func (a *author) declareTransient(name string, p *Pass) *asset {
	if !p.raster && rapid.Bool().Draw(a.T, "buffer") {
		return a.add(a.graph.Buffer(name, a.bytes(), Transient).handle, asset{writable: true})
	}
	desc := a.desc(gpu.RGBA8)
	if p.raster {
		desc.Format, desc.Depth = rapid.SampledFrom([]gpu.Format{gpu.RGBA8, gpu.D32F}).Draw(a.T, "format"), 0
	}
	return a.add(a.graph.NewImage(name, desc, Transient).handle, asset{desc: desc, writable: true})
}

// choose selects any part of an asset, or one that has a single level, or a single layer.
func (a *author) choose(r *asset, oneLevel, oneLayer bool) selection {
	s, cells := selection{asset: r}, cellsOf(r.desc, gpu.Part{})
	last := cells[len(cells)-1]
	if last.level > 0 && (oneLevel || rapid.Bool().Draw(a.T, "some levels")) {
		s.part.Level, s.part.Levels = rapid.IntRange(0, last.level).Draw(a.T, "level"), 1
		if !oneLevel {
			s.part.Levels = rapid.IntRange(1, last.level+1-s.part.Level).Draw(a.T, "levels")
		}
	}
	if last.layer > 0 && (oneLayer || rapid.Bool().Draw(a.T, "one layer")) {
		s.part.Layer, s.part.Layers = rapid.IntRange(0, last.layer).Draw(a.T, "layer"), 1
	}
	return s
}

// name returns any of the handles that still stand for a selection.
func (a *author) name(s selection) Image {
	valid := slices.DeleteFunc(slices.Clone(s.versions), func(v snapshot) bool { return !s.current(v) })
	return s.in(rapid.SampledFrom(valid).Draw(a.T, "version"))
}

// pick returns up to most of the assets that fit. Rapid favours small numbers, and so the
// newest assets, which makes long chains of short lives.
func (a *author) pick(most int, fits func(*asset) bool) (picked []*asset) {
	var candidates []*asset
	for i := len(a.assets) - 1; i >= 0; i-- {
		if fits(a.assets[i]) {
			candidates = append(candidates, a.assets[i])
		}
	}
	for n := rapid.IntRange(0, most).Draw(a.T, "skipped"); n < most && len(candidates) > 0; n++ {
		i := rapid.IntRange(0, len(candidates)-1).Draw(a.T, "asset")
		picked = append(picked, candidates[i])
		candidates = append(candidates[:i], candidates[i+1:]...)
	}
	return picked
}

func (a *author) declarePass(name string) {
	var p *Pass
	canWrite := func(r *asset) bool { return r.desc.Format != gpu.D32F }
	switch rapid.SampledFrom([]string{"compute", "raster", "compute", "transfer"}).Draw(a.T, "kind") {
	case "compute":
		p = a.graph.Compute(name, noShader, a.queue())
	case "raster":
		p, canWrite = a.graph.Raster(name), func(r *asset) bool { return r.isImage() && r.desc.Depth == 0 }
		p.Long()
	case "transfer":
		p = a.graph.Transfer(name, a.queue())
	}
	p.Record(recordNothing)
	shades := p.raster || p.shader.Compute != ""

	targets := a.pick(2, func(r *asset) bool {
		return r.writable && canWrite(r) && (r.lasts || !(selection{asset: r}).readable() || rapid.Bool().Draw(a.T, "reused"))
	})
	var written []selection
	for _, r := range append(targets, a.declareTransient("from "+name, p)) {
		for range rapid.IntRange(1, 2).Draw(a.T, "parts") {
			if s := a.choose(r, shades, p.raster); !slices.ContainsFunc(written, s.meets) {
				written = append(written, s)
			}
		}
	}
	if shades {
		a.readSome(p, 3, written)
	}
	for _, s := range written {
		next := snapshot{a.write(p, s), maps.Clone(s.latest().writes)}
		for _, c := range s.cells() {
			next.writes[c]++
		}
		s.versions = append(s.versions, next)
	}
}

// readSome reads parts, which may overlap one another, but none of those that the pass writes.
func (a *author) readSome(p *Pass, most int, written []selection) {
	for _, r := range a.pick(most, func(r *asset) bool { return r.filled || len(r.versions) > 1 }) {
		for range min(len(cellsOf(r.desc, gpu.Part{})), 3) {
			if s := a.choose(r, false, false); s.readable() && !slices.ContainsFunc(written, s.meets) {
				a.read(p, s)
			}
		}
	}
}

func (a *author) read(p *Pass, s selection) {
	r := a.name(s)
	if s.isImage() {
		p.Sample(r)
		return
	}
	ways := rapid.IntRange(1, 7).Draw(a.T, "ways")
	if ways&1 != 0 {
		p.Read(Buffer(r))
	}
	if ways&2 != 0 {
		p.Uniform(Buffer(r))
	}
	if ways&4 != 0 {
		p.Consume(gpu.Indirect, Buffer(r))
	}
}

func (a *author) write(p *Pass, s selection) handle {
	keeps, m := s.readable() && rapid.Bool().Draw(a.T, "keeps"), a.name(s)
	switch b := Buffer(m); {
	case p.raster && keeps:
		return p.Draw(m, gpu.Keep).handle
	case p.raster:
		return p.Draw(m, gpu.Clear).handle
	case p.shader.Compute == "" && s.isImage():
		return p.ClearTo(m).handle
	case p.shader.Compute == "":
		return p.CopyTo(b).handle
	case s.isImage() && keeps:
		return p.Modify(m).handle
	case s.isImage() && rapid.Bool().Draw(a.T, "stores"):
		return p.Store(m).handle
	case s.isImage():
		return p.Write(m).handle
	case keeps:
		return p.ModifyBuffer(b).handle
	default:
		return p.WriteBuffer(b).handle
	}
}
