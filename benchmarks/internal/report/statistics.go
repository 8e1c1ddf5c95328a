package report

import (
	"math"
	"slices"

	"github.com/keel/keel/internal/app/settingcost"
)

// Percentiles are by nearest rank, so each is the time of a real frame.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func percentiles(values []float64) Percentiles {
	sorted := slices.Sorted(slices.Values(values))
	rank := func(percent int) float64 { return sorted[(len(sorted)*percent+99)/100-1] }
	return Percentiles{rank(50), rank(95), rank(99), rank(100)}
}

// Median returns the middle value, or the mean of the middle two. It is 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Mean returns the mean of at least one value.
func Mean(values []float64) float64 {
	var sum float64
	for _, x := range values {
		sum += x
	}
	return sum / float64(len(values))
}

// studentT is the two-sided 95% point of Student's distribution, for 1 degree of freedom and up.
var studentT = [...]float64{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228}

// critical returns that point. Past ten degrees of freedom, it is a little too high.
func critical(freedom float64) float64 { return studentT[min(max(int(freedom), 1), len(studentT))-1] }

// Estimated takes at least two samples.
func Estimated(samples []float64) settingcost.Estimate {
	return settingcost.Estimate{Mean: Mean(samples), Noise: critical(float64(len(samples)-1)) * math.Sqrt(varianceOfMean(samples))}
}

// varianceOfMean is the square of the standard error of at least two samples.
func varianceOfMean(samples []float64) float64 {
	mean, n := Mean(samples), float64(len(samples))
	var squares float64
	for _, x := range samples {
		squares += (x - mean) * (x - mean)
	}
	return squares / (n - 1) / n
}

// Series returns one figure of each frame.
func Series[Frame any](frames []Frame, of func(*Frame) float64) []float64 {
	values := make([]float64, len(frames))
	for i := range frames {
		values[i] = of(&frames[i])
	}
	return values
}
