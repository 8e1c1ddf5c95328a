package draco

// octahedron is the square that directions are mapped to, as half its side. Within the diamond
// that joins the middles of its sides, x is positive. Stored coordinates are from its corner,
// and those of its methods from its centre.
type octahedron int32

func (d *decoder) readOctahedronTransform() octahedron {
	side := d.uint(4)
	d.uint(4) // The centre, which follows from the side.
	if side < 3 || side >= 1<<30 || side&(side+1) != 0 {
		d.fail(damaged("its normals have %d steps", side))
	}
	return octahedron(side / 2)
}

// mirror reflects a point in the diamond's edge, towards the corner that the flags name.
func (o octahedron) mirror(s, t int32, negativeS, negativeT bool) (int32, int32) {
	s, t = int32(o)-abs(t), int32(o)-abs(s)
	if negativeS {
		s = -s
	}
	if negativeT {
		t = -t
	}
	return s, t
}

// flip swaps the diamond's inside and outside.
func (o octahedron) flip(s, t int32) (int32, int32) {
	return o.mirror(s, t, s < 0 || s == 0 && t < 0, t < 0 || t == 0 && s < 0)
}

func (o octahedron) wrap(n int32) int32 {
	switch half := int32(o); {
	case n > half:
		return n - (2*half + 1)
	case n < -half:
		return n + (2*half + 1)
	}
	return n
}

// correct applies a correction in the frame where the guess lies in the diamond's lower left.
func (o octahedron) correct(correction, guess []int32) {
	half := int32(o)
	s, t := guess[0]-half, guess[1]-half
	outside := abs(s)+abs(t) > half
	if outside {
		s, t = o.flip(s, t)
	}
	turns := 0
	for ; turns < 4 && (s >= 0 || t > 0); turns++ { // The centre goes all the way round.
		s, t = t, -s
	}
	s, t = o.wrap(s+correction[0]), o.wrap(t+correction[1])
	for range turns {
		s, t = -t, s
	}
	if outside {
		s, t = o.flip(s, t)
	}
	correction[0], correction[1] = s+half, t+half
}

// project scales a direction onto the octahedron's surface.
func (o octahedron) project(v vector) vector {
	const longest = 1 << 29
	half := int64(o)
	if length := v.manhattan(); length > longest {
		v = v.scaled(1, length/longest)
	}
	length := v.manhattan()
	if length == 0 {
		return vector{x: half}
	}
	p := v.scaled(half, length)
	if p.z = half - abs(p.x) - abs(p.y); v.z < 0 {
		p.z = -p.z
	}
	return p
}

// unfold returns the place in the square of a point on the surface. The two halves of each
// side stand for the same directions, as do all corners, so it picks the one that the encoder does.
func (o octahedron) unfold(p vector) (s, t int32) {
	half := int32(o)
	if s, t = int32(p.y), int32(p.z); p.x < 0 {
		s, t = o.mirror(s, t, s < 0, t < 0)
	}
	switch {
	case abs(s) == half && abs(t) == half:
		return half, half
	case s == -half && t > 0, s == half && t < 0:
		return s, -t
	case t == -half && s > 0, t == half && s < 0:
		return -s, t
	}
	return s, t
}

// readNormalPredictor returns one that sums the normals of the faces around a vertex, by area.
func (d *decoder) readNormalPredictor(a *attribute, square octahedron) predictor {
	reversed := d.flags()
	return func(guess []int32, value int) bool {
		start := a.order.leftmost[a.order.vertex[a.order.reachedAt[value]]]
		centre := d.position(start)
		var sum vector
		for corner := range a.order.rightwards(start) {
			sum = sum.plus(d.position(next(corner)).minus(centre).cross(d.position(previous(corner)).minus(centre)))
		}
		p := square.project(sum)
		if reversed.next() {
			p = vector{}.minus(p)
		}
		s, t := square.unfold(p)
		guess[0], guess[1] = s+int32(square), t+int32(square)
		return true
	}
}
