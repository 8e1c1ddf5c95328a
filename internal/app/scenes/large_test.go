package scenes

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

func open(t testing.TB, name string) (*playback.Content, *sequence.Player) {
	t.Helper()
	s, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	p, err := sequence.NewPlayer(s.Sequence, s.World, sequence.Options{Loop: true})
	if err != nil {
		t.Fatal(err)
	}
	return s, p
}

func inView(c scene.Camera, aspect float32, point vec) bool {
	clip := c.Projection(aspect).Mul4(c.View()).Mul4x1(point.Vec4(1))
	return max(mgl32.Abs(clip.X()), mgl32.Abs(clip.Y())) < clip.W()
}

func TestTheWallHidesTheHoardInEveryFrame(t *testing.T) {
	s, p := open(t, "occlusion")
	var hoard []vec
	for id, n := range s.World.Nodes() {
		if n.Mesh != nil && n.Name == "" && len(n.Mesh.Primitives) == 1 {
			hoard = append(hoard, s.World.World(id).Col(3).Vec3())
		}
	}
	if len(hoard) != 1000 {
		t.Fatalf("there are %d meshes", len(hoard))
	}
	for frame := range 260 {
		c := p.Advance(time.Duration(frame)*time.Second/60 - p.Time()).Camera
		if c.Cut != (frame%20 == 0) {
			t.Errorf("frame %d: cut is %v", frame, c.Cut)
		}
		for i := 0; i < len(hoard) && frame%10 == 0; i++ {
			const margin = 8 // Metres, from the wall's top and sides.
			crossing := c.Eye.Add(hoard[i].Sub(c.Eye).Mul(c.Eye.Z() / (c.Eye.Z() - hoard[i].Z())))
			if !inView(c, 4.0/3, hoard[i]) || mgl32.Abs(crossing.X()) > wallSize.X()/2-margin || crossing.Y() > wallSize.Y()-margin {
				t.Fatalf("frame %d, %s: the mesh at %v is out of view, or crosses the wall at %v", frame, c.Name, hoard[i], crossing)
			}
		}
	}
}

func TestCityHasAsManyInstancesAsAsked(t *testing.T) {
	for name, want := range map[string]int{"city:1:0": 1, "city:20001:0": 20001} {
		s, _ := open(t, name)
		instances, light := 0, 0
		for _, n := range s.World.Nodes() {
			if n.Mesh == nil {
				continue
			}
			instances++
			if len(n.Mesh.Primitives) == 1 && len(n.Mesh.Primitives[0].Indices) <= 3*128 {
				light++
			}
		}
		if instances != want || light < want*2/3 {
			t.Errorf("%s has %d instances, %d of them light", name, instances, light)
		}
	}
}

func TestWrongCounts(t *testing.T) {
	for name, want := range map[string]string{
		"city:0": "want 1 to 10000000 instances", "city:many": "builtin:city:INSTANCES:CHARACTERS", "city:5:-1": "want 0 to 100000 characters",
		"city:1:2:3": "too many counts", "hair:2": "write builtin:hair",
	} {
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func BenchmarkCity(b *testing.B) {
	for _, name := range []string{"city:10000:0", "city:100000:0", "city:1000000:0"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				load(b, name)
			}
		})
	}
}
