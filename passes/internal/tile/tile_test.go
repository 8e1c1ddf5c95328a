package tile

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const size = spirv.TileSize

// classified is a picture of 4×2 tiles, of which the last column and row are cut short.
type classified struct {
	*rendertest.Feature
	tiles  func() []spirv.Tile
	counts func() []spirv.TileCount
	lists  func() []uint32
	lights func() []uint32
}

const width, height = 4*size - 3, 2*size - 5

const countWords = 4 // Of a spirv.TileCount.

func newClassified(t *testing.T, classes bool, lights ...spirv.Light) (c classified) {
	s := settings.Neutral()
	s.TileClasses = classes
	c.Feature = rendertest.NewFeature(t, s, width, height, func(b *frame.Builder, in rendertest.Inputs) graph.Image {
		if lights != nil {
			in.Lights.List, in.Lights.Capacity = frame.List(b, "Lights", 0, &lights), 64
			b.OnUpdate(func() { b.View.Constants.Lights = uint32(len(lights)) })
		}
		tiles := Add(b, in.Surfaces, in.Lights)
		c.tiles = rendertest.ReadBuffer[spirv.Tile](b, tiles.Info, b.TileCount())
		c.counts = rendertest.ReadBuffer[spirv.TileCount](b, tiles.Classes, spirv.Classes)
		c.lists = rendertest.ReadBuffer[uint32](b, tiles.Classes, spirv.Classes*(countWords+b.TileCount()))
		c.lights = rendertest.ReadBuffer[uint32](b, tiles.Lights, in.Lights.Capacity/32*b.TileCount())
		return tiles.SparseDepth
	})
	return c
}

func surface(model gbuffer.ShadingModel, distance float32) rendertest.Hit {
	hit := rendertest.Matte(distance, mgl32.Vec3{0, 0, 1})
	hit.Model, hit.Strand.Tangent = model, mgl32.Vec3{0, 1, 0}
	return hit
}

var sky rendertest.Hit

// patchwork has, for each tile, what fills it, what one pixel holds instead, and the answer.
var patchwork = [...]struct {
	most, one rendertest.Hit
	want      spirv.Tile
}{
	{sky, sky, spirv.Tile{Lighting: spirv.ClassSky, Open: 1}},
	{surface(gbuffer.DefaultLit, 2), surface(gbuffer.DefaultLit, 10), spirv.Tile{Near: 2, Far: 10, Slices: 1 | 1<<31, Lighting: spirv.ClassDefault}},
	{sky, surface(gbuffer.DefaultLit, 7), spirv.Tile{Near: 7, Far: 7, Slices: 1, Lighting: spirv.ClassDefault, Open: 1}},
	{surface(gbuffer.Hair, 3), surface(gbuffer.Hair, 1), spirv.Tile{Near: 1, Far: 3, Slices: 1 | 1<<31, Lighting: spirv.ClassHair}},
	{surface(gbuffer.Hair, 3), sky, spirv.Tile{Near: 3, Far: 3, Slices: 1, Lighting: spirv.ClassAny, Open: 1}},
	{surface(gbuffer.DefaultLit, 4), surface(gbuffer.ClearCoat, 4), spirv.Tile{Near: 4, Far: 4, Slices: 1, Lighting: spirv.ClassAny}},
	{surface(gbuffer.DefaultLit, 5), surface(gbuffer.Unlit, 5), spirv.Tile{Near: 5, Far: 5, Slices: 1, Lighting: spirv.ClassAny}},
	{surface(gbuffer.DefaultLit, 900), surface(gbuffer.DefaultLit, 900), spirv.Tile{Near: 900, Far: 900, Slices: 1, Lighting: spirv.ClassDefault}},
}

func paintPatchwork(r rendertest.Ray) rendertest.Hit {
	patch := &patchwork[r.Y/size*4+r.X/size]
	if r.X%size == 5 && r.Y%size == 9 {
		return patch.one
	}
	return patch.most
}

func TestATileKnowsItsClassAndItsDistances(t *testing.T) {
	c := newClassified(t, true)
	for _, camera := range []scene.Camera{{}, {OrthoHeight: 2}, {OrthoHeight: 2, Near: -20}} {
		for _, sceneWidth := range []int{width, 2*size + 7} {
			c.Draw(rendertest.Shot{Camera: camera, SceneWidth: sceneWidth, Surfaces: paintPatchwork})
			columns := (sceneWidth + size - 1) / size
			var wantLists [spirv.Classes][]uint32
			for i, got := range c.tiles()[:2*columns] {
				x, y := i%columns, i/columns
				want := patchwork[y*4+x].want
				wantLists[want.Lighting] = append(wantLists[want.Lighting], uint32(x|y<<16))
				if want.Slices == 0 || rendertest.Near(got.Near, want.Near, 1e-3) && rendertest.Near(got.Far, want.Far, 1e-3) {
					got.Near, got.Far = want.Near, want.Far
				}
				if got != want {
					t.Errorf("at a width of %d with %+v, tile %d, %d is %+v; want %+v", sceneWidth, camera, x, y, got, want)
				}
			}
			for class, count := range c.counts() {
				var got []uint32
				for place := range int(count.Tiles) {
					got = append(got, c.lists()[(countWords+place)*spirv.Classes+class])
				}
				if slices.Sort(got); !slices.Equal(got, wantLists[class]) || count.GroupsX*count.GroupsY*count.GroupsZ != spirv.TileParts*count.Tiles {
					t.Errorf("at a width of %d, class %d lists %x in a dispatch of %+v; want %x", sceneWidth, class, got, count, wantLists[class])
				}
			}
		}
	}
}

func TestWithoutClassesEveryTileTakesTheGeneralShader(t *testing.T) {
	c := newClassified(t, false)
	c.Draw(rendertest.Shot{Surfaces: paintPatchwork})
	if got := c.counts()[spirv.ClassAny].Tiles; int(got) != len(patchwork) {
		t.Errorf("%d of %d tiles take it", got, len(patchwork))
	}
}

func TestSparseDepthIsTheFirstPixelOfEachStep(t *testing.T) {
	distanceAt := func(x, y int) float32 { return float32(1 + x + width*y) }
	m := newClassified(t, true).Draw(rendertest.Shot{Camera: scene.Camera{Near: 1}, Surfaces: func(r rendertest.Ray) rendertest.Hit {
		return surface(gbuffer.DefaultLit, distanceAt(r.X, r.Y))
	}})
	for i, got := range m.Pix {
		x, y := i%m.Width*spirv.SparseStep, i/m.Width*spirv.SparseStep
		if want := 1 / distanceAt(x, y); got[0] != want {
			t.Fatalf("the depth for pixel %d, %d is %g; want %g", x, y, got[0], want)
		}
	}
}

// The camera is at the origin and looks along -Z, so its space is the world's.
func TestATileHasTheLightsThatReachItsSurfaces(t *testing.T) {
	// Each tile has stripes 4 and 12 m away. The lights make a row at each, and one in the gap.
	const perRow, reach = 13, 1
	var lights []spirv.Light
	for _, distance := range []float32{4.5, 8, 11.5} {
		for i := range perRow {
			lights = append(lights, spirv.Light{ViewSphere: mgl32.Vec4{distance * float32(i-6) / 5, distance * float32(i%3-1) / 3, -distance, reach}})
		}
	}
	var gaps [8][3 * perRow]float32 // From each tile's nearest pixel to each light.
	c := newClassified(t, true, lights...)
	c.Draw(rendertest.Shot{Surfaces: func(r rendertest.Ray) rendertest.Hit {
		distance := float32(4 + r.X%2*8)
		for i, l := range lights {
			if gap, least := r.At(distance).Sub(l.ViewSphere.Vec3()).Len(), &gaps[r.Y/size*4+r.X/size][i]; *least == 0 || gap < *least {
				*least = gap
			}
		}
		return surface(gbuffer.DefaultLit, distance)
	}})
	words, reaching := c.lights(), 0
	for tile := range gaps {
		for i, gap := range gaps[tile] {
			marked := words[2*tile+i/32]>>(i%32)&1 != 0
			if gap < reach && !marked || gap > 2.5*reach && marked {
				t.Errorf("tile %d is %.2f m from light %d, which reaches %d m; marked: %v", tile, gap, i, reach, marked)
			}
			reaching += int(frame.Bit(gap < reach))
		}
	}
	if reaching < 2*perRow {
		t.Errorf("only %d pairs of a tile and a light meet", reaching)
	}
}
