package atmosphere

import (
	"iter"
	"math"
	"sync"
)

// ray starts at a height on the Y axis.
type ray struct {
	height float64
	toward vec
}

// horizonAt is the sine of the horizon's elevation, which is negative.
func horizonAt(height float64) float64 {
	height = max(height, 0)
	return -math.Sqrt(height*(2*planetRadius+height)) / (planetRadius + height)
}

func (r ray) meetsGround() bool { return r.toward.Y < horizonAt(r.height) }

// crossing is the distance at which it passes a height: with a sign of 1 on its way up, and with -1 on its way down.
func (r ray) crossing(height, sign float64) float64 {
	b := (planetRadius + r.height) * r.toward.Y
	return max(sign*math.Sqrt(max(b*b+(height-r.height)*(2*planetRadius+height+r.height), 0))-b, 0)
}

func (r ray) length() float64 {
	if r.meetsGround() {
		return r.crossing(0, -1)
	}
	return r.crossing(atmosphereHeight, 1)
}

// at returns the height at a distance, and which way is up there.
func (r ray) at(distance float64) (height float64, up vec) {
	p := r.toward.Mul(distance).Add(vec{Y: planetRadius + r.height})
	return p.Len() - planetRadius, p.Unit()
}

// steps yields the middle and the length of each. They lengthen, since the air is densest near the start.
func steps(length float64, count int) iter.Seq2[float64, float64] {
	return func(yield func(middle, length float64) bool) {
		unit := length / float64(count*count)
		for i := 0.0; i < float64(count) && yield(unit*(i*i+i+0.5), unit*(2*i+1)); i++ {
		}
	}
}

// lookUp interpolates a table whose texels are at the ends of each axis too. U and v run from 0 to 1.
func lookUp(width, height int, u, v float64, texel func(x, y int) vec) vec {
	u, v = min(max(u, 0), 1)*float64(width-1), min(max(v, 0), 1)*float64(height-1)
	x, y := min(int(u), width-2), min(int(v), height-2)
	u, v = u-float64(x), v-float64(y)
	return texel(x, y).Lerp(texel(x+1, y), u).Lerp(texel(x, y+1).Lerp(texel(x+1, y+1), u), v)
}

// The rows of the tables crowd toward the ground.
func rowOf(height float64) float64 { return math.Sqrt(max(height, 0) / atmosphereHeight) }
func heightOf(row, rows int) float64 {
	return atmosphereHeight * math.Pow(float64(row)/float64(rows-1), 2)
}

const columnsWidth, columnsHeight = 96, 64

// columns has the sums of the three densities along rays to space, which serve for any haze.
var columns = sync.OnceValue(func() *[columnsHeight][columnsWidth]vec {
	table := new([columnsHeight][columnsWidth]vec)
	for y := range table {
		height := heightOf(y, columnsHeight)
		for x := range table[y] {
			sine := horizonAt(height) + (1-horizonAt(height))*math.Pow(float64(x)/(columnsWidth-1), 2)
			r := ray{height, vec{X: math.Sqrt(max(1-sine*sine, 0)), Y: sine}}
			for middle, length := range steps(r.crossing(atmosphereHeight, 1), 48) {
				height, _ := r.at(middle)
				table[y][x] = table[y][x].Add(densitiesAt(height).Mul(length))
			}
		}
	}
	return table
})

func columnsToSpace(height, sine float64) vec {
	table, horizon := columns(), horizonAt(height)
	return lookUp(columnsWidth, columnsHeight, math.Sqrt(max(sine-horizon, 0)/(1-horizon)), rowOf(height), func(x, y int) vec { return table[y][x] })
}
