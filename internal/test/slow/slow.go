// Package slow marks the tests that go test -short leaves out.
package slow

import "testing"

// Test is the first line of one that takes over a second or so on 2 cores.
func Test(t *testing.T) {
	if t.Helper(); testing.Short() {
		t.Skip("it is slow")
	}
}

// Frames takes Test's place in a test of package engine whose time goes into running shaders that others
// use too. keel.sh runs these in a process of their own, in which lavapipe optimises. That draws three times
// as fast, but compiles up to five times as slowly, so a test with large shaders of its own is better without.
func Frames(t *testing.T) {
	t.Helper()
	Test(t)
}
