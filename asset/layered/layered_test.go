package layered

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/internal/uvatlas"
	"github.com/keel/keel/asset/layered/internal/meshmap"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/scene"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(folder, name string, data []byte) {
	must(0, os.WriteFile(filepath.Join(folder, name), data, 0o666))
}

func painted(size int, paint func(x, y int) color.NRGBA) []byte {
	m := image.NewNRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		m.SetNRGBA(i%size, i/size, paint(i%size, i/size))
	}
	var file bytes.Buffer
	must(0, png.Encode(&file, m))
	return file.Bytes()
}

// workshop returns a folder that holds testdata/step.gltf and some images.
func workshop(t *testing.T) string {
	in := t.TempDir()
	put(in, "step.gltf", must(os.ReadFile("testdata/step.gltf")))
	put(in, "ramp.png", painted(32, func(x, y int) color.NRGBA { return color.NRGBA{uint8(8 * x), uint8(8 * y), 128, uint8(255 - 4*x)} }))
	put(in, "lean.png", painted(1, func(int, int) color.NRGBA { return color.NRGBA{204, 153, 227, 255} }))
	return in
}

func run(t *testing.T, in, table string) (out string, report cook.Report, err error) {
	put(in, "m.toml", []byte("[material]\n"+table))
	report, err = cook.Options{Helpers: []cook.Helper{Helper()}}.Run(t.Context(), in, filepath.Join(in, "out"))
	return filepath.Join(in, "out", "materials"), report, err
}

func bake(t *testing.T, in, table string) (out string, p *scene.Primitive) {
	t.Helper()
	out, _, err := run(t, in, table)
	if err != nil {
		t.Fatal(err)
	}
	world := must(gltf.Load(filepath.Join(out, "m.gltf")))
	for _, node := range world.Nodes() {
		p = &node.Mesh.Primitives[0]
	}
	if len(world.Warnings) > 0 {
		t.Error(world.Warnings)
	}
	return out, p
}

const eightLayers = `size = 32
layer = [
	{base_color = "#ff8000", roughness = 0.6, metallic = 0},
	{base_color_map = "ramp.png", blend = "multiply", opacity = 0.8},
	{metallic_roughness_map = "ramp.png", roughness = 0.5, mask = [{map = "height", from = 0.25, to = 0.75}]},
	{base_color = [0.1, 0.2, 0.7], blend = "screen", mask = [{image = "ramp.png", channel = "g", from = 1, to = 0}]},
	{base_color = [0.3, 0.9, 0.5], roughness = 0.8, blend = "overlay", mask = [{image = "ramp.png"}, {map = "up"}]},
	{metallic = 0.9, blend = "add", mask = [{map = "height"}, {image = "ramp.png", blend = "darken"}]},
	{normal_map = "lean.png", mask = [{map = "height"}]},
	{normal_map = "lean.png", normal_scale = -0.5, roughness = 0.1, blend = "subtract"},
]`

// directly is that stack, written out in float64.
func directly(x, y int) (albedo [3]float64, roughness, metallic float64, normal mgl32.Vec3) {
	r, g, b, a, height := float64(8*x)/255, float64(8*y)/255, 128.0/255, float64(255-4*x)/255, 1-(float64(y)+0.5)/32
	lerp := func(from, to, share float64) float64 { return from + (to-from)*share }
	overlay := func(below, above float64) float64 {
		if below < 0.5 {
			return 2 * below * above
		}
		return 1 - 2*(1-below)*(1-above)
	}
	for c := range albedo {
		v := hdr.DecodeSRGB([]float64{1, 128.0 / 255, 0}[c])
		v = lerp(v, v*hdr.DecodeSRGB([]float64{r, g, b}[c]), 0.8*a)
		v = lerp(v, 1-(1-v)*(1-[]float64{0.1, 0.2, 0.7}[c]), 1-g)
		albedo[c] = lerp(v, overlay(v, []float64{0.3, 0.9, 0.5}[c]), r/2)
	}
	band := min(max(2*height-0.5, 0), 1)
	roughness, metallic = lerp(0.6, g/2, band), b*band
	roughness = max(lerp(roughness, overlay(roughness, 0.8), r/2)-0.1, 0)
	metallic = lerp(metallic, min(metallic+0.9, 1), min(height, r))
	n := lean.Mul(float32(height)).Add(mgl32.Vec3{0, 0, float32(1 - height)})
	return albedo, roughness, metallic, mgl32.Vec3{n[0]/n[2] - lean[0]/lean[2]/2, n[1]/n[2] - lean[1]/lean[2]/2, 1}.Normalize()
}

var lean = mgl32.Vec3{153, 51, 199}.Normalize()

func TestEightLayersMatchTheirDirectEvaluation(t *testing.T) {
	_, p := bake(t, workshop(t), eightLayers)
	for i := range 32 * 32 {
		albedo, roughness, metallic, n := directly(i%32, i/32)
		for m, want := range map[*image.NRGBA][3]float64{
			p.Material.BaseColorMap.Image:         {hdr.EncodeSRGB(albedo[0]), hdr.EncodeSRGB(albedo[1]), hdr.EncodeSRGB(albedo[2])},
			p.Material.MetallicRoughnessMap.Image: {1, roughness, metallic},
			p.Material.NormalMap.Image:            {float64(n[0]+1) / 2, float64(n[1]+1) / 2, float64(n[2]+1) / 2},
		} {
			for c := range want {
				if math.Abs(float64(m.Pix[4*i+c])-255*want[c]) > 0.51 {
					t.Fatalf("texel %d is %v, want 255 × %v", i, m.Pix[4*i:][:3], want)
				}
			}
		}
	}
}

func TestEightLayersCostTheSameAsOne(t *testing.T) {
	eight, p := bake(t, workshop(t), eightLayers)
	one, _ := bake(t, workshop(t), "size = 32\nlayer = [{roughness = 0.5}]")
	if !bytes.Equal(must(os.ReadFile(eight+"/m.gltf")), must(os.ReadFile(one+"/m.gltf"))) {
		t.Error("the two materials differ in more than their texels")
	}
	for _, name := range []string{"base-color", "orm", "normal"} {
		for _, out := range []string{one, eight} {
			if got, want := must(os.Stat(out+"/m/"+name+".texture")).Size(), int64(40+16+1024+256+64+3*16); got != want {
				t.Errorf("%s has %d bytes, want %d", name, got, want)
			}
		}
	}
	if m := p.Material; !m.BaseColorMap.Compressed.SRGB || !m.NormalMap.Compressed.Normals || len(m.OcclusionMap.Compressed.Levels) != 6 {
		t.Error("a map is not compressed as it is used")
	}
}

// eachTexel visits those of a baked mesh, with their places and tangent spaces in the world.
func eachTexel(p *scene.Primitive, visit func(i int, position mgl32.Vec3, space mgl32.Mat3)) {
	var uvs [][3]mgl32.Vec2
	for i := 0; i < len(p.Indices); i += 3 {
		uvs = append(uvs, corners(p.UV[0], [3]uint32(p.Indices[i:])))
	}
	for i, at := range uvatlas.Rasterize(uvs, p.Material.NormalMap.Image.Rect.Dx(), p.Material.NormalMap.Image.Rect.Dy()).Texels {
		if at.Triangle >= 0 {
			v := [3]uint32(p.Indices[3*at.Triangle:])
			visit(i, meshmap.Blend(corners(p.Positions, v), at.U, at.V), frame(p.Normals[v[0]], p.Tangents[v[0]]))
		}
	}
}

// step.gltf is one square, placed three times: a floor at y = 0, a wall behind it at z = 0, and a
// landing at y = 1 behind that. Each runs from x = 0 to 1, and shows the whole of a texture.
func TestDirtLiesInCornersAndWearOnEdges(t *testing.T) {
	out, p := bake(t, workshop(t), `model = "step.gltf"
size = 128
radius = 0.2
save_maps = true
layer = [
	{base_color = [0, 0, 0]},
	{base_color = [1, 0, 0], mask = [{map = "cavity", from = 0.3, to = 0.31}]},
	{base_color = [0, 1, 0], mask = [{map = "curvature", from = 0.7, to = 0.71}]},
]`)
	ao, seen := must(png.Decode(bytes.NewReader(must(os.ReadFile(out+"/m/maps/ao.png"))))).(*image.Gray), map[color.NRGBA]int{}
	eachTexel(p, func(i int, at mgl32.Vec3, _ mgl32.Mat3) {
		toCorner, toEdge, want := mgl32.Vec2{at[1], at[2]}.Len(), mgl32.Vec2{at[1] - 1, at[2]}.Len(), color.NRGBA{A: 255}
		switch {
		case at[0] < 0.2 || at[0] > 0.8:
			return
		case toCorner < 0.07:
			want.R = 255
		case toEdge < 0.07:
			want.G = 255
		case min(toCorner, toEdge) < 0.2:
			return
		}
		seen[want]++
		if got := p.Material.BaseColorMap.Image.NRGBAAt(i%128, i/128); got != want {
			t.Fatalf("at %v: %v, want %v", at, got, want)
		}
		if got := ao.Pix[i]; got != p.Material.OcclusionMap.Image.Pix[4*i] || at[2] < -0.01 && got != 255 || toCorner < 0.02 && (got < 115 || got > 150) {
			t.Fatalf("at %v: the AO is %d", at, got)
		}
	})
	if len(seen) != 3 {
		t.Errorf("saw only %v", seen)
	}
}

// edit changes the workshop's model.
func edit(in string, changes string) {
	var doc map[string]any
	must(0, json.Unmarshal(must(os.ReadFile("testdata/step.gltf")), &doc))
	must(0, json.Unmarshal([]byte(changes), &doc))
	put(in, "step.gltf", must(json.Marshal(doc)))
}

func TestTheModelsOwnMaterialSurvivesUnwrapping(t *testing.T) {
	for _, unwrap := range []string{"always", "never"} {
		for _, scale := range []float32{3, -0.5} {
			in := workshop(t)
			edit(in, fmt.Sprintf(`{"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "scale": [%v, 1, 1]}],
				"images": [{"uri": "lean.png"}, {"uri": "ramp.png"}], "samplers": [{"wrapS": 33071, "wrapT": 33071}],
				"textures": [{"source": 0}, {"source": 1, "sampler": 0}],
				"materials": [{"normalTexture": {"index": 0}, "alphaMode": "MASK", "alphaCutoff": 0.7, "doubleSided": true, "emissiveFactor": [0.5, 0, 0],
					"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}]}`, scale))
			_, p := bake(t, in, fmt.Sprintf("model = 'step.gltf'\nsize = 128\nrays = 1\nunwrap = %q", unwrap))
			m := p.Material
			if m.AlphaMode != scene.AlphaMask || m.AlphaCutoff != 0.7 || !m.DoubleSided || m.Emissive[0] != 4 || m.EmissiveMap.Image.NRGBAAt(9, 9) != (color.NRGBA{255, 0, 0, 255}) {
				t.Errorf("got %+v", m)
			}
			if face := (&meshmap.Triangle{Positions: corners(p.Positions, [3]uint32(p.Indices))}).Face(); face[2] <= 0 {
				t.Errorf("at a scale of %v, it faces %v", scale, face)
			}
			eachTexel(p, func(i int, at mgl32.Vec3, space mgl32.Mat3) {
				n, want := m.NormalMap.Image.Pix[4*i:], mgl32.Vec3{lean[0] * scale / mgl32.Abs(scale), lean[1], lean[2]}
				got := space.Mul3x1(mgl32.Vec3{float32(n[0]) - 127.5, float32(n[1]) - 127.5, float32(n[2]) - 127.5}.Normalize())
				red, wantRed := float32(m.BaseColorMap.Image.Pix[4*i]), mgl32.Clamp(256*at[0]/scale-4, 0, 248)
				if got.Sub(want).Len() > 0.01 || mgl32.Abs(red-wantRed) > 2 {
					t.Fatalf("unwrap %s, scale %v, at %v: normal %v, want %v; red %v, want %v", unwrap, scale, at, got, want, red, wantRed)
				}
			})
		}
	}
}

func TestAFineTextureIsAveraged(t *testing.T) {
	in := workshop(t)
	put(in, "fine.png", painted(64, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(255 * min(x%4, 1)), 0, 0, 255} }))
	_, p := bake(t, in, "size = 8\nlayer = [{base_color_map = 'fine.png', tile = 2}]")
	if got := p.Material.BaseColorMap.Image.Pix[0]; got != 225 { // Three quarters of the light.
		t.Errorf("red is %d", got)
	}
}

func TestCookingRepeatsAndFollowsItsInputs(t *testing.T) {
	const table = "model = 'step.gltf'\nsize = 32\nlayer = [{base_color_map = 'ramp.png', mask = [{map = 'noise'}, {map = 'ao'}]}]"
	in := workshop(t)
	a, _ := bake(t, in, table)
	b, _ := bake(t, workshop(t), table)
	if !bytes.Equal(must(os.ReadFile(a+"/../.manifest")), must(os.ReadFile(b+"/../.manifest"))) { // It has every file's hash.
		t.Error("two cooks differ")
	}
	for i, change := range []func(){
		func() {}, func() { edit(in, "{}") }, func() { put(in, "ramp.png", must(os.ReadFile(in+"/lean.png"))) },
	} {
		change()
		if _, report, err := run(t, in, table); err != nil || report.Cooked != min(i, 1) {
			t.Errorf("change %d: %+v, %v", i, report, err)
		}
	}
}

func TestBadSourcesAreRefusedByName(t *testing.T) {
	in := workshop(t)
	for table, want := range map[string]string{
		"size = 1000":                        "size is 1000",
		"unwrap = 'yes'":                     `unwrap is "yes"`,
		"radius = nan":                       "radius is NaN",
		"radius = 1e-7":                      "radius is too small",
		"model = 'none.glb'":                 "none.glb: no such file",
		"model = 'step.gltf'\npart = 'wood'": `materials are ["stone"]`,
		"model = 'step.gltf'\nsize = 4":      "raise size",

		"layer = [{}]":                                                   "layer 1: it changes nothing",
		"layer = [{colour = 1}]":                                         `colour"`,
		"layer = [{name = 'rust', roughness = 2}]":                       `layer "rust": roughness is 2`,
		"layer = [{base_color = [255, 0, 0]}]":                           "base_color is [255 0 0]",
		"layer = [{base_color = '#fff'}]":                                "base_color is #fff",
		"layer = [{metallic = 1, blend = 'burn'}]":                       `blend is "burn"; it takes add, darken`,
		"layer = [{normal_map = 'm.toml'}]":                              "m.toml: it is not a PNG",
		"layer = [{metallic = 1, mask = [{map = 'edges'}]}]":             `mask 1: map is "edges"`,
		"layer = [{metallic = 1, mask = [{map = 'ao', from = 1}]}]":      "from and to must differ",
		"layer = [{metallic = 1, mask = [{map = 'ao', channel = 'g'}]}]": "needs an image",
	} {
		if _, _, err := run(t, in, table); err == nil || !strings.Contains(err.Error(), `m.toml: material "m": `) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}

func TestTheSampleStillOpensAndDamageIsRefusedByName(t *testing.T) {
	load := func(name string, data []byte) (m *scene.Material, warnings string, err error) {
		folder := t.TempDir()
		must(0, os.CopyFS(folder, os.DirFS("testdata/cooked")))
		if put(folder, name, data); data == nil {
			must(0, os.Remove(filepath.Join(folder, name)))
		}
		world, err := gltf.Load(folder + "/m.gltf")
		if err != nil {
			return nil, "", err
		}
		for _, node := range world.Nodes() {
			m = node.Mesh.Primitives[0].Material
		}
		return m, fmt.Sprint(world.Warnings), nil
	}
	const name = "m/orm.texture"
	good := must(os.ReadFile("testdata/cooked/" + name))
	if m, _, err := load(name, good); err != nil || len(m.OcclusionMap.Compressed.Levels) != 3 || m.OcclusionMap.Compressed.Image != m.OcclusionMap.Image {
		t.Fatal(err)
	}
	for data, want := range map[string]error{
		string(good[:60]):                   stream.ErrCutShort,
		string(good[:len(good)-4]) + "rust": stream.ErrCorrupt,
		string(stream.Format{Kind: "texture", Version: 1}.Encode(good[40:80])): stream.ErrCorrupt,
		string(stream.Format{Kind: "texture", Version: 2}.Encode(good[40:])):   stream.ErrVersion,
	} {
		if _, _, err := load(name, []byte(data)); !errors.Is(err, want) || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	for file, data := range map[string][]byte{name: nil, "m/orm.png": painted(4, func(int, int) color.NRGBA { return color.NRGBA{} })} {
		if m, warnings, err := load(file, data); err != nil || m.OcclusionMap.Compressed != nil || !strings.Contains(warnings, "drawn uncompressed") {
			t.Errorf("without the cooked %s: %s, %v", file, warnings, err)
		}
	}
}
