package main

import (
	"image"
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/settings"
)

const tick = time.Second / 60

func (g *game) play(in input, length time.Duration) {
	for ; length > 0; length -= tick {
		g.step(in, tick)
	}
}

func TestOnlyAnOpenDoorLetsTheHeroOut(t *testing.T) {
	g := newGame(12)
	g.hero.position, g.yaw = vec{1.6, 0, -2}, 0
	if g.play(input{walk: vec{0, 0, -1}, run: true}, 2*time.Second); g.hero.position.Z() < doorway.Max.Z() {
		t.Errorf("the hero has run through the shut door, to %v", g.hero.position)
	}
	g.hover(g.door)
	g.step(input{click: true}, 0)
	if g.play(input{walk: vec{0, 0, -1}}, 3*time.Second); g.hero.position.Z() > doorway.Min.Z()-2 || g.err != nil {
		t.Errorf("with the door open the hero is at %v, and the error is %v", g.hero.position, g.err)
	}
}

func TestAGemCountsOnce(t *testing.T) {
	g := newGame(12)
	g.hover(g.gems[1])
	if g.play(input{click: true}, 3*tick); g.found != 1 {
		t.Errorf("it has found %d", g.found)
	}
}

func TestTheDoorTheMirrorAndTheOutlineShow(t *testing.T) {
	slow.Test(t)
	s := settings.Neutral() // With no rays, only the mirror's own view can show the hero in it.
	s.GI, s.TracedShadows, s.TAA, s.SSAO, s.SSR, s.Fog, s.ShadowSize, s.Exposure = false, false, false, false, false, false, 256, -6
	screen := image.Rect(0, 0, 240, 135)
	r, err := engine.New(engine.Config{Width: screen.Dx(), Height: screen.Dy(), Settings: s, Outputs: engine.SDR | engine.Linear, Validate: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	g := newGame(12)
	g.hero.position = vec{-3.1, 0, -2.4}
	g.step(input{}, tick)
	pixel := func(p vec) image.Point {
		at, _ := g.camera.Pixel(p, screen)
		return at
	}
	// look returns the light, and the number of pixels that have the outline's colour around the door's left edge.
	look := func(in input, frames int) (light *hdr.Image, outlined int) {
		for range frames {
			if g.step(in, tick); err == nil {
				err = g.draw(r, tick)
			}
		}
		light, errLinear := r.Linear()
		shown, errSDR := r.SDR()
		if err != nil || errLinear != nil || errSDR != nil {
			t.Fatal(err, errLinear, errSDR)
		}
		edge := pixel(vec{doorway.Min.X(), 1, doorway.Max.Z()})
		for x := edge.X - 4; x <= edge.X+4; x++ {
			if c := shown.RGBAAt(x, edge.Y); c.R == gold.R && c.G == gold.G && c.B == gold.B {
				outlined++
			}
		}
		return light, outlined
	}
	at := func(m *hdr.Image, p vec) vec { return m.At(pixel(p).X, pixel(p).Y) }

	shut, outlined := look(input{}, 1)
	flame := g.world.World(g.hero.torch).Col(3).Vec3()
	flame[2] = 2*mirrorMiddle.Z() - flame[2]
	if seen := at(shut, flame); seen.X() < 1 || seen.Z() > seen.X()/4 {
		t.Errorf("where the mirror should show the torch's flame, it is %v", seen)
	}
	onDoor := input{cursor: pixel(doorway.Center())}
	if _, now := look(onDoor, 4); outlined != 0 || now == 0 {
		t.Errorf("the door's edge has %d pixels of outline, and with the cursor on it %d", outlined, now)
	}
	onDoor.click = true
	g.step(onDoor, tick)
	g.play(input{}, 2*time.Second)
	open, _ := look(input{}, 1)
	// About 290 lux of sun on an albedo of 0.35 add 32 cd/m², or 0.5 at this exposure.
	if floor := (vec{1.2, 0, -3.5}); at(open, floor).Y()-at(shut, floor).Y() < 0.3 {
		t.Errorf("the floor inside the door is %v while that is shut, and %v once it is open", at(shut, floor), at(open, floor))
	}
}
