package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/asset/dialog"
	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/scene"
)

// version1 is a project that commit 3c4a07a cooked, with `cook all town --out cooked` and then the
// same for cave. version1.txtar cooks its packages over its manifest.
const version1 = "testdata/version1"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestVersion1IsAsItWasWritten(t *testing.T) {
	hash := sha256.New()
	must(0, fs.WalkDir(os.DirFS(version1), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			must(fmt.Fprintf(hash, "%s %x\n", name, must(os.ReadFile(version1+"/"+name))))
		}
		return err
	}))
	if got := fmt.Sprintf("%x", hash.Sum(nil)); got != "09a715a70a61aa01940e2ee3b7e0470656240256bf19cdceaebb384599346a97" {
		t.Errorf("its hash is %s. Users keep files like these: restore them, and add new ones beside them", got)
	}
}

func TestVersion1TexturesOpenWhole(t *testing.T) {
	world := must(gltf.Load(version1 + "/cooked/materials/tile.gltf"))
	var m *scene.Material
	for _, node := range world.Nodes() {
		m = node.Mesh.Primitives[0].Material
	}
	if len(world.Warnings) > 0 {
		t.Error(world.Warnings)
	}
	for name, c := range map[string]struct {
		scene.Map
		texel         color.NRGBA
		srgb, normals bool
	}{
		"base-color": {m.BaseColorMap, color.NRGBA{255, 128, 0, 255}, true, false},
		"orm":        {m.OcclusionMap, color.NRGBA{255, 153, 0, 255}, false, false},
		"normal":     {m.NormalMap, color.NRGBA{128, 128, 255, 255}, false, true},
	} {
		blocks := must(os.ReadFile(version1 + "/cooked/materials/tile/" + name + ".texture"))[40+16:]
		want := &scene.Compressed{Image: c.Image, Levels: [][]byte{blocks[:16], blocks[16:32], blocks[32:]}, SRGB: c.srgb, Normals: c.normals}
		if diff := cmp.Diff(want, c.Compressed); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if !bytes.Equal(c.Image.Pix, bytes.Repeat([]byte{c.texel.R, c.texel.G, c.texel.B, c.texel.A}, 16)) {
			t.Errorf("%s: its texels are %v", name, c.Image.Pix)
		}
	}
}

func TestVersion1DialogOpensWhole(t *testing.T) {
	manager := must(dialog.Open(os.DirFS(version1+"/cooked"), dialog.Options{}))
	smith, forge := must(manager.Speaker("smith")), must(manager.Script("forge"))
	must(0, smith.Wait(t.Context()))
	must(0, forge.Wait(t.Context()))
	for want, voice := range map[string]*dialog.Voice{
		`1000 Hz "smith" "greet" 0 "Olá" 4ms, weights 0.5 0.75, [0.25 0.5 -0.5 -0.25]`: smith.Say("greet"),
		`1000 Hz "smith" "" 0 "Hot!" 4ms, weights 0 0, [0.25 0.5 -0.5 -0.25 0 0]`:      forge.Play(),
	} {
		samples := make([]float32, 16)
		n := voice.Read(samples[:2])
		l, _ := voice.Line()
		n += voice.Read(samples[2:])
		got := fmt.Sprintf("%d Hz %q %q %d %q %v, weights %v %v, %v",
			voice.Rate(), l.Speaker, l.Event, l.Number, l.Subtitle, l.Duration, l.Weight("jawOpen"), l.Weight("smile"), samples[:n])
		if got != want || l.Position != 2*time.Millisecond {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestVersion1CacheOpensWhole(t *testing.T) {
	mesh := must(geocache.Load(version1 + "/cooked/caches/rock.kcache"))
	p := mesh.Primitives[0]
	if len(mesh.Primitives) != 1 || len(p.Indices) != 3 || p.Cache.Seconds() != 1 {
		t.Fatalf("got %+v", mesh)
	}
	for _, seconds := range []float32{0, 0.25, 1} {
		var got []mgl32.Vec3
		for _, v := range p.Indices {
			got = append(got, p.CachedPosition(int(v), float64(seconds)))
		}
		y := -2 * seconds
		if diff := cmp.Diff([]mgl32.Vec3{{0, y, 0}, {1, y, 0}, {0, y + 1, 0}}, got, cmpopts.EquateApprox(0, 0.001)); diff != "" {
			t.Errorf("at %v s: %s", seconds, diff)
		}
	}
}
