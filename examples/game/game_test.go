package main

import (
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/significance"
)

func TestATrailScoresItsSquare(t *testing.T) {
	g := newGame(1)
	g.run(input{}, tick)
	for i := range 3 {
		g.loose[i].position = g.player.position
	}
	for i := 3; i < len(g.loose); i++ {
		g.loose[i].position = vec{0, 0, -8}
	}
	g.run(input{walk: vec{0, 0, -1}}, time.Second)
	if g.score != 9 || len(g.trail) != 0 || g.err != nil {
		t.Errorf("the score is %d, with %d left in the trail, and the error %v", g.score, len(g.trail), g.err)
	}
}

func TestOnlyADashBeatsASentry(t *testing.T) {
	for dash, want := range map[bool]int{false: 0, true: sentryPoints} {
		g := newGame(1)
		sentry := g.addRobot(g.kit.sentry, g.player.position.Add(vec{2, 0, 0}), significance.Character{})
		g.sentries = append(g.sentries, sentry)
		g.run(input{walk: vec{1, 0, 0}, dash: dash}, time.Second/2)
		if _, stands := g.world.Node(sentry.node); stands || g.score != want || (g.player.dazed == 0) != dash {
			t.Errorf("dash %v: the sentry stands: %v, the score is %d, and the daze %v", dash, stands, g.score, g.player.dazed)
		}
	}
}

func TestARoundLeavesNothingBehind(t *testing.T) {
	g := newGame(2)
	lasting := func() (count int) {
		for range g.world.Nodes() {
			count++
		}
		return count - len(g.sparks) - len(g.loose)
	}
	before := lasting()
	for range (roundSeconds + 1) * time.Second / tick {
		g.run(g.bot(), tick)
		g.animate(1, tick)
	}
	if !g.over() || g.score < 200 || g.world.Inherited(g.yard.lanterns[0]).Hidden {
		t.Errorf("with %v s left, the bot has %d points", g.left, g.score)
	}
	score := g.score
	g.run(input{restart: true}, tick)
	g.animate(1, tick)
	if g.over() || g.score != 0 || g.best != score || !g.world.Inherited(g.yard.lanterns[0]).Hidden {
		t.Errorf("the next round starts with %d points, and a best of %d", g.score, g.best)
	}
	if after := lasting(); after != before || g.err != nil {
		t.Errorf("%d nodes became %d, with the error %v", before, after, g.err)
	}
}

func TestTheFireShowsWhereItStands(t *testing.T) {
	slow.Test(t)
	config := engine.Config{Width: 128, Height: 72, Settings: look(), Validate: true}
	s := &config.Settings // Fewer effects compile sooner.
	s.Shadows, s.SSR, s.SSAO, s.Decals, s.Bloom, s.TAA, s.TileClasses = false, false, false, false, false, false, false
	g := newGame(1)
	picture, err := screenshot(g, config, 4*time.Second)
	if err != nil {
		t.Fatal(err)
	}
	camera := g.animate(128.0/72, 0)
	clip := camera.Projection(128.0 / 72).Mul4(camera.View()).Mul4x1(vec{0, 0.8, 0}.Vec4(1))
	x, y := int(64+64*clip.X()/clip.W()), int(36+36*clip.Y()/clip.W())
	if c := picture.RGBAAt(x, y); c.R < 220 || c.B > 170 {
		t.Errorf("at (%d, %d), the fire is %v", x, y, c)
	}
}
