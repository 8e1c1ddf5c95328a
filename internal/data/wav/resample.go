package wav

import "math"

// lobes is how many zero crossings of the filter lie on each side of a sample.
const lobes = 16

// Resample returns the sound at another rate, through a Hann-windowed sinc that takes out
// what the lower of the two rates cannot hold.
func (s Sound) Resample(rate int) Sound {
	if rate == s.Rate {
		return s
	}
	step := float64(s.Rate) / float64(rate)
	cutoff := 0.92 * min(1, 1/step) // The filter's slope must end by half the rate.
	out := make([]float32, int(math.Ceil(float64(len(s.Samples))/step)))
	for i := range out {
		centre, sum := float64(i)*step, 0.0
		first, last := int(math.Ceil(centre-lobes/cutoff)), int(centre+lobes/cutoff)
		for j := max(first, 0); j <= min(last, len(s.Samples)-1); j++ {
			weight := 1.0
			if x := math.Pi * cutoff * (float64(j) - centre); x != 0 {
				weight = math.Sin(x) / x * (1 + math.Cos(x/lobes)) / 2
			}
			sum += weight * float64(s.Samples[j])
		}
		out[i] = float32(sum * cutoff)
	}
	return Sound{rate, out}
}
