package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
)

var white, gold, shade = color.NRGBA{255, 255, 255, 255}, color.NRGBA{255, 200, 80, 255}, color.NRGBA{12, 8, 6, 200}

// overlay is what the player sees besides the world.
type overlay struct {
	ui      engine.UIList
	cursor  image.Point
	hovered scene.NodeID // One of the things, or zero.
}

// draw renders three views: the hero's, its mirror's, and the map, which sees no roof.
func (g *game) draw(r *engine.Renderer, dt time.Duration) error {
	screen := image.Rectangle{Max: image.Pt(r.Size())}
	side, margin := max(min(screen.Dx(), screen.Dy())/4, 1), min(screen.Dx(), screen.Dy())/40
	chart := image.Rect(0, 0, side, side).Add(image.Pt(screen.Dx()-side-margin, margin))
	view, above := g.camera, scene.Camera{Eye: g.hero.position.Add(vec{0, 20, 0}), Target: g.hero.position, Up: turned(vec{0, 0, -1}, g.yaw), OrthoHeight: 20}
	view.Layers, above.Layers = groundLayer|roofLayer, groundLayer|mapLayer

	g.layOutHUD(screen, chart)
	r.Pick(g.cursor)
	if err := errors.Join(g.err, r.SetUI(g.ui)); err != nil {
		return err
	}
	stats, err := r.RenderViews(g.world, dt,
		engine.Viewport{Camera: view},
		engine.Viewport{Mirror: g.mirror, Area: image.Rect(0, 0, (screen.Dx()+2)/3, (2*screen.Dy()+2)/3)},
		engine.Viewport{Camera: above, Area: chart})
	g.hover(g.world.ModelRoot(stats.Pick.Node))
	return err
}

// hover moves the outline to a model, if that is of any use.
func (g *game) hover(model scene.NodeID) {
	if g.hovered != (scene.NodeID{}) {
		g.check(g.world.SetAppearance(g.hovered, scene.Appearance{}))
	}
	if g.hovered = (scene.NodeID{}); g.things[model].use != nil {
		g.hovered = model
		g.check(g.world.SetAppearance(model, scene.Appearance{Outline: gold}))
	}
}

func (g *game) layOutHUD(screen, chart image.Rectangle) {
	zoom := max(screen.Dy()/540, 1)
	line := engine.TextSize(zoom, " ").Y
	text := func(top image.Point, c color.NRGBA, words string) {
		g.ui.CenteredText(top.Add(image.Pt(zoom, zoom)), zoom, words, shade)
		g.ui.CenteredText(top, zoom, words, c)
	}
	g.ui.Reset()
	rim := chart.Inset(-2 * zoom)
	g.ui.Fill(image.Rect(rim.Min.X, rim.Min.Y, rim.Max.X, chart.Min.Y), shade)
	g.ui.Fill(image.Rect(rim.Min.X, chart.Min.Y, chart.Min.X, chart.Max.Y), shade)
	g.ui.Fill(image.Rect(chart.Max.X, chart.Min.Y, rim.Max.X, chart.Max.Y), shade)
	g.ui.Fill(image.Rect(rim.Min.X, chart.Max.Y, rim.Max.X, rim.Max.Y+line), shade)
	text(image.Pt(chart.Min.X+chart.Dx()/2, chart.Max.Y+zoom), white, fmt.Sprintf("%02d:%02d", int(g.hour), int(60*g.hour)%60))

	quest := fmt.Sprintf("Gems: %d of %d", g.found, len(g.gems))
	if g.found == len(g.gems) {
		quest = "You have them all"
	}
	text(image.Pt(5*line, chart.Min.Y), gold, quest)
	if screen.Dx() > 36*line {
		text(image.Pt(screen.Dx()/2, screen.Dy()-2*line), white, "WASD walk · Shift run · Q E turn · Click use · T hurry the day")
	}
	if g.hovered != (scene.NodeID{}) {
		box := g.world.BoundsOf(g.hovered)
		if top, seen := g.camera.Pixel(vec{box.Center().X(), box.Max.Y(), box.Center().Z()}, screen); seen {
			text(top.Sub(image.Pt(0, 3*line/2)), gold, g.things[g.hovered].label)
		}
	}
}
