package resident

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/draw"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/mip"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Decals is the scene's decals. Their maps are resampled into two arrays, so that one dispatch
// can draw them all without indexing descriptors.
type Decals struct {
	// Colors has a layer for each material. So has Finishes: a normal's x and y, roughness, and metallic.
	Colors, Finishes gpu.Binding
	// List is in the order that they are painted.
	List []Decal

	nodes     nodeList
	materials []*scene.Material // By layer.
	limit     int               // The setting that the arrays were made under.
}

// Decal is one decal. Its Pixels are for a pass to fill in.
type Decal struct {
	spirv.Decal
	ToWorld mgl32.Mat4
}

const (
	largestDecal   = 1024
	maxDecalLayers = 256 // What Vulkan guarantees.
)

func (w *World) syncDecals() error {
	d := &w.Decals
	if !d.nodes.changed {
		return nil
	}
	limit := min(w.textures.limits.sizes[scene.EffectTextures], largestDecal)
	isNew := func(id scene.NodeID) bool { n, _ := w.source.Node(id); return !slices.Contains(d.materials, n.Decal) }
	if limit != d.limit || slices.ContainsFunc(d.nodes.ids, isNew) {
		if err := w.uploadDecals(limit); err != nil {
			return err
		}
	}
	d.List, d.nodes.changed = d.List[:0], false
	for _, id := range d.nodes.ids {
		n, _ := w.source.Node(id)
		if m, toWorld := n.Decal, w.source.World(id); toWorld.Det() != 0 {
			var normalScale float32 // Zero keeps the surface's own bumps.
			if m.NormalMap.Image != nil {
				normalScale = m.NormalScale
			}
			d.List = append(d.List, Decal{ToWorld: toWorld, Decal: spirv.Decal{
				WorldToBox: rowsOf(inverse(toWorld)), BaseColor: m.BaseColor, Roughness: m.Roughness, Metallic: m.Metallic,
				NormalScale: normalScale, Layer: float32(slices.Index(d.materials, m)),
			}})
		}
	}
	return nil
}

// inverse inverts an affine transform, however small its scale.
func inverse(m mgl32.Mat4) mgl32.Mat4 {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	linear := mgl32.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(1 / x.Dot(y.Cross(z)))
	inverse := linear.Mat4()
	inverse.SetCol(3, linear.Mul3x1(m.Col(3).Vec3()).Mul(-1).Vec4(1))
	return inverse
}

func (w *World) uploadDecals(limit int) (err error) {
	d := &w.Decals
	if err := w.device.WaitIdle(); err != nil {
		return err
	}
	d.close()
	var materials []*scene.Material
	size := 1
	for _, id := range d.nodes.ids {
		n, _ := w.source.Node(id)
		if slices.Contains(materials, n.Decal) {
			continue
		}
		materials = append(materials, n.Decal)
		for _, m := range [...]*image.NRGBA{n.Decal.BaseColorMap.Image, n.Decal.NormalMap.Image, n.Decal.MetallicRoughnessMap.Image} {
			if m != nil && !hasPixels(m) {
				return fmt.Errorf("a map of decal %q lacks its pixels", n.Name)
			} else if m != nil {
				size = min(max(size, m.Rect.Dx(), m.Rect.Dy()), limit)
			}
		}
	}
	if len(materials) > maxDecalLayers {
		return fmt.Errorf("its decals have %d materials, and the limit is %d", len(materials), maxDecalLayers)
	}
	var colors, finishes [][]mip.Level
	for i := range max(len(materials), 1) {
		m := valueOr(materials, i, defaultMaterial)
		colors = append(colors, mip.Chain(resampled(m.BaseColorMap, size, color.White), mip.Options{SRGB: true, AlphaWeighted: true}))
		finishes = append(finishes, mip.Chain(finishOf(m, size), mip.Options{}))
	}
	if d.Colors.Image, err = uploadLayers(w.device, "the decals' colours", gpu.RGBA8sRGB, colors); err != nil {
		return err
	}
	if d.Finishes.Image, err = uploadLayers(w.device, "the decals' finishes", gpu.RGBA8, finishes); err != nil {
		return err
	}
	d.materials, d.limit = materials, limit
	return w.device.Flush()
}

// resampled returns a map as a square image, filled with a colour if the map is absent.
func resampled(m scene.Map, size int, absent color.Color) *image.NRGBA {
	square := image.NewNRGBA(image.Rect(0, 0, size, size))
	switch {
	case m.Image == nil:
		draw.Draw(square, square.Rect, image.NewUniform(absent), image.Point{}, draw.Src)
	case m.Image.Rect == square.Rect:
		return m.Image
	default:
		draw.BiLinear.Scale(square, square.Rect, m.Image, m.Image.Rect, draw.Src, nil)
	}
	return square
}

func finishOf(m *scene.Material, size int) *image.NRGBA {
	normals, surface := resampled(m.NormalMap, size, color.NRGBA{128, 128, 255, 255}), resampled(m.MetallicRoughnessMap, size, color.White)
	finish := image.NewNRGBA(normals.Rect)
	for i := range size * size {
		n, s := normals.NRGBAAt(i%size, i/size), surface.NRGBAAt(i%size, i/size)
		finish.SetNRGBA(i%size, i/size, color.NRGBA{n.R, n.G, s.G, s.B})
	}
	return finish
}

func uploadLayers(device *gpu.Device, name string, format gpu.Format, chains [][]mip.Level) (*gpu.Image, error) {
	levels := make([][]byte, len(chains[0]))
	for _, chain := range chains {
		for i, level := range chain {
			levels[i] = append(levels[i], level.Pix...)
		}
	}
	return device.NewTexture(gpu.ImageDesc{Name: name, Format: format, Width: chains[0][0].Width, Height: chains[0][0].Height, Layers: len(chains)}, levels)
}

func (d *Decals) close() {
	closeImages(&d.Colors, &d.Finishes)
	d.materials, d.limit = nil, 0
}
