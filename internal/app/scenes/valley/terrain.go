package valley

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// addTiles gives each tile maps of its own, which are painted whenever a renderer needs some of their mips.
func (l *land) addTiles(world *scene.Scene) {
	meshes := make([]*scene.Mesh, columns*rows)
	parallel.For(len(meshes), 1, func(tile, _ int) { meshes[tile] = l.tile(tile%columns, tile/columns) })
	for _, mesh := range meshes {
		world.Add(scene.Node{Name: mesh.Name, Mesh: mesh})
	}
}

func (l *land) tile(column, row int) *scene.Mesh {
	left, top := west+float32(column)*tileSide, north+float32(row)*tileSide
	p := meshgen.Patch(l.cells, l.cells, func(u, v float32) (vec, vec) {
		i, j := column*l.cells+int(u*float32(l.cells)+0.5), row*l.cells+int(v*float32(l.cells)+0.5)
		slopeX, slopeZ := l.gradient(i, j, 1)
		return vec{west + float32(i)*l.step, l.site(i, j).height, north + float32(j)*l.step}, vec{-slopeX, 1, -slopeZ}.Normalize()
	})
	for _, n := range p.Normals {
		p.Tangents = append(p.Tangents, vec{n[1], -n[0], 0}.Normalize().Vec4(1))
	}
	side := float32(512) // Finer toward the flight.
	switch off := vecmath.Abs(left + tileSide/2); {
	case off < tileSide && top >= -1024 && top < 1536:
		side = 2048
	case off < 3*tileSide && top >= -3072 && top < 2048:
		side = 1024
	}
	m := paint.Plain(fmt.Sprintf("terrain %d,%d", column, row), 0.9)
	m.Specular = 0.3
	m.BaseColorMap = painted(l.texels(side), func(u, v float32) vec { return encodeColor(l.color(left+u*tileSide, top+v*tileSide)) })
	m.NormalMap = painted(l.texels(512), func(u, v float32) vec { return l.bump(left+u*tileSide, top+v*tileSide) })
	m.BaseColorMap.Sampler, m.NormalMap.Sampler = clamped, clamped
	mesh := meshgen.Mesh(m, p)
	mesh.Name = m.Name
	return mesh
}

var clamped = scene.Sampler{WrapU: scene.Clamp, WrapV: scene.Clamp}

// texels returns the power of two that a texture's side comes to at the land's detail.
func (l *land) texels(side float32) int { return max(1<<bits.Len(uint(side*l.detail))/2, 16) }

// painted returns a map that keeps no texels.
func painted(side int, texel func(u, v float32) vec) scene.Map {
	bare := &image.NRGBA{Rect: image.Rect(0, 0, side, side)}
	return scene.Map{Image: bare, Source: &scene.ImageSource{Image: bare, Decode: func() (*image.NRGBA, error) {
		m, step := image.NewNRGBA(bare.Rect), 1/float32(side)
		for y := range side {
			for x := range side {
				c, to := texel((float32(x)+0.5)*step, (float32(y)+0.5)*step), m.Pix[4*(y*side+x):][:4]
				to[0], to[1], to[2], to[3] = toByte(c[0]), toByte(c[1]), toByte(c[2]), 255
			}
		}
		return m, nil
	}}}
}

func toByte(x float32) uint8 { return uint8(255*vecmath.Saturate(x) + 0.5) }

// encodeColor takes a square root, which is near enough to sRGB for colours chosen by eye.
func encodeColor(c vec) vec { return vec{vecmath.Sqrt(c[0]), vecmath.Sqrt(c[1]), vecmath.Sqrt(c[2])} }

// encodeSlope returns the texel of a normal map for a surface that rises so much along U and V.
func encodeSlope(u, v float32) vec {
	half := 0.5 / vecmath.Sqrt(1+u*u+v*v)
	return vec{0.5 - u*half, 0.5 + v*half, 0.5 + half}
}

// tone is a colour as separate numbers, which Go keeps in registers.
type tone struct{ r, g, b float32 }

func (a tone) mix(b tone, share float32) tone {
	return tone{a.r + (b.r-a.r)*share, a.g + (b.g-a.g)*share, a.b + (b.b-a.b)*share}
}

func (a tone) times(x float32) tone { return tone{a.r * x, a.g * x, a.b * x} }

var (
	green, straw, heather = tone{0.11, 0.15, 0.035}, tone{0.3, 0.24, 0.08}, tone{0.19, 0.09, 0.04}
	litter, gravel, scree = tone{0.05, 0.055, 0.022}, tone{0.2, 0.19, 0.165}, tone{0.19, 0.19, 0.195}
	slate, granite, snow  = tone{0.05, 0.055, 0.066}, tone{0.145, 0.135, 0.13}, tone{0.86, 0.88, 0.9}
)

// dryness is how far the grass has gone from green to straw.
func (l *land) dryness(x, z, height float32) float32 {
	return vecmath.Saturate(0.25 + 0.55*l.at(x/55, z/55) + height/600)
}

// bareness is 1 where rock shows. Ragged is noise that roughens the edge.
func (s *site) bareness(ragged float32) float32 {
	return vecmath.Smoothstep(1.05, 1.2, s.slope+0.22*ragged+s.height/1500-0.3*s.forest)
}

func (l *land) color(x, z float32) vec {
	s, coarse, fine := l.sample(x, z), l.at(x/31+2, z/31), l.at(x/9, z/9+5)
	ragged := coarse + 0.6*fine
	c := green.mix(straw, l.dryness(x, z, s.height)).mix(litter, s.forest).times(1 + 0.3*fine)
	if s.height < 2 {
		c = c.mix(gravel.times(0.35+vecmath.Saturate(2.5*s.height)*(0.65+0.3*fine)), vecmath.Smoothstep(0.75, 0.45, s.height+0.3*ragged))
	}
	if s.height > 60 {
		c = c.mix(heather, vecmath.Smoothstep(0.1, 0.5, coarse)*vecmath.Smoothstep(200, 380, s.height))
		c = c.mix(scree.times(1+0.25*fine), vecmath.Smoothstep(0, 0.25, (s.height-520)/450-s.relief+0.12*ragged-0.35)*(1-s.forest))
		if bare := s.bareness(ragged); bare > 0 {
			strata := l.at((s.height+0.22*x+9*coarse)/38, (x+z)/500)
			c = c.mix(slate.mix(granite, vecmath.Saturate(0.5+0.7*strata+0.2*s.relief)).times(1+0.55*fine), bare)
		}
		// Snow lies lower in the gullies, and slides off what is steep.
		lies := min((s.height-snowLine)/260-0.8*s.relief, 0.75*(0.25+s.height/620-s.slope)-0.6*s.relief)
		c = c.mix(snow, vecmath.Smoothstep(0, 0.12, lies+0.3*ragged))
	}
	return vec{c.r, c.g, c.b}
}

// bump is crags where it is steep, and tussocks elsewhere.
func (l *land) bump(x, z float32) vec {
	const step, width = 0.7, 48
	s := l.sample(x, z)
	crag := func(x, z float32) float32 { return -vecmath.Abs(l.at(x/width, z/width)) }
	here, depth := crag(x, z), (1.5+13*vecmath.Smoothstep(0.6, 1.3, s.slope))/step
	return encodeSlope(depth*(crag(x+step, z)-here), depth*(crag(x, z+step)-here))
}

// addWater covers the cells that reach under it. It is opaque, and takes the colour of its bed where that is near.
func (l *land) addWater(world *scene.Scene) {
	const rippleMetres, rippleSeconds = 24, 48
	m := paint.Plain("water", 0.03)
	m.IOR = 1.33
	m.NormalMap = painted(l.texels(512), ripples)
	p, vertices := scene.Primitive{}, map[int]uint32{}
	corner := func(i, j int) uint32 {
		index, known := vertices[j*l.width+i]
		if !known {
			x, z, depth := west+float32(i)*l.step, north+float32(j)*l.step, -l.site(i, j).height
			c := gravel.times(0.28).mix(tone{0.02, 0.085, 0.075}, vecmath.Smoothstep(-0.3, 1.8, depth)).mix(tone{0.006, 0.055, 0.075}, vecmath.Smoothstep(1.5, 11, depth))
			index = uint32(len(p.Positions))
			vertices[j*l.width+i], p.Positions, p.Normals = index, append(p.Positions, vec{x, 0, z}), append(p.Normals, vec{0, 1, 0})
			p.UV[0], p.Colors = append(p.UV[0], mgl32.Vec2{x, z}.Mul(1.0/rippleMetres)), append(p.Colors, mgl32.Vec4{c.r, c.g, c.b, 1})
		}
		return index
	}
	for k := range l.sites {
		if i, j := k%l.width, k/l.width; min(l.site(i, j).height, l.site(i+1, j).height, l.site(i, j+1).height, l.site(i+1, j+1).height) < 0 {
			p.Indices = append(p.Indices, corner(i, j), corner(i, j+1), corner(i+1, j+1), corner(i, j), corner(i+1, j+1), corner(i+1, j))
		}
	}
	world.Add(scene.Node{Name: "water", Mesh: meshgen.Mesh(m, p)})
	// It starts with an offset, since the first that a map gets has its mesh loaded again with finer coordinates.
	world.Animations = append(world.Animations, scene.Animation{Name: "ripples", Properties: []scene.PropertyTrack{{
		Material: m, Property: "NormalMap.Transform", Rest: []float32{0, 0.5, 0, 1, 1},
		Curve: scene.Curve{Seconds: []float32{0, rippleSeconds}, Values: []float32{0, 0.5, -1, 0.5}},
	}}})
}

// ripples sums waves that each fit the texture a whole number of times.
func ripples(u, v float32) vec {
	var slopeU, slopeV float32
	d := randomStream{seed: 5}
	for i := range 28 {
		reach := 4 + 1.5*float32(i)
		a, b := float32(int(d.between(-0.6, 0.6)*reach)), float32(int(d.between(0.4, 1)*reach))
		slope := 0.0032 * curve.Sin(a*u+b*v+d.between(0, 1)) / curve.Hypot(a, b)
		slopeU, slopeV = slopeU+slope*a, slopeV+slope*b
	}
	return encodeSlope(slopeU, slopeV)
}
