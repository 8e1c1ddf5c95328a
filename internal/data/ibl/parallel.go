package ibl

import "github.com/keel/keel/internal/base/parallel"

// inParallel calls do for each of 0 to n-1, on all cores, and waits.
func inParallel(n int, do func(i int)) { parallel.For(n, 1, func(i, _ int) { do(i) }) }
