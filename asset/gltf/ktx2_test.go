package gltf

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/scene"
)

func ktx2File(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../internal/ktx2/testdata/" + name + ".ktx2")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// withKTX2 returns a triangle for each material. Texture 0 is the file, with a fallback that is missing.
func withKTX2(data []byte, materials ...string) *file {
	var primitives []string
	for i := range materials {
		primitives = append(primitives, fmt.Sprintf(`{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":%d}`, i))
	}
	return triangle().material(`{}`).set("materials", "[%s]", strings.Join(materials, ",")).
		set("meshes", `[{"primitives":[%s]}]`, strings.Join(primitives, ",")).
		set("images", `[{"uri":"missing.png"},{"name":"oak","uri":%q}]`, dataURI(data)).
		set("textures", `[{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}]`).
		set("extensionsUsed", `["KHR_texture_basisu"]`).set("extensionsRequired", `["KHR_texture_basisu"]`)
}

func TestKTX2GivesTexelsAndBlocks(t *testing.T) {
	s := withKTX2(ktx2File(t, "etc1s"), `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"emissiveTexture":{"index":0},"normalTexture":{"index":0}}`).load(t)
	m := first(s).Material
	wantNear(t, "warnings", len(s.Warnings), 0)
	wantNear(t, "size", m.BaseColorMap.Image.Rect, image.Rect(0, 0, 70, 45))
	if got, want := m.NormalMap.Image.NRGBAAt(69, 44), (color.NRGBA{200, 30, 90, 255}); !within(got, want, 6) {
		t.Errorf("the last texel is %v, want %v", got, want)
	}
	blocks := m.BaseColorMap.Compressed
	if blocks == nil || blocks.Image != m.BaseColorMap.Image || !blocks.SRGB || blocks != m.EmissiveMap.Compressed {
		t.Fatal("the colour maps do not share sRGB blocks of their image")
	}
	var counts []int
	for _, level := range blocks.Levels {
		counts = append(counts, len(level)/16)
	}
	wantNear(t, "blocks of each level", counts, []int{18 * 12, 9 * 6, 5 * 3, 2 * 2, 1, 1, 1})
	if m.NormalMap.Compressed != nil {
		t.Error("the normal map has blocks, whose alpha would be taken for lost detail")
	}

	linear := first(withKTX2(ktx2File(t, "etc1s-grey"), `{"occlusionTexture":{"index":0}}`).load(t)).Material.OcclusionMap.Compressed
	wantNear(t, "sRGB and levels of linear data without mips", fmt.Sprint(linear.SRGB, len(linear.Levels)), "false 5")
}

func TestKTX2CutOutsGetMipsForTheirCutoff(t *testing.T) {
	const colored = `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}`
	materials := []string{colored + `}`}
	for _, cutoff := range []float32{0.5, 0.5, 0.6, 0.7, 0.8} {
		materials = append(materials, fmt.Sprintf(`%s,"alphaMode":"MASK","alphaCutoff":%v}`, colored, cutoff))
	}
	var chains []*scene.Compressed
	for _, p := range primitives(withKTX2(ktx2File(t, "uastc-wires"), materials...).load(t)) {
		chains = append(chains, p.Material.BaseColorMap.Compressed)
	}
	if opaque, cut := chains[0].Levels, chains[1].Levels; &opaque[0][0] != &cut[0][0] || slices.Equal(opaque[2], cut[2]) {
		t.Error("a cut-out should share the largest level, and no other")
	}
	if chains[1] != chains[2] || chains[2] == chains[3] || chains[4] == nil || chains[5] != nil {
		t.Errorf("want a chain for each cutoff, up to four in all; got %p", chains)
	}
}

func TestKTX2IsRefusedByName(t *testing.T) {
	good := ktx2File(t, "etc1s-grey")
	sized := func(side uint32) []byte {
		data := slices.Clone(good)
		binary.LittleEndian.PutUint32(data[20:], side)
		binary.LittleEndian.PutUint32(data[24:], side)
		return data
	}
	emptied := slices.Clone(good) // Only its job finds this out.
	clear(emptied[binary.LittleEndian.Uint32(good[64:]):][:2])
	for want, data := range map[string][]byte{
		"broken KTX2: level 0: it is cut off; export it again":                  good[:len(good)-1],
		"it is 20000×20000; resize it to between 1 and 16384 on each side":      sized(20000),
		fmt.Sprintf("it claims 16384×16384 texels in only %d bytes", len(good)): sized(16384),
		"broken KTX2: a codebook is empty; export it again":                     emptied,
	} {
		_, err := Options{}.decode(t.Context(), "hall.glb", withKTX2(data, `{"emissiveTexture":{"index":0}}`).glb())
		if !strings.HasSuffix(fmt.Sprint(err), `image "oak": `+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
