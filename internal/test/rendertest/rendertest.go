// Package rendertest is what the tests that draw have in common.
package rendertest

import "testing"

// Check ends a test that has met an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
