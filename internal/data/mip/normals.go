package mip

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
)

// normal is a mean of unit normals. Its length falls short of 1 by as little as 0.00004,
// which 16 bits would not resolve.
type normal = vecmath.Vec[float32]

// normalChain returns a copy of top and its mips, as [Options.Normals] describes them.
func normalChain(top Level) []Level {
	first := Level{top.Width, top.Height, append([]byte(nil), top.Pix...)}
	for i := 3; i < len(first.Pix); i += 4 {
		first.Pix[i] = 0
	}
	levels := []Level{first}
	decoded := make([]normal, top.Width)
	row := func(y int) []normal { return decodeNormals(decoded, top.Pix[4*y*top.Width:]) }
	for above := first; above.Width > 1 || above.Height > 1; {
		width, height := max(1, above.Width/2), max(1, above.Height/2)
		means := make([]normal, width*height)
		for y := range height {
			for dy, share := range overlap(y, above.Height) {
				if share > 0 {
					accumulateNormals(means[y*width:][:width], row(2*y+dy), share)
				}
			}
		}
		row = func(y int) []normal { return means[y*width:][:width] }
		above = Level{width, height, encodeNormals(means)}
		levels = append(levels, above)
	}
	return levels
}

func decodeNormals(row []normal, pix []byte) []normal {
	for x := range row {
		p := (*[4]byte)(pix[4*x : 4*x+4])
		n := normal{X: float32(p[0]) - 127.5, Y: float32(p[1]) - 127.5, Z: float32(p[2]) - 127.5}
		row[x] = n.Mul(1 / n.Len())
	}
	return row
}

func accumulateNormals(sums, row []normal, rowShare float32) {
	if len(row)%2 == 0 {
		for x := range sums {
			sums[x] = sums[x].Add(row[2*x].Add(row[2*x+1]).Mul(rowShare / 2))
		}
		return
	}
	for x := range sums {
		for dx, share := range overlap(x, len(row)) {
			if share > 0 {
				sums[x] = sums[x].Add(row[2*x+dx].Mul(share * rowShare))
			}
		}
	}
}

func encodeNormals(means []normal) []byte {
	// quantisation is the variance that 8-bit codes alone give a smooth surface.
	const quantisation = 0.00004
	pix := make([]byte, 4*len(means))
	for i, n := range means {
		out, length := (*[4]byte)(pix[4*i:4*i+4]), n.Len()
		if length < 1e-6 { // They cancel out.
			*out = [4]byte{128, 128, 255, 255}
			continue
		}
		k := 1 / length
		deviation := math.Sqrt(float64(vecmath.Saturate(k - 1 - quantisation)))
		k *= 127.5
		out[0], out[1], out[2], out[3] = byte(k*n.X+128), byte(k*n.Y+128), byte(k*n.Z+128), byte(255*deviation+0.5)
	}
	return pix
}
