package scenes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/figure"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/significance"
)

// Passers-by walk up and down one pavement, keeping to the right, and turn in half circles at its ends.
const (
	beatLength, beatRadius = 2 * toFacade, 0.55
	beatSeconds            = (2*beatLength + 2*math.Pi*beatRadius) / figure.Pace
	perPavement            = 24

	characterShadows = scene.InsetShadow | scene.CapsuleShadow
)

// crowd peoples the streets. The first character is the player. Clips alone move them all, so
// one that is not posed costs nothing.
func crowd(s site, all streets, rings, count int) map[scene.NodeID]significance.Character {
	characters := map[scene.NodeID]significance.Character{}
	if count == 0 {
		return characters
	}
	cloth := paint.Plain("clothes", 0.75)
	add := func(model *scene.Scene, root scene.Node, about significance.Character) scene.Animator {
		id := s.Insert(model, root)
		about.Anchor, _ = s.Find(id, "walker")
		characters[id] = about
		return s.Animator(id)
	}
	hero := figure.Appearance{Coat: playersCoat, Trousers: vec{0.03, 0.04, 0.07}, Skin: skins[1], Hair: hairs[0], Hem: 0.8, Bag: true}
	add(walker(figure.Citizen(cloth, hero), 1, all.playersRoute), scene.Node{Name: "player", Shadows: characterShadows}, significance.Character{Player: true})

	var models []*scene.Scene
	for i, coat := range coats {
		appearance := figure.Appearance{
			Coat: coat, Trousers: pick(s, trousers), Skin: skins[i%len(skins)], Hair: pick(s, hairs),
			Hem: pick(s, []float32{0.88, 0.84, 0.62}), Hat: i%3 == 0, Bag: i%5 == 1,
		}
		models = append(models, walker(figure.Citizen(cloth, appearance), 0.98+s.jitter(0.06), beat))
	}
	others := count - 1
	places := all.pavements(rings, (others+perPavement-1)/perPavement)
	each := (others + len(places) - 1) / max(len(places), 1)
	for i := range others {
		place := places[i%len(places)].Mul4(mgl32.Translate3D(0, 0, toKerb-3.2+s.jitter(0.25)))
		animator := add(pick(s, models), scene.Node{Name: "passer-by", Transform: place, Shadows: characterShadows}, significance.Character{})
		along := (float32(i/len(places)) + 0.5 + s.jitter(0.38)) / float32(each)
		// Every model has both clips.
		_ = animator.Blend("route", 1, scene.Playback{StartSeconds: float64(along) * beatSeconds})
		_ = animator.Blend("walk", 1, scene.Playback{StartSeconds: 2 * s.random.Float64()})
	}
	return characters
}

var (
	playersCoat = vec{0.5, 0.03, 0.02}
	coats       = []vec{
		{0.03, 0.06, 0.16}, {0.42, 0.29, 0.15}, {0.03, 0.03, 0.035}, {0.05, 0.15, 0.09}, {0.6, 0.57, 0.5}, {0.62, 0.38, 0.03},
		{0.14, 0.15, 0.17}, {0.08, 0.24, 0.36}, {0.17, 0.04, 0.08}, {0.16, 0.09, 0.04}, {0.25, 0.27, 0.14}, {0.3, 0.36, 0.48},
	}
	trousers = []vec{{0.02, 0.02, 0.025}, {0.04, 0.07, 0.14}, {0.1, 0.1, 0.1}, {0.25, 0.2, 0.13}}
	skins    = []vec{{0.62, 0.4, 0.3}, {0.45, 0.26, 0.16}, {0.16, 0.08, 0.045}, {0.55, 0.36, 0.22}, {0.3, 0.16, 0.09}}
	hairs    = []vec{{0.05, 0.025, 0.012}, {0.012, 0.01, 0.01}, {0.35, 0.22, 0.08}, {0.3, 0.3, 0.3}}
)

// walker is a model of a citizen of some size, whom the clip "route" carries along.
func walker(citizen *scene.Mesh, size float32, route func(scene.NodeID) scene.Track) *scene.Scene {
	model := &scene.Scene{}
	mover := model.Add(scene.Node{Name: "walker"})
	body, _ := model.AddChild(mover, scene.Node{Transform: mgl32.Scale3D(size, size, size)}) // The parent was just added.
	figure.Stroll(model, body, citizen)
	model.Animations = append(model.Animations, scene.Animation{Name: "route", Tracks: []scene.Track{route(mover)}})
	return model
}

func beat(node scene.NodeID) scene.Track {
	const half = beatLength + math.Pi*beatRadius
	return curve.Track(node, beatSeconds, 400, func(phase float32) (vec, mgl32.Quat) {
		back := float32(int(2 * phase))
		metres := (2*phase - back) * half
		turns := max(metres-beatLength, 0) / (2 * math.Pi * beatRadius)
		at := vec{min(metres, beatLength) - beatLength/2 + beatRadius*curve.Sin(turns), 0, beatRadius * curve.Cos(turns)}
		return curve.Turn(0, 180*back, 0).Rotate(at), curve.Turn(0, 90+180*back+360*turns, 0)
	})
}

// playersRoute jumps to each street as the sequence cuts to it, and at its end back to the first.
func (all streets) playersRoute(node scene.NodeID) scene.Track {
	t := scene.Track{Node: node}
	key := func(s street, start, seconds float32) {
		at, facing := s.player(seconds, vec{}), mgl32.Mat4ToQuat(s.frame).Mul(curve.Turn(0, 90, 0))
		t.Translation.Seconds, t.Translation.Values = append(t.Translation.Seconds, start+seconds), append(t.Translation.Values, at[:]...)
		t.Rotation.Values = append(t.Rotation.Values, facing.V[0], facing.V[1], facing.V[2], facing.W)
	}
	for i, s := range all {
		key(s, float32(i*streetSeconds), 0)
		key(s, float32(i*streetSeconds), streetSeconds-1e-5)
	}
	key(all[0], float32(len(all)*streetSeconds), 0)
	t.Rotation.Seconds = t.Translation.Seconds
	return t
}

// pavements returns the frames of up to count sides of blocks: first those that the shots look
// along, and then any others.
func (all streets) pavements(rings, count int) (frames []mgl32.Mat4) {
	taken := map[[2]int]bool{}
	take := func(frame mgl32.Mat4) {
		block, middle := frame.Col(3), mgl32.TransformCoordinate(vec{0, 0, toKerb}, frame)
		key := [2]int{int(math.Round(float64(middle.X()))), int(math.Round(float64(middle.Z())))}
		built := max(mgl32.Abs(block.X()), mgl32.Abs(block.Z())) < (float32(rings)+0.5)*blockPitch
		if built && !taken[key] && len(frames) < count {
			taken[key], frames = true, append(frames, frame)
		}
	}
	across := mgl32.Translate3D(0, 0, blockPitch).Mul4(mgl32.HomogRotate3DY(math.Pi))
	for ahead := range 2 {
		for _, side := range [...]mgl32.Mat4{mgl32.Ident4(), across} {
			for _, s := range all {
				take(s.frame.Mul4(mgl32.Translate3D(float32(ahead)*blockPitch, 0, 0)).Mul4(side))
			}
		}
	}
	for x, z := range spiral() {
		if len(frames) == count || max(x, -x, z, -z) > rings {
			break
		}
		for side := range 4 {
			take(mgl32.Translate3D(float32(x)*blockPitch, kerbHeight, float32(z)*blockPitch).Mul4(mgl32.HomogRotate3DY(float32(side) * math.Pi / 2)))
		}
	}
	return frames
}
