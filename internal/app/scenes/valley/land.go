package valley

import (
	"math"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// The land is square tiles, in metres. The valley runs from a lake in the south, at +Z, to its head in the north.
// All water is at a height of zero.
const (
	tileSide           = 512
	columns, rows      = 8, 12
	west, north        = -columns / 2 * tileSide, -7 * tileSide
	finestCells        = 96 // Along a tile.
	treeLine, snowLine = 450, 640
)

// land is a grid of sites.
type land struct {
	*noise
	// detail is 1 at the usual size, and less for a coarser land.
	detail       float32
	cells        int // Along a tile.
	width, depth int // In sites.
	step         float32
	sites        []site
}

// site is what grows and shows at a point depends on.
type site struct {
	height float32
	slope  float32 // Its tangent.
	// relief is about 1 on a rib, and -1 in a gully.
	relief float32
	// forest is the share of a dense one's trees that stand there.
	forest float32
}

// axis returns the X of the middle of the valley, and river that of its river.
func axis(z float32) float32  { return 130*curve.Sin(z/3400+0.02) + 35*curve.Sin(z/1100) }
func river(z float32) float32 { return axis(z) + 34*curve.Sin(z/430+0.1) }

// ridges are lines of summits and saddles.
var ridges = [...][]vec{
	{{-1900, 800, -2000}, {-1250, 1170, -2450}, {-850, 930, -2800}, {-480, 1260, -2900}, {-230, 1500, -2800}, {130, 1030, -3000}, {480, 1130, -3050}, {760, 1290, -2900}, {1300, 850, -2500}},
	{{-230, 1500, -2800}, {-60, 1020, -2430}, {130, 800, -2150}, {260, 420, -1800}},
	{{-1250, 1170, -2450}, {-950, 800, -2000}, {-650, 420, -1650}},
	{{1300, 850, -2500}, {1500, 1020, -1900}, {1330, 1120, -1450}, {1650, 760, -800}, {1550, 900, -200}, {1750, 640, 500}, {1700, 700, 1200}},
	{{1330, 1120, -1450}, {950, 700, -1250}, {600, 300, -1000}},
	{{-1900, 800, -2000}, {-1750, 640, -1500}, {-1500, 760, -1050}, {-1800, 450, -400}},
}

// flank returns the height of the side of a ridge from a to b. It is steepest near the top.
func flank(x, z float32, a, b vec) float32 {
	dx, dz := b[0]-a[0], b[2]-a[2]
	t := vecmath.Saturate(((x-a[0])*dx + (z-a[2])*dz) / (dx*dx + dz*dz))
	away := curve.Hypot(x-a[0]-t*dx, z-a[2]-t*dz)
	return vecmath.Lerp(a[1], b[1], t) - 180*t*(1-t) - away*(0.78+0.75/(1+away/300))
}

// islands have a place and a radius.
var islands = [...]vec{{235, 46, 1080}, {20, 30, 900}, {250, 24, 690}}

// shore returns about how far a point is from the water, or if negative from the land.
func (l *land) shore(x, z float32) float32 {
	lake := 290*(curve.Hypot((x-axis(z))/290, (z-1150)/780)-1) + 45*l.at(x/170, z/170)
	for _, island := range islands {
		lake = max(lake, island[1]*(1+0.5*l.at(x/40, z/40))-curve.Hypot(x-island[0], 0.7*(z-island[2])))
	}
	stream := vecmath.Abs(x-river(z)) - 14 - 5*l.at(x/60+9, z/60) + 0.2*max(-950-z, 0, z-600)
	return -smoothMax(-lake, -stream, 25)
}

// form returns the height before erosion.
func (l *land) form(x, z float32) float32 {
	shore := l.shore(x, z)
	floor := max(0.16*shore, -14)
	if shore > 0 {
		floor = 2.6*shore/(shore+14) + vecmath.Smoothstep(8, 110, shore)*(5+5*l.at(x/130+3, z/130))
	}
	halfWidth := vecmath.Lerp(40, 290, vecmath.Smoothstep(-1500, 900, z)) + 100*l.at(x/520+5, z/520)
	out := max(smoothMax(vecmath.Abs(x-axis(z))-halfWidth, max(-1050-z, z-1950), 300), 0) / 800
	sunSide := vecmath.Smoothstep(-1300, 500, z) * vecmath.Smoothstep(300, -300, x)
	hills := (1 - float32(math.Exp(float64(-out*curve.Sqrt(out))))) * vecmath.Lerp(540, 270, sunSide) * (1 + 0.25*l.at(x/1100, z/1100+2))

	x, z = x+85*l.at(x/600+1, z/600), z+85*l.at(x/600, z/600+4)
	var mountains float32
	for _, ridge := range ridges {
		for i := range ridge[1:] {
			mountains = max(mountains, flank(x, z, ridge[i], ridge[i+1]))
		}
	}
	mountains += vecmath.Smoothstep(200, 900, mountains) * (25 - 110*vecmath.Abs(l.at(x/430+6, z/430)))
	hills = smoothMax(hills, mountains, 1+min(hills/3, 110))
	return floor + hills*vecmath.Smoothstep(0, 90, shore)
}

// erode cuts ever smaller gullies down a slope. Each size runs down the sides of the last, so they branch.
func erode(x, z, height, slopeX, slopeZ float32) site {
	s, strength := site{height: height}, min(curve.Hypot(slopeX, slopeZ), 0.9)*vecmath.Smoothstep(10, 260, height)
	for width, share := float32(430), float32(1); width > 20; width, share = width/2.05, share*0.72 {
		slope := curve.Hypot(slopeX, slopeZ) + 1e-6
		acrossX, acrossZ := -slopeZ/slope, slopeX/slope
		cos, sin := ribs(x/width, z/width, acrossX, acrossZ)
		length := curve.Hypot(cos, sin) + 1e-6
		clear := min(1.6*length, 1) * vecmath.Smoothstep(0, 0.25, slope)
		rib := (1.25 - 2*curve.Sqrt(0.504-0.5*cos/length)) * clear // It is sharp on top.
		s.height, s.relief = s.height+0.1*strength*width*rib, s.relief+0.6*share*rib
		tilt := -0.42 * strength * clear * sin / length
		slopeX, slopeZ = slopeX+tilt*acrossX, slopeZ+tilt*acrossZ
	}
	return s
}

func newLand(detail float32) *land {
	l := &land{noise: sharedNoise(), detail: detail, cells: max(int(finestCells*detail), 4)}
	l.width, l.depth, l.step = columns*l.cells+1, rows*l.cells+1, tileSide/float32(l.cells)
	refine := func(next func(i, j int, x, z float32) site) {
		sites := make([]site, l.width*l.depth)
		parallel.For(l.depth, 4, func(first, end int) {
			for k := first * l.width; k < end*l.width; k++ {
				i, j := k%l.width, k/l.width
				sites[k] = next(i, j, west+float32(i)*l.step, north+float32(j)*l.step)
			}
		})
		l.sites = sites
	}
	refine(func(_, _ int, x, z float32) site { return site{height: l.form(x, z)} })
	refine(func(i, j int, x, z float32) site {
		slopeX, slopeZ := l.gradient(i, j, max(int(45/l.step), 1))
		return erode(x, z, l.site(i, j).height, slopeX, slopeZ)
	})
	refine(func(i, j int, x, z float32) site {
		s := *l.site(i, j)
		s.slope = curve.Hypot(l.gradient(i, j, 1))
		s.forest = l.forestAt(x, z, &s)
		return s
	})
	return l
}

// forestAt leaves meadows on the floor, and the tracks of avalanches in the gullies.
func (l *land) forestAt(x, z float32, s *site) float32 {
	patches := l.at(x/150+7, z/150) + 0.35*l.at(x/35, z/35+3)
	wooded := vecmath.Smoothstep(-0.1, 0.15, patches+vecmath.Lerp(-0.22, 0.75, vecmath.Smoothstep(8, 45, s.height)))
	for _, island := range islands {
		wooded = max(wooded, vecmath.Smoothstep(2*island[1], island[1], curve.Hypot(x-island[0], z-island[2])))
	}
	return wooded * vecmath.Smoothstep(0.5, 1.1, s.height) * vecmath.Smoothstep(1.2, 0.9, s.slope) *
		vecmath.Smoothstep(treeLine, treeLine-150, s.height-90*s.relief-50*patches)
}

func (l *land) site(i, j int) *site {
	return &l.sites[min(max(j, 0), l.depth-1)*l.width+min(max(i, 0), l.width-1)]
}

// gradient is over so many sites each way.
func (l *land) gradient(i, j, over int) (x, z float32) {
	run := 2 * float32(over) * l.step
	return (l.site(i+over, j).height - l.site(i-over, j).height) / run, (l.site(i, j+over).height - l.site(i, j-over).height) / run
}

// cell returns the site to the north-west of a point, and the shares of the way to the next.
func (l *land) cell(x, z float32) (i, j int, s, t float32) {
	u, v := (x-west)/l.step, (z-north)/l.step
	i, j = min(max(int(u), 0), l.width-2), min(max(int(v), 0), l.depth-2)
	return i, j, u - float32(i), v - float32(j)
}

// sample interpolates the sites.
func (l *land) sample(x, z float32) site {
	i, j, s, t := l.cell(x, z)
	above, below := l.sites[j*l.width+i:][:2], l.sites[(j+1)*l.width+i:][:2]
	a, b, c, d := (1-s)*(1-t), s*(1-t), (1-s)*t, s*t
	return site{
		a*above[0].height + b*above[1].height + c*below[0].height + d*below[1].height,
		a*above[0].slope + b*above[1].slope + c*below[0].slope + d*below[1].slope,
		a*above[0].relief + b*above[1].relief + c*below[0].relief + d*below[1].relief,
		a*above[0].forest + b*above[1].forest + c*below[0].forest + d*below[1].forest,
	}
}

// normal is that of the site nearest to a point.
func (l *land) normal(x, z float32) vec {
	i, j, _, _ := l.cell(x+l.step/2, z+l.step/2)
	slopeX, slopeZ := l.gradient(i, j, 1)
	return vec{-slopeX, 1, -slopeZ}.Normalize()
}
