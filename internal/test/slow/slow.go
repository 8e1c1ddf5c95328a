// Package slow marks the tests that go test -short leaves out.
package slow

import "testing"

// Test is the first line of one that takes over a second or so on 2 cores.
func Test(t *testing.T) {
	if t.Helper(); testing.Short() {
		t.Skip("it is slow")
	}
}
