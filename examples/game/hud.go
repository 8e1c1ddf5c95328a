package main

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/keel/keel/engine"
)

var (
	white = color.NRGBA{255, 255, 255, 255}
	gold  = color.NRGBA{255, 196, 84, 255}
	ice   = color.NRGBA{110, 215, 255, 255}
	shade = color.NRGBA{6, 8, 20, 190}
)

// overlay is what the game draws over the picture.
type overlay struct {
	ui      engine.UIList
	news    string
	newsFor float32
}

func (o *overlay) announce(news string) { o.news, o.newsFor = news, 1.2 }

// hud lays out the score and the rest, for an output of the given size.
func (g *game) hud(size image.Point) engine.UIList {
	zoom := max(size.Y/360, 1)
	line, middle := engine.TextSize(zoom, " ").Y, size.X/2
	// text is centred on x, and has a shadow.
	text := func(x, y, zoom int, c color.NRGBA, words string) {
		g.ui.CenteredText(image.Pt(x+zoom, y+zoom), zoom, words, shade)
		g.ui.CenteredText(image.Pt(x, y), zoom, words, c)
	}
	g.ui.Reset()
	text(3*line, line/2, zoom, white, "SCORE")
	text(3*line, 3*line/2, 2*zoom, gold, fmt.Sprint(g.score))
	text(size.X-3*line, line/2, zoom, white, "TIME")
	text(size.X-3*line, 3*line/2, 2*zoom, white, fmt.Sprint(math.Ceil(float64(g.left))))

	bar := image.Rect(middle-3*line, size.Y-line, middle+3*line, size.Y-line+4*zoom)
	g.ui.Fill(bar.Inset(-zoom), shade)
	bar.Max.X -= int(float32(bar.Dx()) * g.player.untilDash / dashRest)
	g.ui.Fill(bar, ice)

	banner := func(title string, lines ...string) {
		bottom := size.Y - 3*line/2
		top := bottom - (3+len(lines))*line
		g.ui.Fill(image.Rect(0, top, size.X, bottom), shade)
		text(middle, top+line/4, 2*zoom, gold, title)
		for i, words := range lines {
			text(middle, top+(2+i)*line+line/2, zoom, white, words)
		}
	}
	switch n := len(g.trail); {
	case !g.started:
		banner("EMBERS", "Bring embers to the fire. A longer trail scores far more.", "WASD to walk. Space to dash through the red sentries.")
	case g.over():
		banner(fmt.Sprint(g.score, " POINTS"), fmt.Sprintf("Your best is %d. Press Enter to play again.", g.best))
	case g.newsFor > 0:
		text(middle, line+int(g.newsFor*float32(line)), 2*zoom, gold, g.news)
	case n > 0:
		text(middle, size.Y-5*line/2, zoom, gold, fmt.Sprintf("Carrying %d, worth %d", n, n*n))
	}
	return g.ui
}
