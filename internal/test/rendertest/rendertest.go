// Package rendertest is what the tests that draw have in common.
package rendertest

import (
	"testing"

	"github.com/keel/keel/internal/gpu"
)

// Check ends a test that has met an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NoMemory lets a graph be compiled with no device.
type NoMemory struct{}

// ImageNeeds returns a byte.
func (NoMemory) ImageNeeds(gpu.ImageDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 1, Align: 1}, nil
}

// BufferNeeds returns a byte.
func (NoMemory) BufferNeeds(gpu.BufferDesc) (gpu.Needs, error) {
	return gpu.Needs{Size: 1, Align: 1}, nil
}
