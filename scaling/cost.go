package scaling

// A cost is a frame's GPU time at one scale, measured or forecast.
type cost struct {
	scale   float64
	ms      float64
	fixedMS float64 // The part of ms that the host knows to be independent of scale.
}

// No timer measures a frame outside these.
const shortestMS, longestMS = 1e-4, 600e3

// scaledMS is the rest of ms. It is never zero, so that every cost has a slope to solve along.
func (c cost) scaledMS() float64 { return max(c.ms-c.fixedMS, c.ms/100) }

// at moves the cost to another scale. See [rigidity] for rigid.
func (c cost) at(scale, rigid float64) cost {
	c.ms += c.scaledMS() * (work(scale, rigid)/work(c.scale, rigid) - 1)
	c.scale = scale
	return c
}

// widest inverts at. It takes the less hopeful view of how time follows width:
// that narrowing saves little, and that widening costs much.
func (c cost) widest(ms float64, r rigidity) float64 {
	rigid := r.least()
	if ms < c.ms {
		rigid = r.most()
	}
	affordable := work(c.scale, rigid) * (1 + (ms-c.ms)/c.scaledMS())
	return (affordable - rigid) / (1 - rigid)
}

// times multiplies the scaled work.
func (c cost) times(load float64, r rigidity) cost {
	scaledMS := c.scaledMS()
	if load < 1 && c.fixedMS == 0 {
		// The fixed work is somewhere in the rigid share, and will not go away.
		scaledMS *= 1 - r.most()/work(c.scale, r.most())
	}
	c.ms += scaledMS * (load - 1)
	return c
}

// loadOver inverts times, for two costs at one scale.
func (c cost) loadOver(base cost) float64 { return 1 + (c.ms-base.ms)/base.scaledMS() }

// work is the scaled work at a scale, as a share of that at full width.
func work(scale, rigid float64) float64 { return rigid + (1-rigid)*scale }

func square(x float64) float64 { return x * x }

func clamp(x, least, most float64) float64 { return min(max(x, least), most) }
