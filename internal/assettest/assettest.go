// Package assettest finds the real models, panoramas and grades that tests
// read. They are large and belong to others, so they live outside the
// repository, in the folder that KEEL_ASSETS names.
package assettest

import (
	"os"
	"path/filepath"
	"testing"
)

// Path joins elem to the assets folder. Without KEEL_ASSETS it skips the test,
// so that a fresh clone passes, or fails it if KEEL_REQUIRE_ASSETS is set.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root := os.Getenv("KEEL_ASSETS")
	if root == "" {
		if os.Getenv("KEEL_REQUIRE_ASSETS") != "" {
			tb.Fatal("KEEL_REQUIRE_ASSETS is set, but KEEL_ASSETS does not name the folder of real assets")
		}
		tb.Skip("needs real assets; set KEEL_ASSETS to their folder")
	}
	return filepath.Join(root, filepath.Join(elem...))
}
