package shadow

import (
	"image"
	"math"

	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

const (
	cascades        = 4
	localsPerRow    = 8
	insetsPerColumn = 4
	leastCascade    = 256 // The side under which none is halved.
)

// layout has each camera's cascades in a 2×2 block. The blocks follow a Z-order curve, largest first.
// To their right are the inset maps, and under them rows of small maps for point and spot lights.
type layout struct {
	cascadeSize, cameras, locals, insets int
	halvings                             [frame.MaxViews]int // Of each camera's cascades.
}

// layoutFor gives a view with a quarter of the pixels cascades with a quarter of the texels.
func layoutFor(b *frame.Builder) layout {
	l := layout{cascadeSize: b.Settings.ShadowSize, cameras: len(b.All), locals: b.Settings.LocalShadows, insets: b.Settings.InsetShadows}
	for i, view := range b.All {
		const slack = 0.1 // For sides that do not divide evenly.
		wanted := math.Log2(float64(b.Whole.Width*b.Whole.Height)/float64(view.Width*view.Height))/2 + slack
		l.halvings[i] = max(int(min(wanted, math.Log2(float64(l.cascadeSize)/leastCascade))), 0)
	}
	return l
}

func (l layout) firstLocal() int { return cascades * l.cameras }
func (l layout) firstInset() int { return l.firstLocal() + l.locals }
func (l layout) mapCount() int   { return l.firstInset() + l.insets }

func square(x, y, side int) image.Rectangle { return image.Rect(x, y, x+side, y+side) }

func (l layout) block(camera int) image.Rectangle {
	sideOf := func(camera int) int { return 2 * l.cascadeSize >> l.halvings[camera] }
	var before, x, y int // The texels that precede it on the curve.
	for other := range l.cameras {
		if sideOf(other) > sideOf(camera) || sideOf(other) == sideOf(camera) && other < camera {
			before += sideOf(other) * sideOf(other)
		}
	}
	for bit := 0; before>>(2*bit) != 0; bit++ {
		x, y = x|before>>(2*bit)&1<<bit, y|before>>(2*bit+1)&1<<bit
	}
	return square(x, y, sideOf(camera))
}

// blocks holds all the cascades.
func (l layout) blocks() image.Rectangle {
	all := square(0, 0, 2*l.cascadeSize)
	for camera := range l.cameras {
		all = all.Union(l.block(camera))
	}
	return all
}

func (l layout) area(i int) image.Rectangle {
	if i < l.firstLocal() {
		block := l.block(i / cascades)
		side := block.Dx() / 2
		return square(i%2*side, i%cascades/2*side, side).Add(block.Min)
	}
	whole, blocks := 2*l.cascadeSize, l.blocks()
	if n, side := i-l.firstInset(), whole/insetsPerColumn; n >= 0 {
		return square(blocks.Dx()+n/insetsPerColumn*side, n%insetsPerColumn*side, side)
	}
	n, side := i-l.firstLocal(), whole/localsPerRow
	return square(n%localsPerRow*side, blocks.Dy()+n/localsPerRow*side, side)
}

func (l layout) size() graph.Size {
	var all image.Rectangle
	for i := range l.mapCount() {
		all = all.Union(l.area(i))
	}
	return graph.Size{Width: all.Dx(), Height: all.Dy()}
}
