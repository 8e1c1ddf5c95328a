package graph

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

func TestAtBindsOutOfOrderAndUntrackedResourcesAreReadInEveryFrame(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	var texture, table gpu.Binding
	p := g.Compute("add", addShader, Main)
	sum := p.At(2).Write(g.Image("sum", gpu.R32F, row, Persistent))
	p.At(0).Sample(Texture(&texture))
	p.Read(Table(&table))
	g.Output(sum)
	r := start(t, device, g)
	for _, v := range []float32{1, 2} {
		var err error
		table.Buffer, err = device.NewBufferWith("table", gpu.StorageRead, gpu.BytesOf(&v))
		succeed(t, err)
		defer device.Retire(table.Buffer)
		texture.Image = newTexture(t, device, gpu.ImageDesc{Name: "texture", Format: gpu.R32F, Width: row.Width, Height: row.Height}, 10*v)
		runFrames(t, r, 1)
		wantTexels(t, r, sum, 11*v)
	}
}

func storeSum(g *Graph, source Image, addend Buffer) (*Pass, Image) {
	p := g.Compute("add", addShader, Main)
	p.Sample(source)
	p.Read(addend)
	sum := p.Store(g.Image("sum", gpu.R32F, row, Persistent))
	g.Output(sum)
	return p, sum
}

func TestWhenLeavesOutAPassButNotItsBarriers(t *testing.T) {
	g := &Graph{}
	var addend float32
	p, sum := storeSum(g, clearTo(g, g.Image("tens", gpu.R32F, row, Transient), 10), upload(g, &addend))
	p.When(func() bool { return addend != 2 })
	r := start(t, openDevice(t), g)
	for _, want := range []float32{11, 11, 13} {
		addend++
		runFrames(t, r, 1)
		wantTexels(t, r, sum, want)
	}
}

func TestSubstituteChoosesAPipelineInEachFrame(t *testing.T) {
	device, g := openDevice(t), &Graph{}
	doubling, err := device.Pipeline(gpu.PipelineDesc{Name: "add twice", Compute: addShader, Constants: gpu.Constants{1}})
	succeed(t, err)
	p, sum := storeSum(g, g.Image("zeros", gpu.R32F, row, Persistent), constant(g, 3))
	var want float32
	p.Substitute(func(standard *gpu.Pipeline) *gpu.Pipeline {
		if want == 6 {
			return doubling
		}
		return standard
	})
	r := start(t, device, g)
	for _, want = range []float32{3, 6, 3} {
		runFrames(t, r, 1)
		wantTexels(t, r, sum, want)
	}
}

func TestStoreKeepsTheTexelsThatItsShaderSkips(t *testing.T) {
	g := &Graph{}
	source, addend := g.Image("zeros", gpu.R32F, row, Persistent), constant(g, 1)
	sum := clearTo(g, g.Image("sum", gpu.R32F, row, Persistent), 5)
	p := g.Compute("left half", addShader, Main).Over(Size{Width: 8, Height: 8})
	p.Sample(source)
	p.Read(addend)
	sum = p.Store(sum)
	g.Output(sum)
	if left, right := runAndRead(t, start(t, openDevice(t), g), 2, 1, sum); left != 1 || right != 5 {
		t.Errorf("got %v and %v, want 1 and 5", left, right)
	}
}

func TestStoresDiscardOnlyWhatHoldsNothing(t *testing.T) {
	g := &Graph{}
	_, image := g.ImageHistory("image history", gpu.R8, square)
	_, buffer := g.BufferHistory("buffer history", 4)
	images := []Image{g.Image("new", gpu.R8, square, Transient), image, g.Image("lasting", gpu.R8, square, Persistent), filter(g, "written", Main)}
	buffers := []Buffer{g.Buffer("new", 4, Transient), buffer, g.Buffer("lasting", 4, Persistent), constant(g, 0)}
	p := g.Compute("store", noShader, Main)
	var want []access
	for i, discards := range []bool{true, true, false, false} {
		p.Store(images[i])
		p.StoreBuffer(buffers[i], i%2 == 0)
		usage := []gpu.Usage{gpu.StorageRead | gpu.StorageWrite, gpu.StorageWrite}[i%2]
		want = append(want, access{images[i].handle, gpu.StorageWrite, discards}, access{buffers[i].handle, usage, discards})
	}
	if succeed(t, g.err); !slices.Equal(p.accesses, want) {
		t.Errorf("got %+v, want %+v", p.accesses, want)
	}
}

func TestPrefixAndTagReachTheTimingsAndTargets(t *testing.T) {
	g := &Graph{}
	addend := constant(g, 1)
	g.Prefix = "left "
	previous, _ := g.ImageHistory("total", gpu.R32F, row)
	p, _ := storeSum(g, previous, addend)
	p.Tag(7)
	r := start(t, openDevice(t), g)
	runFrames(t, r, 1)
	timings, err := r.Timings(nil, 0)
	succeed(t, err)
	if len(timings) != 2 || timings[0].Name != "upload" || timings[0].Tag != 0 || timings[1].Name != "left add" || timings[1].Tag != 7 {
		t.Errorf("got %+v", timings)
	}
	var names []string
	for _, target := range r.Targets() {
		names = append(names, target.Name)
	}
	if want := []string{"left total", "left total (previous)", "left sum"}; !slices.Equal(names, want) {
		t.Errorf("the targets are %q, want %q", names, want)
	}
}
