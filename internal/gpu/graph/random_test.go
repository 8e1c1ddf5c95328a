package graph

import (
	"fmt"

	"pgregory.net/rapid"

	"github.com/keel/keel/internal/gpu"
)

// fakeHardware has three memory types, one of which holds both images and buffers.
type fakeHardware struct{}

func (fakeHardware) ImageNeeds(d gpu.ImageDesc) (gpu.Needs, error) {
	n := gpu.Needs{Size: uint64(d.Width * d.Height * d.Format.Bytes()), Align: 256}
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

// asset is a resource of a random graph, at its latest version.
type asset struct {
	handle
	image, depth       bool
	readable, writable bool
	lasts              bool
}

// author declares a random graph that has no mistakes.
type author struct {
	*rapid.T
	graph  Graph
	assets []*asset
}

func randomGraph(t *rapid.T) *Graph {
	a := author{T: t}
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
		if r.image && r.lasts && r.version > 0 && rapid.Bool().Draw(t, "output") {
			a.graph.Output(Image{r.handle})
		}
	}
	p := a.graph.Compute("present", noShader, a.queue())
	for _, r := range a.pick(4, func(r *asset) bool { return r.readable }) {
		a.read(p, r)
	}
	a.graph.Output(p.Write(a.graph.Image("screen", gpu.RGBA8, a.size(), Persistent)))
	return &a.graph
}

func (a *author) queue() gpu.Queue {
	return rapid.SampledFrom([]gpu.Queue{Main, Async}).Draw(a.T, "queue")
}

func (a *author) size() Size {
	return Size{Width: 8, Height: rapid.IntRange(1, 24).Draw(a.T, "height")}
}
func (a *author) bytes() int { return 40 * rapid.IntRange(1, 24).Draw(a.T, "bytes") }

func (a *author) declareLasting(name string) {
	g := &a.graph
	add := func(h handle, writable bool) {
		r := g.resources[h.index()]
		a.assets = append(a.assets, &asset{h, r.isImage(), r.format == gpu.D32F, true, writable, true})
	}
	format := rapid.SampledFrom([]gpu.Format{gpu.RGBA8, gpu.RGBA16F, gpu.D32F}).Draw(a.T, "format")
	switch rapid.IntRange(0, 4).Draw(a.T, "kind") {
	case 0:
		previous, current := g.ImageHistory(name, format, a.size())
		add(previous.handle, false)
		add(current.handle, true)
	case 1:
		previous, current := g.BufferHistory(name, a.bytes())
		add(previous.handle, false)
		add(current.handle, true)
	case 2:
		add(g.Image(name, format, a.size(), Persistent).handle, true)
	case 3:
		add(g.Buffer(name, a.bytes(), Persistent).handle, true)
	case 4:
		add(g.Import(name, new(*gpu.Buffer)).handle, true)
	}
}

func (a *author) declareTransient(name string, image, depth bool) *asset {
	r := &asset{image: image, depth: depth, writable: true}
	switch {
	case depth:
		r.handle = a.graph.Image(name, gpu.D32F, a.size(), Transient).handle
	case image:
		r.handle = a.graph.Image(name, gpu.RGBA8, a.size(), Transient).handle
	default:
		r.handle = a.graph.Buffer(name, a.bytes(), Transient).handle
	}
	a.assets = append(a.assets, r)
	return r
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
	var canWrite func(*asset) bool
	image := rapid.Bool().Draw(a.T, "image")
	switch rapid.SampledFrom([]string{"compute", "raster", "compute", "transfer"}).Draw(a.T, "kind") {
	case "compute":
		p, canWrite = a.graph.Compute(name, noShader, a.queue()), func(r *asset) bool { return !r.depth }
	case "raster":
		p, canWrite, image = a.graph.Raster(name), func(r *asset) bool { return r.image }, true
	case "transfer":
		p, canWrite, image = a.graph.Transfer(name, a.queue()), func(r *asset) bool { return !r.image }, false
	}
	p.Record(recordNothing)

	written := a.pick(2, func(r *asset) bool { return r.writable && canWrite(r) && (r.lasts || rapid.Bool().Draw(a.T, "reused")) })
	written = append(written, a.declareTransient("from "+name, image, p.raster && rapid.Bool().Draw(a.T, "depth")))
	busy := map[*asset]bool{}
	for _, r := range written {
		busy[r] = true
	}
	if p.raster || p.shader.Compute != "" {
		for _, r := range a.pick(3, func(r *asset) bool { return r.readable && !busy[r] }) {
			a.read(p, r)
		}
	}
	for _, r := range written {
		r.handle, r.readable = a.write(p, r), true
	}
}

func (a *author) read(p *Pass, r *asset) {
	if r.image {
		p.Sample(Image{r.handle})
		return
	}
	ways := rapid.IntRange(1, 7).Draw(a.T, "ways")
	if ways&1 != 0 {
		p.Read(Buffer{r.handle})
	}
	if ways&2 != 0 {
		p.Uniform(Buffer{r.handle})
	}
	if ways&4 != 0 {
		p.Consume(gpu.Indirect, Buffer{r.handle})
	}
}

func (a *author) write(p *Pass, r *asset) handle {
	keeps := r.readable && rapid.Bool().Draw(a.T, "keeps")
	switch m, b := (Image{r.handle}), (Buffer{r.handle}); {
	case p.raster && keeps:
		return p.Draw(m, gpu.Keep).handle
	case p.raster:
		return p.Draw(m, gpu.Clear).handle
	case p.shader.Compute == "":
		return p.CopyTo(b).handle
	case r.image && keeps:
		return p.Modify(m).handle
	case r.image:
		return p.Write(m).handle
	case keeps:
		return p.ModifyBuffer(b).handle
	default:
		return p.WriteBuffer(b).handle
	}
}
