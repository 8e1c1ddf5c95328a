package parallel_test

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/keel/keel/internal/base/parallel"
)

func coverOnce(t *testing.T, n, grain int) {
	visits := make([]int, n)
	parallel.For(n, grain, func(first, end int) {
		if size := max(grain, 1); first%size != 0 || end != min(first+size, n) {
			t.Errorf("%d by %d: range %d to %d", n, grain, first, end)
		}
		for i := first; i < end; i++ {
			visits[i]++
		}
	})
	if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
		t.Errorf("%d by %d: visits are %v", n, grain, visits)
	}
}

func TestRangesAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		for n := range 70 {
			for grain := range 9 {
				coverOnce(t, n, grain)
			}
		}
	}
}

func TestConcurrentAndNestedLoops(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() { parallel.For(100, 1, func(first, _ int) { coverOnce(t, first, 3) }) })
	}
	callers.Wait()
}

func TestHelpersRunAtOnceAndThenEnd(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	helping := func() bool {
		stacks := make([]byte, 1<<20)
		return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "(*pool).help")
	}
	waitForEnd := func() {
		for deadline := time.Now().Add(time.Minute); helping(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("helpers are left")
			}
		}
	}
	waitForEnd()
	var all sync.WaitGroup
	all.Add(4)
	parallel.For(4, 1, func(int, int) { all.Done(); all.Wait() })
	for range 100 { // That is over twice as long as they wait by themselves.
		parallel.Stay()
		time.Sleep(5 * time.Millisecond)
	}
	if !helping() {
		t.Error("the helpers left while they were asked to stay")
	}
	waitForEnd()
}

func TestSteadyLoopsAllocateNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3)) // testing.AllocsPerRun would make it 1.
	const rounds = 1000
	body := func(int, int) {}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range rounds {
		parallel.For(64, 1, body)
	}
	runtime.ReadMemStats(&after)
	if count := after.Mallocs - before.Mallocs; count > rounds/10 { // The first starts the helpers.
		t.Errorf("%d allocations in %d loops", count, rounds)
	}
}

func BenchmarkFor(b *testing.B) {
	values := make([]float32, 1<<16)
	body := func(first, end int) {
		for i := first; i < end; i++ {
			values[i] = values[i]/2 + 1
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		parallel.For(len(values), 2048, body)
	}
}
